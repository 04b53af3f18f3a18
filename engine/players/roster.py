"""The clones that a scene has on this machine, and renaming, deleting and restoring them."""

import functools
import itertools
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

import msgspec

from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.brain_file import (
    BRAIN_SUFFIX,
    NOT_PEOPLE,
    BrainFile,
    Manifest,
    read_brain,
    role_file,
    write_brain,
)
from touchline.engine.formats.files import move, safe_stem, unwritable
from touchline.engine.formats.paths import files_in
from touchline.engine.players import names
from touchline.engine.players.clones import BASE_SUFFIX, HOUSE, label_of
from touchline.engine.players.home import (
    brains_folder,
    clone_folder,
    home,
    read_lines,
    remember_lines,
)
from touchline.engine.players.profile import choose_colours, colours_of, read_profile
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.seats import Seat, brain_seat, bundled_brain, bundled_opponents

_DELETED = ".deleted"  # a folder beside the clones'

CloneOrigin = Literal["learned", "imported", "bundled"]


@dataclass(frozen=True, slots=True)
class RosterEntry:
    name: str  # its owner's
    origin: CloneOrigin
    brains: Mapping[str, Path]  # by role
    logs: frozenset[str]  # the names of those that it learned from
    checksum: int  # of what it has learned, whatever it is called
    accuracy: float | None  # in foreseeing its owner's actions, in games that were held out

    @property
    def key(self) -> tuple[str, bool]:
        """A person may have the name of a bundled clone."""
        return self.name, self.origin == "bundled"

    def seats(self, app: App, scene: Scene) -> dict[str, list[Seat]]:
        """By role."""
        seats = {role: brain_seat(app, scene, role, path) for role, path in self.brains.items()}
        return {
            role: [replace(seat, name=label_of(scene, seat.brain))]
            for role, seat in seats.items()
            if seat.brain
        }


class _Summary(NamedTuple):
    manifest: Manifest
    checksum: int


def roster_of(scene: Scene) -> list[RosterEntry]:
    """People's clones by name, and then the bundled ones. A damaged brain is as none."""
    found = []
    for folder in filter(Path.is_dir, brains_folder(scene.name).glob("*")):
        brains = _summaries({role: role_file(folder, role) for role in scene.roles})
        teachers = (name for each in brains.values() for name in each[1].manifest.teachers)
        if owner := next((n for n in teachers if clone_folder(scene.name, n) == folder), None):
            imported = read_profile(folder).imported
            found.append(_entry(owner, "imported" if imported else "learned", brains))
    found.sort(key=lambda entry: entry.name.casefold())
    usual = {role: path for role in scene.roles if (path := bundled_brain(scene, role))}
    for files in (usual, *(dict.fromkeys(scene.roles, at) for at in bundled_opponents(scene))):
        if brains := _summaries(files):
            label = next(iter(brains.values()))[1].manifest.label
            found.append(_entry(label.removeprefix(names.CLONE_OF), "bundled", brains))
    return found


def entry_named(scene: Scene, name: str) -> RosterEntry:
    """A person's clone, in any letter case."""
    own = {each.name: each for each in roster_of(scene) if each.origin != "bundled"}
    for entry in own.values():
        if entry.name.casefold() == names.plain_name(name).casefold() or entry.name == name:
            return entry
    remedy = suggest(name, own) if own else "play some rounds, or give another --scene"
    raise InputError(f"{name}: nobody of that name has a clone in '{scene.name}'; {remedy}")


def rename(scene: Scene, old: str, wanted: str, players: Iterable[str]) -> str:
    """The clone keeps its rounds, and learns from later ones under the name that is returned.

    `players` are all who have recorded rounds.
    """
    new = names.plain_name(wanted)
    if len(wanted.strip()) > names.MAX_NAME or not is_a_persons_name(new):
        raise InputError(
            f"{wanted!r} cannot be a clone's name; "
            f"give one person's, of up to {names.MAX_NAME} characters"
        )
    if new.casefold() != old.casefold() and _is_taken(scene.name, new, players):
        raise InputError(f"{new}: someone has that name already; choose another")
    if new != old:
        choose_colours(scene.name, old, colours_of(scene.name, old))
        _hand_over(scene.name, old, new)
        _rename_in_the_lobby(old, new)
    return new


def delete(scene: Scene, name: str) -> None:
    """Its files are set aside, and its rounds teach it no more. They still teach other clones."""
    choose_colours(scene.name, name, colours_of(scene.name, name))
    _hand_over(scene.name, name, names.deleted_name(scene.name, name))


def deleted(scene: Scene) -> list[names.NameChange]:
    """Those that can be restored, latest first."""
    changes = reversed(names.changes(scene.name))
    return [c for c in changes if names.is_deleted(c.new) and _place(scene.name, c.new).is_dir()]


def restore(scene: Scene, deletion: names.NameChange, players: Iterable[str]) -> str:
    """Returns its name, which has a number if someone has taken the old one since."""
    name = free_persons_name(scene.name, deletion.old, players)
    _hand_over(scene.name, deletion.new, name)
    return name


