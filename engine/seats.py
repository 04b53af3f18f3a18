"""Who sits where: from `--seat` and `--brains` to the deciders of each actor."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from touchline.components.intent import Actor, Decider
from touchline.components.motor import Motor, MotorStatus
from touchline.components.percept import Percept
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.brain_file import (
    BRAIN_SUFFIX,
    BrainFile,
    read_brain,
    role_file,
    role_in,
)
from touchline.engine.formats.control_log import PEOPLE
from touchline.engine.formats.paths import exists, files_in, named_in
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.scenes.resolve import template_of
from touchline.engine.scenes.scene import Scene

if TYPE_CHECKING:
    from touchline.engine.match import Match
    from touchline.engine.plugins import App

_MOST_SUGGESTED = 24  # actors; a crowd is not listed


@dataclass(frozen=True, slots=True)
class Seat:
    """A player of any sort, who can sit in match after match."""

    source: str  # as logs and exports give it: pad, keyboard, scripted, brain…
    name: str  # a person's, a style's or a brain's
    build: Callable[[Match, str], Decider]  # given the name of the actor
    brain: BrainFile | None = None  # what it was read from, to explain and to correct it
    batched: bool = False  # it keeps to its own match, and so can sit in a world of many


Lineup = Mapping[str, Sequence[Seat]]
"""Seats in order of precedence, by role by an actor's own name or by a `seat_key`."""


def seat_key(actor: str, role: str) -> str:
    """For one actor in one role. Its bare name will not do if that is also the name of a role."""
    return f"{actor} as {role}"


@dataclass(slots=True)
class Seating:
    """A match's resource that says who plays."""

    lineup: Lineup = field(default_factory=dict)
    by_actor: dict[str, list[Seat]] = field(default_factory=dict)  # of those now in the match


def action_set_of(match: Match, actor: str, *, interrupts: bool = False) -> ActionSet:
    role = match.scene.roles[match.get(actor, Actor).role]
    origin = match.get(actor, Percept).origin
    return ActionSet(role.actions, match.get(actor, Motor).max_speed, origin, interrupts=interrupts)


def brain_random(match: Match, actor: str) -> Random:
    return match.random(f"brain of {actor}")


def is_due(status: MotorStatus, tick: int, every: int) -> bool:
    """Whether a player decides now: every so many ticks or, with 0, as each motion ends.

    An act is always left to finish.
    """
    return not tick % every and (status.ready or status.yields) if every else status.ready


def make_lineup(
    app: App, scene: Scene, seats: Mapping[str, str] | None = None, brains: Path | None = None
) -> dict[str, list[Seat]]:
    """Fill every role: from `seats`, else from the folder `brains`, else with its default.

    `seats` and the files in `brains` may also name single actors.
    """
    seats = seats or {}
    check_roles(app, scene, seats)
    files = {r: named_in(brains, role_file(brains, r).name) for r in scene.roles} if brains else {}
    found = {role: file for role, file in files.items() if file.exists()}
    if brains and exists(brains) and brains.is_dir():
        others = {role_in(file): file for file in files_in(brains, BRAIN_SUFFIX)}
        _read_objects(app, scene, others)
        found |= {name: file for name, file in others.items() if _actors_role(scene, name)}
    if brains and not found:
        raise InputError(
            f"{brains}: none of {', '.join(file.name for file in files.values())} is there; "
            "give the folder that `touchline train -o` wrote"
        )
    lineup = {}
    for key in dict.fromkeys([*scene.roles, *sorted({*seats, *found})]):
        role = role_of(scene, key)
        if key in seats:
            lineup[key] = [make_seat(app, scene, role, seats[key])]
        elif key in found:
            lineup[key] = [brain_seat(app, scene, role, found[key])]
        else:
            lineup[key] = _default_seats(app, scene, role)
    return lineup


def _actors_role(scene: Scene, name: str) -> str | None:
    """For an actor at the start, or one that `Match.spawn` may name, such as `guard_3`."""
    stem, _, number = name.rpartition("_")
    if name in scene.entities and scene.entities[name].count is None:
        return scene.templates[name].role
    return scene.templates[stem].role if stem in scene.templates and number.isdecimal() else None


def role_of(scene: Scene, seat: str) -> str:
    """For the name of a role or of an actor."""
    if role := seat if seat in scene.roles else _actors_role(scene, seat):
        return role
    actors = [each.name for each in scene.blueprints if each.role][:_MOST_SUGGESTED]
    raise InputError(
        f"--seat {seat}: '{scene.name}' has no such role or actor; "
        + suggest(seat, {*scene.roles, *actors})
    )


def _read_objects(app: App, scene: Scene, actors: Iterable[str]) -> None:
    """Those from which actors of these names would be spawned."""
    for stem in {name.rpartition("_")[0] for name in actors}.intersection(
        app.library.names("object")
    ):
        with suppress(InputError):  # then it is no actor of this scene
            template_of(app, scene, stem)


def check_roles(app: App, scene: Scene, seats: Collection[str]) -> None:
    _read_objects(app, scene, seats)
    for seat in seats:
        role_of(scene, seat)


def make_seat(app: App, scene: Scene, role: str, who: str) -> Seat:
    """A seat from its description: `KIND`, `KIND:DETAIL` or the path of a brain."""
    kind, _, detail = who.partition(":")
    if kind in app.seats:
        return app.seats[kind](app, scene, role, detail)
    if kind in PEOPLE:
        raise InputError(f"--seat {role}={who}: people need a window; use `touchline play`")
    if who.lower().endswith(BRAIN_SUFFIX) or (exists(Path(who)) and Path(who).is_file()):
        return brain_seat(app, scene, role, Path(who))
    raise InputError(
        f"--seat {role}={who}: this is neither a brain file nor a kind of player; "
        + suggest(kind, [*app.seats, *PEOPLE])
    )


def brain_seat(app: App, scene: Scene, role: str, path: Path) -> Seat:
    brain = read_brain(path)
    if brain.manifest.kind not in app.brains:
        raise InputError(
            f"{path}: brains of the kind '{brain.manifest.kind}' are unknown here; "
            "install the plugin that made it, or upgrade Touchline"
        )
    return replace(app.brains[brain.manifest.kind](app, scene, role, brain), brain=brain)


def _bundled(scene: Scene, name: str) -> Path | None:
    file = role_file(scene.bundled_brains, name) if scene.bundled_brains else None
    return file if file and file.exists() else None


def bundled_prior(scene: Scene, role: str) -> Path | None:
    """The brain of everyone's play from which a role's clones start: its own, or the scene's."""
    return _bundled(scene, f"{role}.prior") or _bundled(scene, "prior")


def bundled_brain(scene: Scene, role: str) -> Path | None:
    """The role's own, or else its prior."""
    return _bundled(scene, role) or bundled_prior(scene, role)


def bundled_opponents(scene: Scene) -> list[Path]:
    return (
        files_in(scene.bundled_brains / "opponents", BRAIN_SUFFIX) if scene.bundled_brains else []
    )


def _default_seats(app: App, scene: Scene, role: str) -> list[Seat]:
    if who := scene.roles[role].seat:
        return [make_seat(app, scene, role, who)]
    if file := bundled_brain(scene, role):
        return [brain_seat(app, scene, role, file)]
    return [make_seat(app, scene, role, "scripted")] if scene.roles[role].styles else []
