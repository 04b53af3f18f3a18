"""Who can fill a seat that no person has: scripts, bundled brains and everybody's clones."""

import functools
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.control_log import PEOPLE, Log, StoredSeat
from touchline.engine.learning.verdicts import EXPLAINED
from touchline.engine.players import clones
from touchline.engine.runs.run import Run
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.spawns import actors_in
from touchline.engine.seats import (
    Lineup,
    Seat,
    brain_seat,
    bundled_opponents,
    make_seat,
    role_of,
    seat_key,
)


def brain_of(seats: Sequence[Seat]) -> BrainFile | None:
    return seats[-1].brain if seats else None


def teachable_brain_of(seats: Sequence[Seat]) -> BrainFile | None:
    """If it is of a kind that can be explained and corrected."""
    brain = brain_of(seats)
    return brain if brain and brain.manifest.kind in EXPLAINED else None


def starting_actors(scene: Scene, keys: Collection[str] = ()) -> dict[str, str]:
    """Whom a person can play, by line-up key: a role, or any of `keys` that is an actor's name.

    A role stands for its first actor that has no key of its own, if one is there at the start.
    """
    actors: dict[str, str] = {}
    for each in scene.blueprints:
        if each.role:
            actors.setdefault(each.name if each.name in keys else each.role, each.name)
    return actors


def teams_of(scene: Scene) -> dict[str, list[str]]:
    """In a scene that is played to a score, the starting actors of each role that has several."""
    actors: dict[str, list[str]] = {}
    for each in scene.blueprints if scene.first_to else ():
        if each.role and each.name not in scene.roles:
            actors.setdefault(each.role, []).append(each.name)
    return {role: names for role, names in actors.items() if len(names) > 1}


def with_team_keys(scene: Scene, lineup: Lineup) -> dict[str, Sequence[Seat]]:
    """With a key for each actor of a team, so that each can be chosen and taken over by itself."""
    keyed = dict(lineup)
    for role, actors in teams_of(scene).items():
        keyed |= {actor: keyed.pop(actor, lineup[role]) for actor in actors}
    return keyed


def with_own_seats(scene: Scene, lineup: Lineup, own: Lineup) -> Lineup:
    """`own` is by starting actor."""
    keys = {b.name: seat_key(b.name, b.role) for b in scene.blueprints if b.role}
    return {**lineup, **{keys[actor]: seats for actor, seats in own.items()}}


class SeatChoices:
    """Each `key` is one of a line-up: a role, or an actor's name."""

    def __init__(self, run: Run, defaults: Lineup) -> None:
        self._run, self._defaults = run, defaults
        self._read: dict[tuple[str, Path], tuple[int, list[Seat]]] = {}  # with the file's time

    def choices(self, key: str) -> list[Sequence[Seat]]:
        """The first is the best opponent for someone who has not chosen."""
        app, scene, options = self._run.app, self._run.scene, self._run.options
        role = role_of(scene, key)
        scripts = [
            [make_seat(app, scene, role, f"scripted:{style}")] for style in scene.roles[role].styles
        ]
        default = self._default(key)
        asked_for = options.seats.keys() & {key, role} or options.brains is not None
        others = [
            *filter(None, (self._seats(role, at) for at in bundled_opponents(scene))),
            *scripts,
        ]
        found = [default, *others] if asked_for else [*others, default]
        found += filter(None, (self._seats(role, path) for path in clones.clone_files(scene, role)))
        return list({identity(seats): seats for seats in found}.values())

    def clone(self, owner: str, key: str) -> list[Seat]:
        """As it now is on disk; empty if there is none."""
        role = role_of(self._run.scene, key)
        return self._seats(role, clones.clone_file(self._run.scene, owner, role))

    def latest(self, key: str, seats: Sequence[Seat]) -> Sequence[Seat]:
        """The same player, with whatever it has learned since."""
        brain = brain_of(seats)
        owner = clones.owner_of(self._run.scene, brain) if brain else None
        return seats if owner is None else self.clone(owner, key) or self._default(key)

    def as_played(self, played: Mapping[str, StoredSeat]) -> dict[str, Sequence[Seat]]:
        """The line-up of a round, given by actor, with each person's clone in their place."""
        scene, lineup = self._run.scene, dict(self._defaults)
        keys = {actor: key for key, actor in starting_actors(scene, lineup).items()}

        @functools.cache
        def again(role: str, stored: StoredSeat) -> Sequence[Seat]:
            if stored.source in PEOPLE:
                return self.clone(stored.name, role) or self.choices(role)[0]
            same = (s for s in self.choices(role) if s and stored == _stored(s[-1]))
            return next(same, self._defaults[role])

        roles = {each.name: each.role for each in scene.blueprints if each.role}
        seats = {actor: again(roles[actor], played[actor]) for actor in roles if actor in played}
        lineup |= {keys[actor]: each for actor, each in seats.items() if actor in keys}
        return lineup | {
            actor: each
            for actor, each in seats.items()
            if actor not in keys and identity(each) != identity(lineup[roles[actor]])
        }

    def behind(self, log: Log) -> dict[str, Sequence[Seat]]:
        """The brains with which to explain a log: each player's clone, or the one of that name.

        Logs do not hold brains, so a clone is as it is now. Brains given as options come first.
        """
        options, lineup = self._run.options, dict(self._defaults)

        @functools.cache
        def brain(role: str, stored: StoredSeat) -> Sequence[Seat]:
            named = (s for s in self.choices(role) if brain_of(s) and s[-1].name == stored.name)
            own = self.clone(stored.name, role) if stored.source in PEOPLE else []
            return next(named, own or self._defaults[role])

        for actor, each in actors_in(log, self._run.scene).items():
            given = options.brains or options.seats.keys() & {actor, each.role}
            if not given and (stored := log.seats.get(actor)):
                lineup[actor] = brain(str(each.role), stored[-1])
        return lineup

    def _default(self, key: str) -> Sequence[Seat]:
        return self._defaults.get(key, self._defaults[role_of(self._run.scene, key)])

    def _seats(self, role: str, path: Path) -> list[Seat]:
        app, scene = self._run.app, self._run.scene
        with suppress(OSError, TouchlineError):  # a damaged clone is as none, until it is relearned
            changed = path.stat().st_mtime_ns
            if (role, path) not in self._read or self._read[role, path][0] != changed:
                seat = brain_seat(app, scene, role, path)
                assert seat.brain is not None
                label = clones.label_of(scene, seat.brain)
                self._read[role, path] = changed, [replace(seat, name=label)]
            return self._read[role, path][1]
        return []


def _stored(seat: Seat) -> StoredSeat:
    return StoredSeat(seat.source, seat.name)


def identity(seats: Sequence[Seat]) -> tuple[object, ...]:
    """Equal for the same player, however much it has learned."""
    return tuple((seat.source, seat.brain.path if seat.brain else seat.name) for seat in seats)