def is_a_persons_name(name: str) -> bool:
    """Whether its clone's label would say so, and not pass it off as a script's or a group's."""
    reserved = name.startswith(NOT_PEOPLE) or name.casefold() == HOUSE.casefold()
    return names.owner_named_in(names.CLONE_OF + name) == name and not reserved


def free_persons_name(scene: str, name: str, players: Iterable[str]) -> str:
    """The name itself, or the first of NAME 2, NAME 3… that nobody has."""
    taken = list(players)
    numbered = (f"{name[: names.MAX_NAME - 1 - len(str(n))]} {n}" for n in itertools.count(2))
    return next(n for n in itertools.chain([name], numbered) if not _is_taken(scene, n, taken))


def taught_by(brain: BrainFile, teachers: Sequence[str]) -> BrainFile:
    return replace(brain, manifest=msgspec.structs.replace(brain.manifest, teachers=[*teachers]))


def clone_checksum(brains: Mapping[str, BrainFile]) -> int:
    """As an entry with these brains, by role, would have."""
    return _combined({role: _checksum(brain) for role, brain in brains.items()})


def move_folder(source: Path, target: Path) -> None:
    """A target that is there holds no clone, and is set aside."""
    try:
        (target.parent / _DELETED if target.exists() else target.parent).mkdir(exist_ok=True)
        if target.exists():
            aside = (target.parent / _DELETED / f"{target.name}.{n}" for n in itertools.count())
            move(target, next(each for each in aside if not each.exists()))
        move(source, target)
    except OSError as error:
        raise unwritable(target, error) from error


def _is_taken(scene: str, name: str, players: Iterable[str]) -> bool:
    has_brains = files_in(clone_folder(scene, name), (BRAIN_SUFFIX, BASE_SUFFIX))
    return bool(has_brains) or name.casefold() in map(str.casefold, players)


def _place(scene: str, name: str) -> Path:
    aside = brains_folder(scene) / _DELETED / safe_stem(name.casefold())
    return aside if names.is_deleted(name) else clone_folder(scene, name)


def _hand_over(scene: str, old: str, new: str) -> None:
    """Each brain has both names until its folder has moved, so a crash leaves it in the roster."""
    source, target = _place(scene, old), _place(scene, new)
    names.change_name(scene, old, new)
    _replace_teacher(source, old, [new, old])
    if source != target:
        move_folder(source, target)
    _replace_teacher(target, old, [new])


def _rename_in_the_lobby(old: str, new: str) -> None:
    """The old name stays on offer while it has a clone in another game."""
    elsewhere = any(home().glob(f"brains/*/{safe_stem(old.casefold())}/*{BRAIN_SUFFIX}"))
    known = read_lines(names.PLAYERS)
    others = [each for each in known if each.strip().casefold() != old.casefold()]
    if others != known:
        remember_lines(names.PLAYERS, [new, *(known if elsewhere else others)])


def _replace_teacher(folder: Path, old: str, new: Sequence[str]) -> None:
    for path in files_in(folder, (BRAIN_SUFFIX, BASE_SUFFIX)):
        with suppress(InputError):  # a damaged one is learned again
            brain = read_brain(path)
            others = [n for n in brain.manifest.teachers if n.casefold() != old.casefold()]
            if others != brain.manifest.teachers:
                write_brain(path, taught_by(brain, sorted({*others, *new})))


def _entry(
    name: str,
    origin: CloneOrigin,
    brains: Mapping[str, tuple[Path, _Summary]],
) -> RosterEntry:
    logs = frozenset(log for _, summary in brains.values() for log in summary.manifest.logs)
    checksum = _combined({role: summary.checksum for role, (_, summary) in brains.items()})
    scores = (summary.manifest.scores.get("accuracy", -1) for _, summary in brains.values())
    known = [each for each in scores if 0 <= each <= 1]
    files = {role: path for role, (path, _) in brains.items()}
    return RosterEntry(name, origin, files, logs, checksum, fmean(known) if known else None)


def _summaries(files: Mapping[str, Path]) -> dict[str, tuple[Path, _Summary]]:
    found = {}
    for role, path in files.items():
        with suppress(OSError, InputError):
            status = path.stat()
            found[role] = path, _summary(path, status.st_mtime_ns, status.st_size, status.st_ino)
    return found


@functools.lru_cache(maxsize=1024)
def _summary(path: Path, *version: int) -> _Summary:
    brain = read_brain(path)
    return _Summary(msgspec.structs.replace(brain.manifest, model={}), _checksum(brain))


def _combined(by_role: Mapping[str, int]) -> int:
    return zlib.crc32(repr(sorted(by_role.items())).encode())


def _checksum(brain: BrainFile) -> int:
    checksum = 0
    for _, values in sorted(brain.arrays.items()):
        checksum = zlib.crc32(values.tobytes(), checksum)
    return checksum
