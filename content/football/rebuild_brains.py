"""Rebuilds the bundled brains: `python -m touchline.content.football.rebuild_brains`."""

import tempfile
from pathlib import Path

from touchline.systems.app.cli.main import main

# A chase, a side-step and a shot: every outcome is common, and no player stands idle for long.
TEACHERS = {"offence": "direct", "defence": "presser", "keeper": "line"}
GAMES = 30


def rebuild(output: Path = Path(__file__).parent / "brains") -> None:
    seats = [f"--seat={role}=scripted:{style}" for role, style in TEACHERS.items()]
    with tempfile.TemporaryDirectory() as logs:
        _run("simulate", *seats, f"--games={GAMES}", f"--logs={logs}")
        _run("train", logs, "--method=layered", f"--output={output}")


def _run(*arguments: str) -> None:
    try:
        main(arguments)
    except SystemExit as ending:
        if ending.code:
            raise


if __name__ == "__main__":
    rebuild()
