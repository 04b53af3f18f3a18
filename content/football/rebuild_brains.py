"""Rebuilds the bundled brains: `python -m touchline.content.football.rebuild_brains [SCENE]`."""

import sys
import tempfile
from pathlib import Path

from touchline.engine.games import load_app, open_scene
from touchline.systems.app.cli.main import main

# A chase, a side-step and a shot: every outcome is common, and no player stands idle for long.
TEACHERS = {"offence": "direct", "defence": "presser", "keeper": "line"}
LESSONS = {"football": (30, "layered"), "football_arcade": (100, "network")}  # games, and a method


def rebuild(output: Path | None = None, scene: str = "football") -> None:
    output, (games, method) = output or open_scene(load_app(), scene).bundled_brains, LESSONS[scene]
    seats = [f"--seat={role}=scripted:{style}" for role, style in TEACHERS.items()]
    with tempfile.TemporaryDirectory() as logs:
        _run("simulate", scene, *seats, f"--games={games}", f"--logs={logs}")
        _run("train", logs, f"--method={method}", f"--output={output}")


def _run(*arguments: str) -> None:
    try:
        main(arguments)
    except SystemExit as ending:
        if ending.code:
            raise


if __name__ == "__main__":
    rebuild(scene=sys.argv[1] if sys.argv[1:] else "football")
