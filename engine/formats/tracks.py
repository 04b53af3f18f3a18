"""Logs as tables of tracks or of transforms: a row for each tracked entity at each tick."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from touchline.engine.formats.control_log import TRANSFORMS, Log
from touchline.engine.formats.tabular import as_text, write_rows
from touchline.engine.schedule import TICK_RATE

COLUMNS = ("game", "time", "actor", "x", "y", "z", "vx", "vy", "motion", "source")
_TRANSFORM = ("x", "y", "z", "roll", "pitch", "yaw", "sx", "sy", "sz")

Cells = Iterable[Sequence[object]]


def write_tracks(path: Path, logs: Iterable[Log]) -> int:
    return write_games(path, COLUMNS, logs, _tracks)


def write_transforms(path: Path, logs: Iterable[Log]) -> int:
    """For a renderer or an animation package. All values are in the world's axes."""
    return write_games(path, ("game", "frame", "time", "object", *_TRANSFORM), logs, _transforms)


def write_games(
    path: Path, columns: Sequence[str], logs: Iterable[Log], rows_of: Callable[[Log, str], Cells]
) -> int:
    """Returns the number of games written. `rows_of` also gets a log's name, made unique."""
    games: set[str] = set()

    def rows() -> Cells:
        for log in logs:
            game = as_text(log.path.stem)
            while game in games:
                game = f"{game}-{len(games)}"
            games.add(game)
            yield from rows_of(log, game)

    write_rows(path, columns, rows())
    return len(games)


def _tracks(log: Log, game: str) -> Cells:
    motions: dict[str, str] = {}
    for row in log.rows:
        for name in row.spawned:
            motions.pop(name, None)
        motions.update(row.started)
        time = round(row.tick / TICK_RATE, 6)
        for name, (x, y, z, _, vx, vy) in row.state.items():
            source = row.intents[name].source if name in row.intents else ""
            labels = as_text(motions.get(name, "")), as_text(source)
            yield game, time, as_text(name), x, y, z, vx, vy, *labels


def _transforms(log: Log, game: str) -> Cells:
    for row in log.rows:
        moment, noted = (row.tick, round(row.tick / TICK_RATE, 6)), row.notes.get(TRANSFORMS, {})
        for name, (x, y, z, heading, _, _) in row.state.items():
            rest = noted.get(name, (0.0, 0.0, heading, 1.0, 1.0, 1.0))
            yield game, *moment, as_text(name), x, y, z, *rest
