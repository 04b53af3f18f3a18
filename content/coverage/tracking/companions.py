"""The tables of players and of plays that some layouts keep apart from their tracks."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from touchline.content.coverage.tracking.coverage_labels import (
    LABEL_COLUMNS,
    CoverageLabel,
    label_in,
)
from touchline.engine.errors import InputError
from touchline.engine.formats.paths import files_in
from touchline.engine.formats.tabular import Sheet, open_sheet

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".gz")
COMPANION_COLUMNS = {
    "player": ("nflId",),
    "x": ("x",),
    "y": ("y",),
    "game": ("gameId", "old_game_id"),
    "play": ("playId",),
    "position": ("position", "player_position", "officialPosition", "PositionAbbr"),
    "possession": ("possessionTeam",),
    **LABEL_COLUMNS,
}
_MAX_ROWS = 500_000
_USUAL_NAME = re.compile("players|plays|supplementary", re.IGNORECASE)


@dataclass(slots=True)
class Companions:
    positions: dict[str, str] = field(default_factory=dict)  # by player
    possession: dict[tuple[str, str], str] = field(default_factory=dict)  # by game and play
    labels: dict[tuple[str, str], CoverageLabel] = field(default_factory=dict)  # likewise


def is_companion(sheet: Sheet) -> bool:
    lists_plays = any(map(sheet.has, ("possession", *LABEL_COLUMNS)))
    return (lists_plays or sheet.has("player", "position")) and not any(map(sheet.has, "xy"))


def companions_of(tracking: Path, given: Iterable[Path] = ()) -> Companions:
    """What is in the tables beside a tracking file, and in those that are given."""
    above = files_in(tracking.resolve().parent.parent, TABLE_SUFFIXES)
    files = [file for file in above if "supplementary" in file.name.lower()]  # as 2026 has it
    files += [file for file in files_in(tracking.parent, TABLE_SUFFIXES) if file != tracking]
    found = Companions()
    for file in (*files, *given):
        if file.is_file() and (status := file.stat()).st_size:
            each = _read(file.resolve(), status.st_mtime_ns, status.st_size)
            found.positions |= each.positions
            found.possession |= each.possession
            found.labels |= each.labels
    return found


@functools.cache
def _read(file: Path, *stamp: int) -> Companions:
    """Kept, since each tracking file of a folder consults all the others."""
    found, matters = Companions(), bool(_USUAL_NAME.search(file.name))
    try:
        with open_sheet(file, COMPANION_COLUMNS, _MAX_ROWS) as sheet:
            if not is_companion(sheet):
                return found
            matters = True
            if sheet.has("player", "position"):
                found.positions = {sheet.key(r, "player"): sheet.text(r, "position") for r in sheet}
            elif sheet.has("play"):
                for row in sheet:
                    play = sheet.key(row, "game"), sheet.key(row, "play")
                    if team := sheet.text(row, "possession"):
                        found.possession[play] = team
                    if label := label_in(sheet, row):
                        found.labels[play] = label
    except InputError:
        if matters:
            raise
    return found
