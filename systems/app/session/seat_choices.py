"""Who can fill a seat that no person has: scripts, bundled brains and everybody's clones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from touchline.components.intent import Actor
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.formats.control_log import PEOPLE, Header
from touchline.engine.learning.verdicts import EXPLAINED
from touchline.engine.players import clones
from touchline.engine.runs.run import Run
from touchline.engine.scenes.scene import Scene
from touchline.engine.seats import Lineup, Seat, brain_seat, bundled_opponents, make_seat


def brain_of(seats: Sequence[Seat]) -> BrainFile | None:
    return seats[-1].brain if seats else None


def teachable_brain_of(seats: Sequence[Seat]) -> BrainFile | None:
    """If it is of a kind that can be explained and corrected."""
    brain = brain_of(seats)
    return brain if brain and brain.manifest.kind in EXPLAINED else None


def first_actors(scene: Scene) -> dict[str, str]:
    """By role. Where a crowd shares a role, a person plays only this one of them."""
    actors = [each for each in reversed(scene.blueprints) if Actor in each.components]
    return dict(reversed({each.components[Actor]["role"]: each.name for each in actors}.items()))


class SeatChoices:
    def __init__(self, run: Run, defaults: Lineup) -> None:
        self._run, self._defaults = run, defaults
        self._read: dict[Path, tuple[int, list[Seat]]] = {}  # with the time of the file's change

    def choices(self, role: str) -> list[Sequence[Seat]]:
        """The first is the best opponent for someone who has not chosen."""
        app, scene, options = self._run.app, self._run.scene, self._run.options
        scripts = [
            [make_seat(app, scene, role, f"scripted:{style}")] for style in scene.roles[role].styles
        ]
        default = self._defaults[role]
        asked_for = role in options.seats or options.brains is not None
        others = [
            *filter(None, (self._seats(role, at) for at in bundled_opponents(scene))),
            *scripts,
        ]
        found = [default, *others] if asked_for else [*others, default]
        found += filter(None, (self._seats(role, path) for path in clones.clone_files(scene, role)))
        return list({identity(seats): seats for seats in found}.values())

    def clone(self, owner: str, role: str) -> list[Seat]:
        """As it now is on disk; empty if there is none."""
        return self._seats(role, clones.clone_file(self._run.scene, owner, role))

    def latest(self, role: str, seats: Sequence[Seat]) -> Sequence[Seat]:
        """The same player, with whatever it has learned since."""
        brain = brain_of(seats)
        owner = clones.owner_of(self._run.scene, brain) if brain else None
        return seats if owner is None else self.clone(owner, role) or self._defaults[role]

    def behind(self, header: Header) -> dict[str, Sequence[Seat]]:
        """The brains with which to explain a log: each player's clone, or the one of that name.

        Logs do not hold brains, so a clone is as it is now. Brains given as options come first.
        """
        options, lineup = self._run.options, dict(self._defaults)
        for role, actor in first_actors(self._run.scene).items():
            if options.brains is None and role not in options.seats and header.seats.get(actor):
                stored_seat = header.seats[actor][-1]
                named = [seats for seats in self.choices(role) if brain_of(seats)]
                named = [seats for seats in named if seats[-1].name == stored_seat.name]
                own = self.clone(stored_seat.name, role) if stored_seat.source in PEOPLE else []
                lineup[role] = next(iter(named), own or lineup[role])
        return lineup

    def _seats(self, role: str, path: Path) -> list[Seat]:
        app, scene = self._run.app, self._run.scene
        with suppress(OSError, TouchlineError):  # a damaged clone is as none, until it is relearned
            changed = path.stat().st_mtime_ns
            if path not in self._read or self._read[path][0] != changed:
                seat = brain_seat(app, scene, role, path)
                assert seat.brain is not None
                self._read[path] = changed, [replace(seat, name=clones.label_of(scene, seat.brain))]
            return self._read[path][1]
        return []


def identity(seats: Sequence[Seat]) -> tuple[object, ...]:
    """Equal for the same player, however much it has learned."""
    return tuple((seat.source, seat.brain.path if seat.brain else seat.name) for seat in seats)
