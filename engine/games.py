"""Finding games. The built-in ones come through entry points, as anyone else's do."""

import importlib
import importlib.util
import inspect
import sys
import zlib
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import entry_points
from pathlib import Path

from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.paths import exists, files_in
from touchline.engine.plugins import App
from touchline.engine.scenes.resolve import resolve_scene
from touchline.engine.scenes.scene import Scene
from touchline.engine.support.plugin_errors import GAME_MODULE, blame, blaming_plugins

PLUGIN_FILE = "plugin.py"


def load_app() -> App:
    """An app with every installed plugin and game."""
    app = App()
    for plugin in sorted(entry_points(group="touchline.plugins"), key=lambda entry: entry.name):
        plugin.load()(app)
    for game in sorted(entry_points(group="touchline.games"), key=lambda entry: entry.name):
        folder = Path(game.load().__file__).parent
        if (folder / PLUGIN_FILE).exists():
            importlib.import_module(f"{game.module}.plugin").register(app)
        app.library.add_files(_content_files(folder))
    return app


def load_game(app: App, path: Path) -> list[tuple[str, str]]:
    """Add a game's folder, or one content file. Returns the (section, name) pairs defined there.

    A file that has a `plugin.py` beside it is part of a game, and brings its folder with it.
    """
    if plugin := _plugin_of(path):
        _run_plugin(app, plugin)
    defined = app.library.add_files(_content_of(path))
    app.loaded_games.append(path)
    return [key for key, file in defined.items() if path.is_dir() or file == path]


def game_files(path: Path) -> dict[str, Path]:
    """What `load_game` reads, by name: the content, and the modules beside a plugin."""
    plugin = _plugin_of(path)
    modules = sorted(plugin.parent.glob("*.py")) if plugin else []
    return {f"{file.stem}.toml": file for file in _content_of(path)} | {m.name: m for m in modules}


def open_scene(
    app: App,
    scene: str = "football",
    settings: Mapping[str, object] | None = None,
    *,
    body: str | None = None,
    seconds: float | None = None,
) -> Scene:
    """Resolve a scene, given its name or the path of its file or folder.

    `settings` are its parameters, `body` replaces every actor's, and `seconds` caps its length.
    """
    names = app.library.names("scene")
    if scene not in names:
        path = Path(scene)
        if not exists(path):
            raise InputError(f"{scene}: there is no such scene or file; {suggest(scene, names)}")
        scene = _only_scene(path, load_game(app, path))
    return resolve_scene(app, scene, settings or {}, body, seconds)


def _only_scene(path: Path, defined: Iterable[tuple[str, str]]) -> str:
    scenes = [name for section, name in defined if section == "scene"]
    if len(scenes) == 1:
        return scenes[0]
    if (namesake := path.resolve().stem) in scenes:
        return namesake
    if not scenes:
        raise InputError(f"{path}: there is no scene here; add a [scene.NAME] table")
    raise InputError(
        f"{path}: there are several scenes here ({', '.join(scenes)}); "
        "give the path of a file that holds one, or that is named after one"
    )


def _plugin_of(path: Path) -> Path | None:
    plugin = (path if path.is_dir() else path.parent) / PLUGIN_FILE
    return plugin if plugin.exists() else None


def _content_of(path: Path) -> list[Path]:
    if path.is_dir():
        return _content_files(path)
    return _content_files(path.parent) if _plugin_of(path) else [path]


def _content_files(folder: Path) -> list[Path]:
    return [path for path in files_in(folder, ".toml") if path.name != "pyproject.toml"]


def _run_plugin(app: App, file: Path) -> None:
    # Loaded as a package, so that `from . import rules` finds the files beside it.
    name = f"{GAME_MODULE}{zlib.crc32(bytes(file.resolve())):08x}"
    spec = importlib.util.spec_from_file_location(
        name, file, submodule_search_locations=[str(file.parent)]
    )
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with blaming_plugins():
        try:
            spec.loader.exec_module(module)
        except SyntaxError as error:
            raise blame(file, error) from error
        except OSError as error:
            if error.filename != spec.origin:
                raise
            raise InputError(f"{file}: cannot be read ({error.strerror}); check it") from error
        register = getattr(module, "register", None)
        if not callable(register) or not _takes_one_argument(register):
            raise InputError(f"{file}: it has no register(app); define that function")
        app.register_game(file.resolve(), register)


def _takes_one_argument(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    return True
