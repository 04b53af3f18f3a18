import ctypes.util
import gc
import os
import shutil
import signal
import subprocess
import sys

import pytest

from support.caching import load_each_thing_once
from support.children import Child
from support.desktop import PATIENCE, ROOT, Game, unavailable
from support.owners import settle
from support.playing import SCRIPTED, Ran
from support.virtual_pads import Bus
from touchline.engine.games import load_app, open_scene
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.systems.app.cli.main import main


def pytest_configure():
    """The tests start the program about a hundred times, and its processes inherit these."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling again costs seconds each time
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # spare threads only spin
    load_each_thing_once()


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks every module


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own logs, brains or pad mappings."""
    monkeypatch.setenv("TOUCHLINE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SDL_GAMECONTROLLERCONFIG", raising=False)
    monkeypatch.delenv("SDL_GAMECONTROLLERCONFIG_FILE", raising=False)
    return tmp_path / "home"


@pytest.fixture
def app():
    return load_app()


@pytest.fixture
def football(app):
    return open_scene(app, "football")


@pytest.fixture(scope="session")
def scripted_logs(tmp_path_factory):
    """A folder of ten scripted games. Copy a file before changing it."""
    folder = tmp_path_factory.mktemp("logs")
    list(simulate(RunOptions(seats=SCRIPTED, logs=folder).prepare(), games=10))
    return folder


@pytest.fixture(scope="session")
def settled_home(tmp_path_factory):
    settle(folder := tmp_path_factory.mktemp("settled"))
    return folder


@pytest.fixture
def ada_and_bo(settled_home, home):
    """The test's home has their rounds, clones and cards. Returns a run of football."""
    shutil.copytree(settled_home, home)
    return RunOptions().prepare()


@pytest.fixture
def one_log(scripted_logs, tmp_path):
    """A test's own copy of a scripted game."""
    shutil.copy(next(scripted_logs.glob("*seed0.jsonl")), tmp_path / "game.jsonl")
    return tmp_path / "game.jsonl"


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Ran(ending.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data in ../shared/data is not here")
    return folder


@pytest.fixture
def bus(tmp_path):
    return Bus(tmp_path / "input")


@pytest.fixture(scope="session")
def opengl():
    """For tests that draw without a display."""
    probe = "from touchline.systems.app.devices.display import *\nwith open_hidden_window(): pass"
    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    command = [sys.executable, "-c", probe]
    if subprocess.run(command, env=env, capture_output=True, timeout=PATIENCE).returncode:
        unavailable("drawing needs OpenGL 3.3 (on Debian, libgl1 libegl1 libgl1-mesa-dri)")


@pytest.fixture(scope="session")
def display(opengl):
    """A value for DISPLAY. Windows and macOS ignore it, and open windows on the desktop."""
    if sys.platform != "linux":
        yield ""
        return
    if not (shutil.which("Xvfb") and shutil.which("xdotool") and ctypes.util.find_library("GL")):
        unavailable("window tests need Xvfb, xdotool and libGL")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        name = f":{int(server.stdout.readline())}"
        # At first the focus follows the pointer, and taking it would then pause the first game.
        focus = "xdotool", "search", "--maxdepth", "0", "--name", "", "windowfocus"
        subprocess.run(focus, env=os.environ | {"DISPLAY": name}, check=True)
        yield name
        server.terminate()


@pytest.fixture
def launch(display):
    """Start the program in a real window."""
    if sys.platform != "linux":
        pytest.skip("keys and clicks are sent through X11")
    games = []

    def start(*arguments, pads=None):
        games.append(Game(display, arguments, pads.folder if pads else None))
        return games[-1]

    yield start
    for game in games:
        game.process.kill()
        game.process.wait()


@pytest.fixture
def visit(display, monkeypatch):
    """Call a function, which makes a `Visitor`, in a process of its own."""
    monkeypatch.setenv("DISPLAY", display)

    def in_a_child(work, *arguments):
        ran = Child(work, *arguments).finish()
        assert ran.status == 0, ran.err

    return in_a_child
