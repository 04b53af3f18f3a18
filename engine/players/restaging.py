"""A recorded round set up again, so that a clone can play it in its owner's place."""

import functools
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import CORRECTION, PEOPLE, Journal, Log, StoredSeat
from touchline.engine.formats.log_reader import read_header
from touchline.engine.match import can_play_together, play_together
from touchline.engine.players.archive import RecordedRound
from touchline.engine.players.names import owner_of_seat
from touchline.engine.players.roster import RosterEntry
from touchline.engine.plugins import App
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import to_ticks
from touchline.engine.seats import Lineup, Seat, make_lineup, make_seat, seat_key


class RecordedPart(NamedTuple):
    """One person's part in a recorded round."""

    round: RecordedRound
    actor: str
    role: str


class Staging(NamedTuple):
    scene: Scene
    lineup: Lineup  # of the others
    actor: str
    role: str
    seed: int

    def with_seats(self, seats: Sequence[Seat]) -> Lineup:
        return {**self.lineup, seat_key(self.actor, self.role): seats}


def play_for(
    app: App, scene: Scene, games: Sequence[tuple[Lineup, int, Journal | None]], seconds: float
) -> list[str | None]:
    """The outcome of each game, if it has one by then. They share a batch where they can."""
    batched = all(seat.batched for lineup, *_ in games for own in lineup.values() for seat in own)
    together = batched and len(games) > 1 and can_play_together(app, scene, games[0][0])
    outcomes = []
    for some in [games] if together else ([each] for each in games):
        with play_together(app, scene, some) as batch:
            while batch.in_play.any() and batch.clock.tick < to_ticks(seconds):
                batch.step()
            outcomes += [match.outcome for match in batch.matches]
    return outcomes


def play_staged(
    app: App, trials: Sequence[tuple[Staging, int]], seats: Sequence[Seat], seconds: float
) -> list[Log]:
    """Each staging from its seed, with `seats` for the actor."""
    journals = [MemoryLog(room=math.inf) for _ in trials]
    for scene in {id(staging.scene): staging.scene for staging, _ in trials}.values():
        games = [
            (staging.with_seats(seats), seed, journal)
            for (staging, seed), journal in zip(trials, journals, strict=True)
            if staging.scene is scene
        ]
        play_for(app, scene, games, seconds)
    return [each.log() for each in journals]


class Stager:
    def __init__(self, app: App, scene: Scene, roster: Sequence[RosterEntry]) -> None:
        self.app, self.scene, self._roster = app, scene, roster
        self.defaults = make_lineup(app, scene)
        self._scenes: dict[str, Scene] = {}  # so that rounds of the same rules can be batched
        self._seats = functools.cache(lambda index: roster[index].seats(app, scene))

    def parts_of(self, owner: str, rounds: Sequence[RecordedRound]) -> list[RecordedPart]:
        """In rounds that were played to the end, by hand from the start, and are not cut."""
        return [
            RecordedPart(each, actor, role)
            for each in rounds
            if not each.dropped and each.end and each.end.outcome != "abandoned"
            if owner.casefold() in map(str.casefold, each.teaches) and _is_uncut(each)
            if not any(seat.source == CORRECTION for seat in each.players.values())
            for actor, seat in each.seated.items()
            if seat.source in PEOPLE and seat.name.casefold() == owner.casefold()
            if (role := self._role_of(actor))
        ]

    def afresh(self, role: str) -> Staging | None:
        """The scene as it is installed, with its usual players."""
        actor = next((each.name for each in self.scene.blueprints if each.role == role), None)
        return Staging(self.scene, self.defaults, actor, role, 0) if actor else None

    def again(self, part: RecordedPart) -> Staging:
        """Under the same rules, and against the same players or else their clones."""
        header = read_header(part.round.path)
        if (rules := repr(header.scene)) not in self._scenes:
            log = Log(part.round.path, header, [], None)
            self._scenes[rules] = recorded_scene(self.app, log, playable=True)
        scene = self._scenes[rules]
        lineup: dict[str, Sequence[Seat]] = dict(self.defaults)
        seated = part.round.seated
        for each in scene.blueprints:
            if each.role in self.scene.roles and each.role:
                seats = self._like(each.role, seated[each.name]) if each.name in seated else []
                lineup[seat_key(each.name, each.role)] = seats
        return Staging(scene, lineup, part.actor, part.role, header.seed)

    def _role_of(self, actor: str) -> str | None:
        roles: Mapping[str, str | None] = {each.name: each.role for each in self.scene.blueprints}
        template = self.scene.templates.get(actor.rpartition("_")[0])  # of a larger team
        return roles.get(actor) or (template.role if template else None)

    def _like(self, role: str, stored: StoredSeat) -> Sequence[Seat]:
        if stored.source == "scripted" and stored.name in self.scene.roles[role].styles:
            return [make_seat(self.app, self.scene, role, f"scripted:{stored.name}")]
        owner = owner_of_seat(stored)
        for index, entry in enumerate(self._roster):
            if owner and entry.name.casefold() == owner.casefold() and role in entry.brains:
                with suppress(InputError):
                    return self._seats(index)[role]
        return self.defaults[role]


def _is_uncut(recorded: RecordedRound) -> bool:
    try:
        return not recorded.cuts()
    except InputError:
        return False
