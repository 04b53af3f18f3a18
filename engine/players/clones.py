"""Each person's clone: a folder of brains, kept in step with the rounds that teach it."""

import bisect
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import msgspec

from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.brain_file import (
    BrainFile,
    read_brain,
    role_file,
    write_brain,
)
from touchline.engine.formats.control_log import Log
from touchline.engine.formats.files import MB, read_bytes, remove, replacing
from touchline.engine.formats.paths import exists
from touchline.engine.players.archive import RecordedRound
from touchline.engine.players.home import brains_folder, clone_folder, home, read_lines
from touchline.engine.players.names import as_named_now, is_deleted
from touchline.engine.players.profile import claim_colours
from touchline.engine.plugins import App
from touchline.engine.runs.training import DEFAULT_METHOD, Progress, Trained, train
from touchline.engine.scenes.scene import Scene

EVERYONE = ""
"""The owner of the brains that learn from all the rounds, when no person has played any."""

HOUSE = "The house"
"""The owner of the corrections of bundled brains."""

MAX_ROUNDS = 200  # the latest of a person's, so that a refresh stays a matter of seconds
BASE_SUFFIX = ".base"  # a copy of someone else's brain, on which corrections build
_MOST_BYTES = 100 * MB  # of those rounds' logs unpacked, or about 45 minutes
_METHOD = "method.txt"
_LEARNED_FROM = ".learned.json"


class _LearnedFrom(msgspec.Struct):
    """Spares a refresh that would change nothing. It can be deleted."""

    rounds: int  # a checksum of their names, sizes and cuts
    advice: dict[str, str]
    method: str | None = None  # as it was chosen in the game


def chosen_method(app: App) -> str | None:
    """`None` until someone chooses."""
    method = "".join(read_lines(_METHOD)).strip().lower()
    return method if method in app.methods else None


def method_in_use(app: App) -> str:
    return chosen_method(app) or DEFAULT_METHOD


def choose_method(method: str) -> None:
    with replacing(home() / _METHOD) as temporary:
        temporary.write_text(f"{method}\n", encoding="utf-8")


def clone_file(scene: Scene, owner: str, role: str) -> Path:
    return role_file(_folder(scene, owner), role)


def base_file(scene: Scene, owner: str, role: str) -> Path:
    return role_file(_folder(scene, owner), role, BASE_SUFFIX)


def clone_files(scene: Scene, role: str) -> list[Path]:
    """Everyone's clone for a role: first the scene's own, then other scenes', which may fit."""
    own = brains_folder(scene.name)
    files = filter(exists, (role_file(folder, role) for folder in own.parent.glob("*/*")))
    return sorted(files, key=lambda path: (path.parent.parent != own, path))


def owner_of(scene: Scene, brain: BrainFile) -> str | None:
    """The person whose clone this is, if it is one of those kept here."""
    folder = brain.path.parent
    return next((name for name in brain.manifest.teachers if _folder(scene, name) == folder), None)


def corrector_of(scene: Scene, brain: BrainFile) -> str:
    """The name under which corrections of any brain are recorded."""
    if owner := owner_of(scene, brain):
        return owner
    if brain.path.parent == scene.bundled_brains:
        return HOUSE
    return f"Guest {zlib.crc32(msgspec.json.encode(brain.manifest)):08x}"


def adopt(scene: Scene, role: str, brain: BrainFile) -> None:
    """Keep a copy of a brain that is nobody's clone, so that its own file is never changed."""
    if owner_of(scene, brain) is None:
        write_brain(base_file(scene, corrector_of(scene, brain), role), brain)


def label_of(scene: Scene, brain: BrainFile) -> str:
    manifest, owner = brain.manifest, owner_of(scene, brain)
    others = [name for name in manifest.teachers if name.casefold() != (owner or "").casefold()]
    if owner and others:
        return f"{msgspec.structs.replace(manifest, teachers=others).label}, corrected"
    return manifest.label if others else f"Clone of {owner}"


def owners_in(rounds: Sequence[RecordedRound]) -> list[str]:
    names: dict[str, str] = {}
    for each in rounds:
        for name in each.teaches:
            names.setdefault(name.casefold(), name)
    return [name for name in names.values() if not is_deleted(name)]


def rounds_of(owner: str, rounds: Sequence[RecordedRound]) -> list[RecordedRound]:
    return [
        each
        for each in rounds
        if owner == EVERYONE or owner.casefold() in map(str.casefold, each.teaches)
    ]


