"""A series of matches with every file that it needs, for a worker that shares no disk."""

import functools
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import msgspec

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.brain_file import BRAIN_SUFFIX, role_stem
from touchline.engine.formats.files import read_bytes
from touchline.engine.formats.paths import exists
from touchline.engine.games import PLUGIN_FILE, game_files, load_app, load_game
from touchline.engine.runs.run import Run, RunOptions
from touchline.engine.scenes.blueprints import compile_scene
from touchline.engine.scenes.library import Library
from touchline.engine.scenes.tables import Location, placed
from touchline.engine.schedule import SIMULATION_VERSION
from touchline.engine.seats import Lineup
from touchline.engine.support.plugin_errors import blaming_plugins


class _Payload(msgspec.Struct):
    release: str
    scene: dict[str, Any]  # resolved, so that whatever files its parameters name are already read
    seed: int
    seats: dict[str, str]  # for roles that no brain file plays
    files: dict[str, bytes]  # under game/, brains/ and bundled/


@dataclass(frozen=True, slots=True)
class Origin:
    """Where the sender has the game. It is no part of a payload: moving it changes no result."""

    game: Path
    folder: Path  # the game itself, or the one that holds its file
    at_hand: bool  # the worker is on that machine, so it uses the game where it lies

    @classmethod
    def of(cls, run: Run, *, at_hand: bool) -> Self | None:
        games = run.app.loaded_games
        return cls(games[-1].absolute(), _folder_of(games[-1]), at_hand) if games else None


@dataclass(frozen=True, slots=True)
class Unpacked:
    run: Run
    lineup: Lineup
    folder: tempfile.TemporaryDirectory[str]  # removed when this is dropped


def pack(run: Run, lineup: Lineup) -> bytes:
    """The same series always gives the same bytes, so they also identify it."""
    options, scene = run.options, run.scene
    files: dict[str, Path] = {}
    for game in run.app.loaded_games:
        files |= {f"game/{name}": path for name, path in _carried(game, run.app.library).items()}
    if scene.bundled_brains:
        files |= {
            f"bundled/{p.name}": p for p in sorted(scene.bundled_brains.glob(f"*{BRAIN_SUFFIX}"))
        }
    seats = dict(options.seats)
    for role, seated in lineup.items():
        if seated and (brain := seated[0].brain):
            seats.pop(role, None)
            files[f"brains/{role_stem(role)}{BRAIN_SUFFIX}"] = brain.path
    contents = {name: read_bytes(path) for name, path in files.items()}
    return msgspec.msgpack.encode(
        _Payload(_release(), scene.resolved, options.seed, seats, contents)
    )


@functools.lru_cache(maxsize=2)
def unpack(packed: bytes, origin: Origin | None = None) -> Unpacked:
    """Done once by each worker, however many tasks of the series it is given."""
    payload = msgspec.msgpack.decode(packed, type=_Payload)
    if payload.release != _release():
        raise TouchlineError(
            f"A worker has Touchline {_release()}, but this is {payload.release}; "
            "install the same release on every machine"
        )
    folder = tempfile.TemporaryDirectory(prefix="touchline-", ignore_cleanup_errors=True)
    root = Path(folder.name)
    for name, content in payload.files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    with blaming_the_original(root, origin):
        app = load_app()
        if (root / "game").exists():
            load_game(app, origin.game if origin and origin.at_hand else root / "game")
    scene = compile_scene(app, placed(payload.scene, Location("the scene sent to a worker")))
    scene.bundled_brains = root / "bundled"
    brains = root / "brains" if (root / "brains").exists() else None
    run = Run(RunOptions(scene.name, payload.seed, None, brains, payload.seats), app, scene)
    return Unpacked(run, run.lineup(), folder)


@contextmanager
def blaming_the_original(root: Path, origin: Origin | None) -> Iterator[None]:
    """An error in the copy of a game under `root` names the files that its author can open."""
    try:
        with blaming_plugins():
            yield
    except TouchlineError as error:
        copy = str(root / "game")
        if origin is None or copy not in str(error):
            raise
        raise type(error)(
            f"{str(error).replace(copy, str(origin.folder))}. This was on a cluster's worker, "
            "which has only the game's TOML, Python and clips"
        ) from error


def _carried(game: Path, library: Library) -> dict[str, Path]:
    """By their names within the game's folder."""
    folder, files = _folder_of(game), game_files(game)
    more = [*_packages_in(folder)] if PLUGIN_FILE in files else []
    for clip in library.names("clip"):
        frame = library.frame("clip", clip, Location(clip))
        if isinstance(file := frame.get("file"), str):
            more.append(Path(frame.place_of("file").file).parent / file)
    inside = {path.relative_to(folder): path for path in more if path.is_relative_to(folder)}
    return files | {
        name.as_posix(): path
        for name, path in inside.items()
        if ".." not in name.parts and exists(path)
    }


def _packages_in(folder: Path) -> Iterator[Path]:
    """The modules of each."""
    for marker in sorted(folder.glob("*/__init__.py")):
        yield from sorted(marker.parent.rglob("*.py"))


def _folder_of(game: Path) -> Path:
    return game if game.is_dir() else game.parent


def _release() -> str:
    return f"{version('touchline')} (simulation {SIMULATION_VERSION})"
