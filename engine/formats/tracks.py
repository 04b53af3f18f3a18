"""Tracks as a table: a row for each tracked entity at each tick."""

import csv
from collections.abc import Iterable
from pathlib import Path

from touchline.engine.formats.control_log import Log
from touchline.engine.formats.files import replacing
from touchline.engine.schedule import TICK_RATE

COLUMNS = ("game", "time", "actor", "x", "y", "z", "vx", "vy", "motion", "source")


def write_tracks(path: Path, logs: Iterable[Log]) -> int:
    """Returns the number of games written. `game` is a log's file name, made unique."""
    games: set[str] = set()
    with replacing(path) as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for log in logs:
            game = as_text(log.path.stem)
            while game in games:
                game = f"{game}-{len(games)}"
            games.add(game)
            motions: dict[str, str] = {}
            for row in log.rows:
                motions.update(row.started)
                time = round(row.tick / TICK_RATE, 6)
                for name, (x, y, z, _, vx, vy) in row.state.items():
                    source = row.intents[name].source if name in row.intents else ""
                    labels = as_text(motions.get(name, "")), as_text(source)
                    table.writerow((game, time, as_text(name), x, y, z, vx, vy, *labels))
    return len(games)


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will not take for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
