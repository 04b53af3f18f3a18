"""The manual's two games, from play to a clone that plays beside you. The player is a script."""

import functools
import re
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.desktop import ROOT
from support.runtimes import DRIVERS, Script, program, run, run_chromium
from support.shooter import persons_rows
from touchline.engine import clone

pytestmark = pytest.mark.slow


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Quiet, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def play_godot(folder):
    shutil.copy(DRIVERS / "play_coins.gd", folder)
    godot = program("godot3-server"), "--path", folder, "--fixed-fps", 60
    return run(folder, *godot, "-s", "play_coins.gd")


def play_web(folder):
    shutil.copy(DRIVERS / "play_coins.html", folder)
    with served(folder) as address:
        page = run_chromium(folder, f"{address}/play_coins.html", seconds=121)
    (folder / "recordings").mkdir(exist_ok=True)
    (folder / "recordings/coins.csv").write_text(re.search(r'id="saved">([^<]*)', page)[1])
    return page


@pytest.mark.parametrize(
    ("example", "suffix", "play"), [("godot", "gd", play_godot), ("web", "js", play_web)]
)
def test_you_play_and_then_your_clone_plays_beside_you(cli, tmp_path, example, suffix, play):
    def scores():
        line = re.search(r"SCORES You[^<\n]*", play(folder))[0]
        return {name: int(coins) for name, coins in re.findall(r"(\w+): (\d+)", line)}

    generated = shutil.ignore_patterns("coins.csv", "clone.*")
    folder = shutil.copytree(ROOT / "docs/examples" / example, tmp_path / example, ignore=generated)
    assert cli("clone", "recorder", "-o", folder / f"recorder.{suffix}").status == 0
    assert scores().keys() == {"You"}
    brain = tmp_path / "me.brain"
    assert (
        cli("clone", "learn", folder / "recordings", "--actions=across,down", "-o", brain).status
        == 0
    )
    assert cli("clone", "export", brain, "-o", folder / f"clone.{suffix}").status == 0
    both = scores()
    assert both["You"] > 40
    assert both["Clone"] > 0.6 * both["You"]


def test_a_browser_gives_the_same_odds_and_play_as_node(shared_data, tmp_path):
    rows = persons_rows(shared_data / "people/tables/p01.csv.gz", 1000)
    calls = [[name, state] for state, _ in rows for name in ("odds", "act")]
    script = Script("js", clone.load(ROOT / "content/duel/brains/prior.brain"), tmp_path)
    in_node = script.call([["new", 3], *calls])
    shutil.copy(script.file, tmp_path / "mine.js")
    (tmp_path / "same.html").write_text("""<script type="module">
        import { Player } from "./mine.js";
        const read = async (name) => (await fetch(name)).json(), player = new Player(3);
        const calls = (await read("calls.json")).slice(1);
        const answers = (await read("answers.json")).slice(1);
        const text = (it) => JSON.stringify(it, (_, v) => v?.toFixed?.(7) ?? v);
        const same = calls.filter(([how, on], n) => text(player[how](on)) === text(answers[n]));
        document.body.textContent = `${same.length} agree`;
    </script>""")
    with served(tmp_path) as address:
        assert f"{len(in_node) - 1} agree" in run_chromium(tmp_path, f"{address}/same.html", 5)
