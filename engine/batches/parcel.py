"""A series of matches with every file that it needs, for a worker that shares no disk."""

import functools
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from touchline.engine.errors import TouchlineError
from touchline.engine.formats.brain_file import BRAIN_SUFFIX
from touchline.engine.formats.files import read_bytes
from touchline.engine.frames.blueprints import compile_scene
from touchline.engine.frames.tables import Place, placed
from touchline.engine.games import game_files, load_app, load_game
from touchline.engine.schedule import SIMULATION_VERSION
from touchline.engine.seats import Lineup
from touchline.engine.setup import Recipe, Setup


class _Parcel(msgspec.Struct):
    release: str
    scene: dict[str, Any]  # resolved, so that whatever files its parameters name are already read
    seed: int
    seats: dict[str, str]  # for roles that no brain file plays
    files: dict[str, bytes]  # under game/, brains/ and bundled/


@dataclass(frozen=True, slots=True)
class Unpacked:
    setup: Setup
    lineup: Lineup
    folder: tempfile.TemporaryDirectory[str]  # removed when this is dropped


def pack(setup: Setup) -> bytes:
    """The same series always gives the same bytes, so they also identify it."""
    recipe, scene = setup.recipe, setup.scene
    files: dict[str, Path] = {}
    for game in setup.app.loaded_games:
        files |= {f"game/{name}": path for name, path in game_files(game).items()}
    if scene.bundled_brains:
        files |= {
            f"bundled/{p.name}": p for p in sorted(scene.bundled_brains.glob(f"*{BRAIN_SUFFIX}"))
        }
    seats = dict(recipe.seats)
    for role, sitting in setup.lineup().items():
        if sitting and (brain := sitting[0].brain):
            seats.pop(role, None)
            files[f"brains/{role}{BRAIN_SUFFIX}"] = brain.path
    contents = {name: read_bytes(path) for name, path in files.items()}
    return msgspec.msgpack.encode(_Parcel(_release(), scene.resolved, recipe.seed, seats, contents))


@functools.lru_cache(maxsize=2)
def unpack(packed: bytes) -> Unpacked:
    """Done once by each worker, however many tasks of the series it is given."""
    parcel = msgspec.msgpack.decode(packed, type=_Parcel)
    if parcel.release != _release():
        raise TouchlineError(
            f"A worker has Touchline {_release()}, but this is {parcel.release}; "
            "install the same release on every machine"
        )
    folder = tempfile.TemporaryDirectory(prefix="touchline-")
    root = Path(folder.name)
    for name, content in parcel.files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    app = load_app()
    if (root / "game").exists():
        load_game(app, root / "game")
    scene = compile_scene(app, placed(parcel.scene, Place("the scene sent to a worker")))
    scene.bundled_brains = root / "bundled"
    brains = root / "brains" if (root / "brains").exists() else None
    setup = Setup(Recipe(scene.name, parcel.seed, None, brains, parcel.seats), app, scene)
    return Unpacked(setup, setup.lineup(), folder)


def _release() -> str:
    return f"{version('touchline')} (simulation {SIMULATION_VERSION})"
