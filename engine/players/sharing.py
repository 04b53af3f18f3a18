"""Exporting a clone as one file, and importing a friend's."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from platformdirs import user_downloads_path

from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.brain_file import BrainFile, role_file, write_brain
from touchline.engine.formats.clone_file import CLONE_SUFFIX, CloneLabel, read_clone, write_clone
from touchline.engine.formats.files import safe_stem, unwritable
from touchline.engine.games import open_scene
from touchline.engine.match import Match
from touchline.engine.players import roster
from touchline.engine.players.archive import list_rounds
from touchline.engine.players.background import BackgroundJob, Connection
from touchline.engine.players.cards import cards_of, measure_cards
from touchline.engine.players.clones import BASE_SUFFIX, owners_in
from touchline.engine.players.home import brains_folder, clone_folder, free_name, home, logs_folder
from touchline.engine.players.names import plain_name
from touchline.engine.players.profile import Profile, write_profile
from touchline.engine.plugins import App
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.training import Progress
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import TICK_RATE
from touchline.engine.seats import make_lineup
from touchline.engine.support.wording import printable

_NAMELESS = "A friend"
_LONGEST_ERROR = 600  # characters


class ImportedClone(NamedTuple):
    scene: str
    name: str
    news: str  # a sentence for the user


class CloneExport(NamedTuple):
    scene: str
    name: str


def export_path(scene: Scene, name: str) -> Path:
    """Where a person will find it, unless all of their files are to stay in one folder."""
    folder = home() / "exports" if os.environ.get("TOUCHLINE_HOME") else user_downloads_path()
    stem = f"{safe_stem('-'.join(name.casefold().split()))}-{safe_stem(scene.name)}"
    return free_name(folder / f"{stem}{CLONE_SUFFIX}")


def export_clone_file(
    app: App, scene: Scene, name: str, path: Path, progress: Progress, logs: Sequence[Path] = ()
) -> None:
    """Its card is measured first, since the rounds that it takes do not go with it."""
    entry = roster.entry_named(scene, name)
    rounds = list_rounds([logs_folder(scene.name), *logs], scene.name)
    for doing, share in measure_cards(app, scene, rounds, entry):
        progress(doing, share)
    card = next(each for each in cards_of(scene) if each.entry.key == entry.key)
    profile = Profile(card.colours, likeness=card.likeness, seconds=card.seconds)
    label = CloneLabel(
        name=entry.name,
        scene=scene.name,
        roles=[*entry.brains],
        profile=msgspec.to_builtins(profile),
    )
    write_clone(path, label, entry.brains)


def check_clone_file(app: App, path: Path) -> str:
    scene, name, brains, _ = _examined(app, path)
    return f"a sound clone of {name} for {scene.name}, playing {', '.join(brains)}"


def import_clone_file(app: App, path: Path, logs: Sequence[Path] = ()) -> ImportedClone:
    """It never replaces a clone, or takes the name of anyone who has rounds here or in `logs`."""
    scene, wanted, brains, profile = _examined(app, path)
    for entry in roster.roster_of(scene):
        if entry.checksum == roster.clone_checksum(brains):
            return ImportedClone(scene.name, entry.name, f"That clone is here, as {entry.name}.")
    players = owners_in(list_rounds([logs_folder(scene.name), *logs], scene.name))
    name = roster.free_persons_name(scene.name, wanted, players)
    folder = brains_folder(scene.name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as hidden:
            whole = Path(hidden, "clone")
            for role, brain in brains.items():
                own = roster.taught_by(brain, [name, *_other_teachers(brain, wanted)])
                write_brain(role_file(whole, role), own)
                write_brain(role_file(whole, role, BASE_SUFFIX), own)
            write_profile(whole, msgspec.structs.replace(profile, imported=True))
            roster.move_folder(whole, clone_folder(scene.name, name))
    except OSError as error:
        raise unwritable(folder, error) from error
    news = f"Clone of {wanted} has joined the roster of {scene.title or scene.name}"
    return ImportedClone(scene.name, name, f"{news}{f', as {name}' * (name != wanted)}.")


class BackgroundSharing(BackgroundJob):
    """A stranger's file can neither stall the window nor bring it down."""

    stopped_early = "That stopped early. Run `touchline roster import` or `export` to see why."

    def __init__(self) -> None:
        super().__init__()
        self.news: list[str] = []  # a sentence for each task
        self.refusals: list[str] = []  # those of them that failed
        self.arrived: ImportedClone | None = None

    def start(self, options: RunOptions, tasks: Sequence[Path | CloneExport]) -> None:
        """A path is a file to import."""
        self.news, self.refusals, self.arrived = [], [], None
        self._start(partial(_share, options, tasks), urgent=True)


