"""Each frame's transforms as a table, for a renderer or an animation package."""

from collections.abc import Iterable
from pathlib import Path

from touchline.engine.formats.control_log import TRANSFORMS, Log
from touchline.engine.formats.tabular import as_text
from touchline.engine.formats.tracks import Cells, write_games
from touchline.engine.schedule import TICK_RATE

_TRANSFORM = ("x", "y", "z", "roll", "pitch", "yaw", "sx", "sy", "sz")
COLUMNS = ("game", "frame", "time", "object", *_TRANSFORM)


def write_transforms(path: Path, logs: Iterable[Log]) -> int:
    """Returns the number of games written. All values are in the world's axes."""
    return write_games(path, COLUMNS, logs, _transforms)


def _transforms(log: Log) -> Cells:
    for row in log.rows:
        moment, noted = (row.tick, round(row.tick / TICK_RATE, 6)), row.notes.get(TRANSFORMS, {})
        for name, (x, y, z, heading, _, _) in row.state.items():
            rest = noted.get(name, (0.0, 0.0, heading, 1.0, 1.0, 1.0))
            yield *moment, as_text(name), x, y, z, *rest