def teaching(theirs: Sequence[RecordedRound]) -> list[RecordedRound]:
    """Those of a person's rounds from which their clone learns."""
    kept = [each for each in theirs if not each.dropped][:MAX_ROUNDS]
    totals = [*accumulate(each.unpacked_size for each in kept)]
    return kept[: 1 + bisect.bisect(totals, _MOST_BYTES)]


def learn(
    app: App, scene: Scene, owner: str, rounds: Sequence[RecordedRound], progress: Progress
) -> Trained:
    """From exactly these rounds. Nothing is saved."""
    bases = {role: base_file(scene, owner, role) for role in scene.roles}
    trained = train(
        app,
        [path for each in rounds for path in each.files],
        method=chosen_method(app),
        player=owner or None,
        base={role: path for role, path in bases.items() if path.exists()},
        progress=progress,
        also=_rename_players,
    )
    for role, brain in list(trained.brains.items()):
        if owner != EVERYONE and not is_taught_by(brain, owner):
            trained.advice[role] = f"Nobody has corrected {role}."
            del trained.brains[role]
    return trained


def is_taught_by(brain: BrainFile, name: str) -> bool:
    return name.casefold() in map(str.casefold, brain.manifest.teachers)


def refresh(
    app: App,
    scene: Scene,
    owner: str,
    rounds: Sequence[RecordedRound],
    progress: Progress = lambda doing, share: None,
) -> dict[str, str]:
    """Learn a clone again if its rounds have changed. Returns advice for the roles it lacks."""
    if is_deleted(owner):
        return dict.fromkeys(scene.roles, "The clone of whoever played last has been deleted.")
    theirs = rounds_of(owner, rounds)
    kept = teaching(theirs)
    method = chosen_method(app)
    folder = _folder(scene, owner)
    checksum = zlib.crc32(repr([*map(_state_of, kept)]).encode())
    with suppress(TouchlineError, ValueError):
        last = msgspec.json.decode(read_bytes(folder / _LEARNED_FROM), type=_LearnedFrom)
        if (last.rounds, last.method) == (checksum, method):
            for role in scene.roles.keys() - last.advice.keys():
                read_brain(clone_file(scene, owner, role))  # a lost or damaged one is learned again
            return last.advice

    trained = Trained(advice=dict.fromkeys(scene.roles, "Every round of theirs is dropped."))
    if kept:
        trained = learn(app, scene, owner, kept, progress)
    trained.save(folder)
    if owner != EVERYONE:
        claim_colours(scene.name, owner)
    dropped = {each.path.name for each in theirs if each.dropped or _state_of(each)[2:]}
    for role in trained.advice:
        _forget(clone_file(scene, owner, role), dropped)
        _revert(scene, owner, role)
    with replacing(folder / _LEARNED_FROM) as temporary:
        temporary.write_bytes(msgspec.json.encode(_LearnedFrom(checksum, trained.advice, method)))
    return trained.advice


def _state_of(recorded: RecordedRound) -> tuple[object, ...]:
    """Its name, its size, and any cuts."""
    try:
        return recorded.path.name, recorded.size, *recorded.cuts()
    except InputError as error:
        return recorded.path.name, recorded.size, str(error)


def _folder(scene: Scene, owner: str) -> Path:
    return brains_folder(scene.name) if owner == EVERYONE else clone_folder(scene.name, owner)


def _forget(brain: Path, dropped: Collection[str]) -> None:
    """Only a brain of dropped or cut rounds goes, since restoring them brings it back."""
    try:
        logs = read_brain(brain).manifest.logs
    except InputError:
        return
    if any(log in dropped for log in logs):
        remove(brain)


def _revert(scene: Scene, owner: str, role: str) -> None:
    """An imported clone with nothing more to learn from is as it arrived."""
    with suppress(InputError):
        base = read_brain(base_file(scene, owner, role))
        if is_taught_by(base, owner) and not clone_file(scene, owner, role).exists():
            write_brain(clone_file(scene, owner, role), base)


def _rename_players(log: Log, scene: Scene) -> None:
    header = log.header
    header.seats = as_named_now(scene.name, header.created, header.seats)
    for row in log.turnover_rows():
        for name, entity in row.spawned.items():
            entity.seats[:] = as_named_now(scene.name, header.created, {name: entity.seats})[name]
