"""Someone else's code that raises, and a part that is not installed."""

import sys
from importlib.metadata import version
from pathlib import Path

import pyglet.lib
import pytest
from packaging.requirements import Requirement

from support.children import command
from support.desktop import PATIENCE
from touchline.engine.formats.log_reader import read_log
from touchline.engine.players.background import BackgroundTrainer
from touchline.engine.runs.run import RunOptions

SCENE = """\
role.mine = { is_a = "keeper", styles.mine.script = "mine" }
scene.mine = { is_a = "football", roles.keeper = "@role.mine" }
"""
SYSTEM = """\
from touchline.engine.schedule import Stage
def build(match):
    {building}
    def tick():
        {ticking}
    return tick
def register(app):
    app.add_system(Stage.RULES, build)
    app.scripts["mine"] = lambda random: lambda view: {wishing}
"""
SOUND = {"building": "pass", "ticking": "pass", "wishing": "(0, 0)"}
ON_TICK_90 = SYSTEM.format(**SOUND | {"ticking": "1 / (match.tick - 90)"})


@pytest.fixture
def game(tmp_path):
    def write(plugin):
        (folder := tmp_path / "my game").mkdir()
        (folder / "mine.toml").write_text(SCENE)
        (folder / "plugin.py").write_text(plugin)
        (folder / "rules.py").write_text("def judge():\n    return {}['winner']\n")
        return folder

    return write


@pytest.mark.parametrize(
    ("plugin", "words"),
    [
        ("\nimport nothing_of_the_kind", "plugin.py, line 2: the plugin raised ModuleNotFound"),
        ("\n\ndef register(app)\n", "plugin.py, line 3: expected ':'"),
        ("", "plugin.py: it has no register(app)"),
        ("def register(): pass", "plugin.py: it has no register(app)"),
        ("def register(app):\n    app.add_system()", "plugin.py, line 2: the plugin raised Type"),
        ("from . import rules\nrules.judge()", "rules.py, line 2: the plugin raised KeyError"),
        (SYSTEM.format(**SOUND | {"building": "match.get('nobody', int)"}), "plugin.py, line 3"),
        (SYSTEM.format(**SOUND | {"wishing": "view[99]"}), "line 9: the plugin raised IndexError"),
        (SYSTEM.format(**SOUND | {"wishing": "None"}), "the script 'mine' wished for None"),
        ("def register(app): app.scripts['mine'] = lambda random: None", "gave no function"),
        ("def register(app):\n    app.add_components(int)", "line 2: the plugin raised TypeError"),
    ],
    ids=range(11),
)
def test_a_plugin_that_raises_is_named_with_its_line(cli, game, plugin, words):
    ran = cli("simulate", game(plugin), "--seat=keeper=scripted:mine")
    assert (ran.status, words in ran.err, "Traceback" in ran.err) == (2, True, False), ran.err


def test_a_component_whose_annotation_names_nothing_is_named(cli, game):
    folder = game(
        "import dataclasses\n"
        "Boots = dataclasses.dataclass(type('Boots', (), {'__annotations__': {'size': 'Size'}}))\n"
        "def register(app): app.add_components(Boots)"
    )
    (folder / "mine.toml").write_text(
        'scene.mine = { is_a = "football", entities.keeper.components.Boots.size = 9 }'
    )
    ran = cli("simulate", folder)
    assert (ran.status, "plugin.py: in the annotations of Boots" in ran.err) == (2, True), ran.err


def test_a_plugin_that_raises_in_a_tick_loses_none_of_the_log(cli, game, tmp_path, monkeypatch):
    ran = cli("simulate", folder := game(ON_TICK_90), "--logs", tmp_path / "logs")
    assert ran.status == 2
    assert "plugin.py, line 5: the plugin raised ZeroDivisionError" in ran.err
    log = read_log(next((tmp_path / "logs").iterdir()))
    assert (len(log.rows), log.outcome) == (90, "abandoned")
    monkeypatch.setenv("TOUCHLINE_TRACEBACK", "1")
    assert "1 / (match.tick - 90)" in cli("simulate", folder).err


def test_a_plugin_that_raises_in_another_job_is_named(cli, game):
    ran = cli("simulate", game(ON_TICK_90), "--jobs=2")
    assert (ran.status, "plugin.py, line 5" in ran.err) == (2, True)


def test_a_plugin_that_raises_while_clones_learn_is_named(game, tmp_path):
    trainer = BackgroundTrainer(RunOptions(str(game("1 / 0"))), [tmp_path])
    trainer.refresh()
    while trainer.busy:
        trainer.poll(PATIENCE)
    assert "plugin.py, line 1" in trainer.error


def test_an_installed_plugin_that_raises_is_named(cli, tmp_path, monkeypatch):
    (about := tmp_path / "theirs-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: theirs\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[touchline.plugins]\ntheirs = theirs:register\n")
    (tmp_path / "theirs.py").write_text("def register(app):\n    raise OSError('no licence')\n")
    monkeypatch.syspath_prepend(tmp_path)
    ran = cli("simulate")
    assert (ran.status, "theirs.py, line 2: the plugin raised OSError" in ran.err) == (2, True)


def lose_opengl():
    load = pyglet.lib.load_library
    pyglet.lib.load_library = lambda *names, **options: load("not_installed")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere OpenGL comes with the system")
def test_a_missing_system_library_gets_the_command_that_installs_it(tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    ran = command("watch", "--screenshot", tmp_path / "a.png", before=[lose_opengl]).finish()
    assert (ran.status, "`apt install libgl1 libegl1" in ran.err) == (1, True), ran.err


@pytest.mark.parametrize(
    ("words", "module"),
    [
        ("watch --video film.mp4", "imageio_ffmpeg"),
        ("tune hopper -o gains.toml", "cma"),
        ("simulate --cluster tcp://127.0.0.1:1", "distributed"),  # it is refused before connecting
    ],
)
def test_a_missing_extra_gets_the_command_that_installs_it(
    cli, words, module, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, module, None)
    ran = cli(*words.split())
    python = Path(sys.executable).as_posix()
    assert (ran.status, python in ran.err, " install " in ran.err) == (2, True, True)
    wanted = Requirement(ran.err.split('"')[-2])
    assert (wanted.name.replace("-", "_"), version(module) in wanted.specifier) == (module, True)
