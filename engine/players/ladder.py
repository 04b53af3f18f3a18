"""Ratings from fixtures between a scene's clones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from openskill.models import PlackettLuce

from touchline.engine.errors import InputError
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import replacing
from touchline.engine.formats.text import read_text
from touchline.engine.match import game_seed
from touchline.engine.players.home import brains_folder
from touchline.engine.players.restaging import play_for
from touchline.engine.players.roster import RosterEntry
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import SIMULATION_VERSION
from touchline.engine.seats import Lineup, make_lineup

FIXTURES = 20  # that each clone plays at least
_ROUNDS = 3  # of a fixture, each way round
_AT_ONCE = 8  # fixtures, which take little longer than one in a scene that can be batched
_LONGEST_ROUND = 45.0  # s; then nobody has won it
_START, _SCALE = 1000, 30  # a new clone's rating, and points to a unit of openskill's


class LadderFixture(msgspec.Struct, frozen=True, array_like=True):
    clones: tuple[int, int]  # their checksums, so one that has learned more starts again
    points: tuple[int, int]


class _Fixtures(msgspec.Struct):
    simulation: int
    played: list[LadderFixture]


class _LadderRound(NamedTuple):
    lineup: Lineup
    seed: int
    who: dict[str, int]  # by side, which of the pair has it


class Rating(NamedTuple):
    rank: int  # from 1
    points: int
    won: int
    drawn: int
    lost: int

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost


def sides_of(scene: Scene) -> dict[str, list[str]]:
    """The roles that each side's outcomes reward."""
    sides: dict[str, list[str]] = {}
    for outcome in scene.outcomes.values():
        if outcome.side and (roles := [role for role, gain in outcome.rewards.items() if gain > 0]):
            sides[outcome.side] = sorted({*sides.get(outcome.side, ()), *roles})
    return sides


def has_a_ladder(scene: Scene) -> bool:
    return len(sides_of(scene)) == 2 and scene.time_limit is not None


def ratings(scene: Scene, roster: Sequence[RosterEntry]) -> dict[int, Rating]:
    """By checksum, for those that have played one of the others."""
    model = PlackettLuce()
    fixtures = _among(_read(scene), roster)
    skills = {clone: model.rating() for each in fixtures for clone in each.clones}
    results: Counter[tuple[int, int]] = Counter()  # by clone, and by 1, 0 or -1
    for fixture in fixtures:
        (one, other), (first, second) = fixture.clones, fixture.points
        teams = model.rate([[skills[one]], [skills[other]]], ranks=[first < second, second < first])
        skills[one], skills[other] = teams[0][0], teams[1][0]
        sign = (first > second) - (first < second)
        results.update([(one, sign), (other, -sign)])
    return {
        clone: Rating(
            rank,
            round(_START + _SCALE * (skills[clone].mu - model.mu)),
            *(results[clone, sign] for sign in (1, 0, -1)),
        )
        for rank, clone in enumerate(sorted(skills, key=lambda each: -skills[each].mu), 1)
    }


def play_fixtures(app: App, scene: Scene, roster: Sequence[RosterEntry]) -> Iterator[float]:
    """Those that are due. They are saved a few at a time, and the share that is done is yielded."""
    if not has_a_ladder(scene):
        return
    lineups = {}
    for entry in roster:
        with suppress(InputError):  # its card says why it cannot play
            lineups[entry.checksum] = entry.seats(app, scene)
    defaults, stored = make_lineup(app, scene), _read(scene)
    played = _among(stored, roster)
    others = [each for each in stored if each not in played][-50 * FIXTURES :]  # for an undo
    while pairs := _next_pairs([*lineups], played):
        rounds = [
            each
            for seed, pair in enumerate(pairs, len(played))
            for each in _rounds_of(scene, defaults, [lineups[clone] for clone in pair], seed)
        ]
        winners = _winners(app, scene, rounds)
        for number, pair in enumerate(pairs):
            own = winners[2 * _ROUNDS * number :][: 2 * _ROUNDS]
            played.append(LadderFixture(pair, (own.count(0), own.count(1))))
        with replacing(_file(scene)) as temporary:
            content = _Fixtures(SIMULATION_VERSION, [*others, *played])
            temporary.write_bytes(msgspec.json.encode(content))
        counts = _counts(played)
        yield sum(min(FIXTURES, counts[clone]) for clone in lineups) / FIXTURES / len(lineups)


def _next_pairs(clones: Sequence[int], played: Sequence[LadderFixture]) -> list[tuple[int, int]]:
    """Each is whoever has played least, and whoever it has met least."""
    counts, meetings = _counts(played), Counter(frozenset(each.clones) for each in played)
    pairs: list[tuple[int, int]] = []
    while len(clones) > 1 and len(pairs) < _AT_ONCE:
        if counts[first := min(clones, key=counts.__getitem__)] >= FIXTURES:
            break
        rivals = {
            it: (meetings[frozenset((first, it))], counts[it]) for it in clones if it != first
        }
        pairs.append(pair := (first, min(rivals, key=rivals.__getitem__)))
        counts.update(pair)
        meetings[frozenset(pair)] += 1
    return pairs


def _rounds_of(
    scene: Scene, defaults: Lineup, pair: Sequence[Lineup], seed: int
) -> Iterator[_LadderRound]:
    """Each takes each side from the same starts. The usual player has any role that it lacks."""
    sides = sides_of(scene)
    for order in ((0, 1), (1, 0)):
        who = dict(zip(sides, order, strict=True))
        own = {r: pair[who[s]][r] for s, roles in sides.items() for r in roles if r in pair[who[s]]}
        for number in range(_ROUNDS):
            yield _LadderRound({**defaults, **own}, game_seed(seed, 1 + number), who)


def _winners(app: App, scene: Scene, rounds: Sequence[_LadderRound]) -> list[int | None]:
    """Of each round, which of its pair won."""
    names = play_for(app, scene, [(it.lineup, it.seed, None) for it in rounds], _LONGEST_ROUND)
    sides = {name: outcome.side or "" for name, outcome in scene.outcomes.items()}
    return [it.who.get(sides.get(name or "", "")) for it, name in zip(rounds, names, strict=True)]


def _counts(played: Sequence[LadderFixture]) -> Counter[int]:
    return Counter(clone for each in played for clone in each.clones)


def _among(fixtures: Sequence[LadderFixture], roster: Sequence[RosterEntry]) -> list[LadderFixture]:
    present = {entry.checksum for entry in roster}
    return [each for each in fixtures if present.issuperset(each.clones)]


def _file(scene: Scene) -> Path:
    return brains_folder(scene.name) / "ladder.json"


def _read(scene: Scene) -> list[LadderFixture]:
    """Fixtures that are lost, or were played under other rules, are played again."""
    try:
        stored = decode(read_text(_file(scene)), _Fixtures)
    except (InputError, ValueError):
        return []
    return stored.played if stored.simulation == SIMULATION_VERSION else []
