"""Validating a file by putting it to its real use."""

from collections.abc import Callable
from pathlib import Path

from touchline.engine.clone import brain as clone
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BRAIN_SUFFIX, read_brain
from touchline.engine.formats.bvh import BVH_SUFFIX, read_bvh
from touchline.engine.formats.control_log import LOG_SUFFIX
from touchline.engine.formats.grid_map import MAP_SUFFIX, read_grid_map
from touchline.engine.formats.log_reader import log_files, read_log
from touchline.engine.formats.paths import exists, files_in
from touchline.engine.games import load_game, open_scene
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.scenes.blueprints import check_object
from touchline.engine.scenes.resolve import resolve_entities
from touchline.engine.scenes.tables import Location, Table, placed
from touchline.engine.scenes.validation import build
from touchline.engine.schedule import TICK_RATE, Stage
from touchline.engine.seats import brain_seat, make_lineup, make_seat
from touchline.engine.support.wording import counted

Warn = Callable[[str], None]


def checkable(path: Path) -> list[Path]:
    """A file, or what a folder holds. A folder of content is one game, and is checked whole."""
    if not (exists(path) and path.is_dir()):
        return [path]
    game = [path] if files_in(path, ".toml") else []
    others = files_in(path, (BRAIN_SUFFIX, BVH_SUFFIX, MAP_SUFFIX), below=True)
    return [*game, *log_files([path]), *others] or [path]


def check_path(new_app: Callable[[], App], path: Path, warn: Warn) -> str:
    """A few words on a sound file; an `InputError` for any other."""
    checks: dict[str, Callable[[], str]] = {
        ".toml": lambda: _check_content(new_app(), path),
        LOG_SUFFIX: lambda: _check_log(new_app(), path, warn),
        BRAIN_SUFFIX: lambda: _check_brain(new_app(), path),
        BVH_SUFFIX: lambda: _check_motion(path, warn),
        MAP_SUFFIX: lambda: _check_floor_plan(path, warn),
    }
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if check := checks.get(".toml" if files_in(path, ".toml") else suffix):
        return check()
    if not exists(path):
        raise InputError(f"{path}: there is no such file; check the path")
    raise InputError(f"{path}: nothing to check; give {', '.join(checks)} files")


def _check_log(app: App, path: Path, warn: Warn) -> str:
    log = read_log(path)
    scene = recorded_scene(app, log)
    for warning in log.warnings:
        warn(warning)
    seconds = len(log.rows) / TICK_RATE
    return f"a sound log of {scene.name}, {seconds:.1f} s, {log.outcome or 'unfinished'}"


def _check_motion(path: Path, warn: Warn) -> str:
    motion = read_bvh(path)
    for warning in motion.warnings:
        warn(warning)
    joints, frames = len(motion.take.skeleton), len(motion.take)
    return f"sound motion, {counted(joints, 'joint')}, {counted(frames, 'frame')}"


def _check_floor_plan(path: Path, warn: Warn) -> str:
    grid = read_grid_map(path)
    for warning in grid.warnings:
        warn(warning)
    return f"a sound floor plan of {grid.width} by {grid.height} cells"


def _check_brain(app: App, path: Path) -> str:
    brain = read_brain(path)
    manifest = brain.manifest
    if manifest.kind == clone.KIND and not manifest.scene:
        clone.Clone.of(brain)
        return f"a sound brain of play tables, for {','.join(manifest.actions)} ({manifest.label})"
    summary = f"{manifest.role} brain for {manifest.scene} ({manifest.label})"
    if manifest.scene in app.library.names("scene"):
        scene = open_scene(app, manifest.scene)
        if manifest.role in scene.roles:
            brain_seat(app, scene, manifest.role, path)
            return f"a sound {summary}"
    return f"a readable {summary}; give --game to try it in its scene"


def _check_content(app: App, path: Path) -> str:
    defined = load_game(app, path)
    library = app.library
    # An object may use the parameters of any scene that it appears in.
    parameters = library.scene_parameters()
    for section, name in defined:
        frame = library.frame(section, name, Location(str(path)))
        if section == "scene":
            _check_scene(app, name, frame.place.file)
        elif section == "object":
            declared = Table(frame.place)
            declared[name] = placed({"is_a": name}, frame.place)
            for entity in resolve_entities(app, declared, parameters).values():
                check_object(app, entity)
        else:
            build(library.schemas[section], library.expand(frame, parameters, frame.place))
    for check in app.checks:
        check(app)
    return f"sound content, {counted(len(defined), 'definition')}"


def _check_scene(app: App, name: str, file: str) -> None:
    scene = open_scene(app, name)
    for role, declared in scene.roles.items():
        for style in declared.styles:
            make_seat(app, scene, role, f"scripted:{style}")
    lineup = make_lineup(app, scene)
    try:
        Match(app, scene, lineup, stages=frozenset(Stage)).close()
    except InputError as error:  # systems know the scene, but not where it was written
        raise InputError(f"{file}: {error}") from error