def _share(options: RunOptions, tasks: Sequence[Path | CloneExport], outbox: Connection) -> None:
    app, logs = options.prepare().app, [options.logs] if options.logs else []
    news: list[str] = []
    refusals: list[str] = []

    def report(doing: str, share: float) -> None:
        outbox.send({"doing": doing, "share": share})

    for number, task in enumerate(tasks):
        try:
            if isinstance(task, CloneExport):
                scene = open_scene(app, task.scene)
                path = export_path(scene, task.name)
                export_clone_file(app, scene, task.name, path, report, logs)
                news.append(f"Clone of {task.name} is ready to send: {path}")
            else:
                report("Importing", number / len(tasks))
                outbox.send({"arrived": (arrived := import_clone_file(app, task, logs))})
                news.append(arrived.news)
        except TouchlineError as error:
            refusals.append(_with_a_short_name(str(error), task))
            news.append(refusals[-1])
        outbox.send({"news": news, "refusals": refusals})


def _with_a_short_name(problem: str, task: Path | CloneExport) -> str:
    """So that the window has room for the reason."""
    if isinstance(task, CloneExport):
        return problem
    name = printable(task.name if len(task.name) < 40 else f"{task.name[:20]}…{task.name[-12:]}")
    return problem.replace(printable(str(task)), name)


def _examined(app: App, path: Path) -> tuple[Scene, str, dict[str, BrainFile], Profile]:
    """Errors may quote the file, so they are cut to one line that cannot steer a terminal."""
    try:
        label, brains = read_clone(path)
        scene = _scene_of(app, path, label)
        _try_out(app, scene, path, brains)
        try:
            profile = msgspec.convert(label.profile, Profile)
        except msgspec.ValidationError as error:
            raise InputError(f"{path}: its profile is damaged ({error}); export it again") from None
    except InputError as error:
        text = printable(str(error))
        half = _LONGEST_ERROR // 2
        raise InputError(
            text if len(text) < 2 * half else f"{text[:half]}…{text[-half:]}"
        ) from None
    name = plain_name(label.name)
    ordered = {role: brains[role] for role in scene.roles if role in brains}
    return scene, name if roster.is_a_persons_name(name) else _NAMELESS, ordered, profile


def _scene_of(app: App, path: Path, label: CloneLabel) -> Scene:
    if label.scene not in app.library.names("scene"):  # `open_scene` would take it for a path
        raise InputError(
            f"{path}: this clone plays '{label.scene}', which is not installed; "
            "open that game first, or give its folder with --game"
        )
    return open_scene(app, label.scene)


def _try_out(app: App, scene: Scene, path: Path, brains: Mapping[str, BrainFile]) -> None:
    """So that a brain which cannot play is refused now, and not in the middle of a match."""
    lineup = make_lineup(app, scene)
    for role, brain in brains.items():
        if role not in scene.roles or brain.manifest.kind not in app.brains:
            raise InputError(
                f"{path}: '{scene.name}' has no seat for a {brain.manifest.kind} brain as "
                f"'{role}'; upgrade Touchline, or install the plugin that made it"
            )
        lineup[role] = [app.brains[brain.manifest.kind](app, scene, role, brain)]
    with Match(app, scene, lineup) as match:
        for _ in range(TICK_RATE // 2):
            match.step()


def _other_teachers(brain: BrainFile, owner: str) -> list[str]:
    """A corrected copy of someone else's brain still says whose it was."""
    teachers = brain.manifest.teachers
    others = {plain_name(each) for each in teachers[:100] if len(teachers) > 1}
    return sorted(each for each in others if each and each.casefold() != owner.casefold())
