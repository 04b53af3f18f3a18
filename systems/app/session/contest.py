"""A match between people: who sits where in each round, who has the points, and who has won.

In the engine a `Match` is one round, so the whole is a contest here.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from touchline.engine.scenes.scene import Outcome, Scene
from touchline.engine.seats import role_of
from touchline.engine.support.wording import counted
from touchline.systems.app.session.rounds import RoundResult
from touchline.systems.input.latching import Person

T = TypeVar("T")

ROUNDS_A_TURN = 3  # enough to settle into a role
TURNS_EACH = 2
TIE_BREAKS = 3  # attacks each in sudden death, after which single rounds decide


@dataclass(slots=True, eq=False)
class Competitor:
    """A row of the table: a person, the people of a side, or with none of them the computer."""

    people: Sequence[Person]
    keys: Sequence[str]  # of the line-up, where it starts; those of its people come first
    side: str = ""  # if it keeps to one
    wins: int = 0  # of contests


@dataclass(frozen=True, slots=True)
class ScheduledRound:
    """One round, as it is to be played."""

    seats: tuple[tuple[Competitor, tuple[str, ...]], ...]  # each with its keys
    turn_of: Competitor | None = None
    tied: tuple[Competitor, ...] = ()  # in sudden death, when nobody else scores
    decides: bool = False  # whoever wins it alone wins the contest, with no reply

    @property
    def kind(self) -> Hashable:
        """Rounds of one kind can stand for each other. With no turns, any point is as another."""
        return self if self.turn_of else self.seats

    @property
    def people(self) -> dict[str, Person]:
        """By key."""
        return {
            key: person
            for competitor, keys in self.seats
            for key, person in zip(keys, competitor.people, strict=False)
        }


@dataclass(slots=True)
class Standings:
    points: Counter[Competitor] = field(default_factory=Counter)
    won: dict[tuple[Competitor, str], list[bool]] = field(default_factory=lambda: defaultdict(list))
    """For a competitor and a key, whether it won each round there."""
    counted: list[RoundResult] = field(default_factory=list)
    upcoming: ScheduledRound | None = None  # none at full time
    went_to_sudden_death: bool = False


class Contest:
    """The standings are worked out afresh from the rounds, so a dropped round is played again."""

    keys: Sequence[str] = ()  # through which everyone rotates; the first is the one taken in turns
    rules = ""

    def __init__(self, scene: Scene, competitors: Sequence[Competitor]) -> None:
        self.scene, self.competitors = scene, competitors
        self.number = 0  # of contests before this one
        self._played: list[tuple[ScheduledRound, RoundResult]] = []
        self.recount()

    @property
    def table(self) -> list[Competitor]:
        return sorted(self.competitors, key=lambda each: -self.standings.points[each])

    @property
    def computer_keys(self) -> list[str]:
        """The seats that at some time no person has."""
        raise NotImplementedError

    def stage(self, fixture: ScheduledRound, played: int) -> str:
        """What to call the round after so many."""
        raise NotImplementedError

    @property
    def stakes(self) -> str:
        """What to call the upcoming round, if it may be the last."""
        raise NotImplementedError

    def record(self, fixture: ScheduledRound, result: RoundResult) -> None:
        self._played.append((fixture, result))
        self.recount()

    def recount(self) -> None:
        waiting: dict[Hashable, list[RoundResult]] = defaultdict(list)
        for fixture, result in self._played:
            if not result.dropped:
                waiting[fixture.kind].append(result)
        self.standings = standings = Standings()
        for fixture in self._schedule(standings.points):
            if fixture.tied and standings.upcoming:  # whether it is a tie is not yet known
                return
            standings.went_to_sudden_death |= bool(fixture.tied)
            if not waiting[fixture.kind]:
                standings.upcoming = standings.upcoming or fixture
                if fixture.turn_of and not fixture.tied:
                    continue  # the turns after a dropped round still count
                return
            standings.counted.append(result := waiting[fixture.kind].pop(0))
            standings.points.update(earned := self.earned(fixture, result))
            for competitor, keys in fixture.seats:
                if keys and competitor in (fixture.tied or self.competitors):
                    standings.won[competitor, keys[0]].append(competitor in earned)

    def rematch(self) -> None:
        self.number += 1
        self._played.clear()
        self.recount()

    def earned(self, fixture: ScheduledRound, result: RoundResult) -> Counter[Competitor]:
        raise NotImplementedError

    def _schedule(self, points: Counter[Competitor]) -> Iterator[ScheduledRound]:
        """`points` are brought up to date after each fixture."""
        raise NotImplementedError


class Rotation(Contest):
    """Everyone has the same rounds in each role. The computer plays if nobody else would."""

    def __init__(self, scene: Scene, keys: Sequence[str], people: Mapping[str, Person]) -> None:
        lead, *others = self._all_keys = keys
        rivals = [key for key in others if _are_rivals(scene, lead, key)]
        starts = [lead, *([key for key in others if key in people] or rivals[:1])]
        self.keys = [*starts, *(key for key in rivals if key not in starts)]
        self.rules = (
            f"Everyone has {ROUNDS_A_TURN * TURNS_EACH} rounds as {lead}, and roles rotate. "
            "Win a round to get a point."
        )
        competitors = [Competitor([people[key]] if key in people else [], [key]) for key in starts]
        super().__init__(scene, competitors)

    @property
    def length(self) -> int:
        """In rounds, before any sudden death."""
        return len(self.competitors) * TURNS_EACH * ROUNDS_A_TURN

    @property
    def computer_keys(self) -> list[str]:
        seatings = [fixture.people for fixture in self._regular_time()]
        return [key for key in self._all_keys if any(key not in each for each in seatings)]

    def stage(self, fixture: ScheduledRound, played: int) -> str:
        if fixture.tied:
            return "Decider" if fixture.decides else "Sudden death"
        return f"Round {min(played + 1, self.length)} of {self.length}"

    @property
    def stakes(self) -> str:
        return "Last round" * (len(self.standings.counted) == self.length - 1)

    def earned(self, fixture: ScheduledRound, result: RoundResult) -> Counter[Competitor]:
        outcome = self.scene.outcomes.get(result.outcome or "", Outcome())
        return Counter(
            competitor
            for competitor, (key,) in fixture.seats
            if _wins(self.scene, key, outcome) and competitor in (fixture.tied or self.competitors)
        )

    def _schedule(self, points: Counter[Competitor]) -> Iterator[ScheduledRound]:
        yield from self._regular_time()
        cycle = TURNS_EACH
        while len(tied := _leaders(self._order, points)) > 1:
            rest = [each for each in self._order if each not in tied]
            decides = cycle >= TURNS_EACH + TIE_BREAKS
            for turn in [cycle] if decides else range(len(tied)):
                fixture = self._fixture([*_rotated(tied, turn), *rest], cycle)
                yield replace(fixture, tied=tuple(tied), decides=decides)
            cycle += 1

    def _regular_time(self) -> Iterator[ScheduledRound]:
        for cycle in range(TURNS_EACH):
            for turn in range(len(self.competitors)):
                yield from [self._fixture(_rotated(self._order, turn), cycle)] * ROUNDS_A_TURN

    @property
    def _order(self) -> list[Competitor]:
        """Someone else begins each rematch."""
        return _rotated(self.competitors, self.number)

    def _fixture(self, order: Sequence[Competitor], cycle: int) -> ScheduledRound:
        keys = [self.keys[0], *_rotated(self.keys[1:], cycle)]
        seats = tuple((each, (key,)) for each, key in zip(order, keys, strict=False))
        return ScheduledRound(seats, order[0])


class FirstTo(Contest):
    """Sides keep their seats, and play to the scene's score."""

    def __init__(self, scene: Scene, keys: Sequence[str], people: Mapping[str, Person]) -> None:
        self._target = scene.first_to or 1
        self._open_keys = [key for key in keys if key not in people]
        self.rules = f"The first to {counted(self._target, 'point')} wins."
        competitors = []
        for side in scene.view.sides:
            own = [key for key in {**people, **dict.fromkeys(keys)} if _is_of(scene, key, side)]
            competitors.append(Competitor([people[k] for k in own if k in people], own, side))
        super().__init__(scene, competitors)

    @property
    def computer_keys(self) -> list[str]:
        return self._open_keys

    def stage(self, fixture: ScheduledRound, played: int) -> str:
        return "Sudden death" if fixture.tied else f"First to {self._target}"

    @property
    def stakes(self) -> str:
        return "Match point" * (self._target - 1 in self.standings.points.values())

    def earned(self, fixture: ScheduledRound, result: RoundResult) -> Counter[Competitor]:
        return +Counter({each: result.score[each.side] for each in self.competitors})

    def _schedule(self, points: Counter[Competitor]) -> Iterator[ScheduledRound]:
        seats = tuple((each, tuple(each.keys)) for each in self.competitors)
        while True:
            leaders = _leaders(self.competitors, points)
            lacking = self._target - points[leaders[0]]
            if lacking <= 0 and len(leaders) == 1:
                return
            level = len(leaders) > 1 and lacking <= 1 < self._target
            yield ScheduledRound(seats, None, tuple(self.competitors) if level else ())


def contest_of(
    scene: Scene, keys: Sequence[str], playable: Sequence[str], people: Mapping[str, Person]
) -> Contest | None:
    """None if the scene's rounds have no winners, or no end. `keys` are all of the line-up's."""
    if scene.first_to and scene.view.sides:
        return FirstTo(scene, keys, people)
    if scene.time_limit and any(_are_rivals(scene, playable[0], key) for key in playable[1:]):
        return Rotation(scene, playable, people)
    return None


def _wins(scene: Scene, key: str, outcome: Outcome) -> bool:
    return outcome.rewards.get(role_of(scene, key), 0) > 0


def _are_rivals(scene: Scene, one: str, other: str) -> bool:
    """Whether each can win a round that the other does not."""
    endings = {(_wins(scene, one, o), _wins(scene, other, o)) for o in scene.outcomes.values()}
    return {(True, False), (False, True)} <= endings


def _is_of(scene: Scene, key: str, side: str) -> bool:
    scoring = (each for each in scene.outcomes.values() if each.side == side)
    named_alike = role_of(scene, key).casefold() == side.casefold()
    return named_alike or any(_wins(scene, key, each) for each in scoring)


def _leaders(competitors: Sequence[Competitor], points: Counter[Competitor]) -> list[Competitor]:
    most = max(points[each] for each in competitors)
    return [each for each in competitors if points[each] == most]


def _rotated(items: Sequence[T], by: int) -> list[T]:
    return [*items[by % len(items) :], *items[: by % len(items)]]
