"""Foot plants as a table that people can edit."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from touchline.engine.animation.plants import FEET, PARTS, Plant
from touchline.engine.formats.tabular import Sheet, open_sheet, write_rows

MAX_PLANTS = 100_000
_COLUMNS = {name: (name,) for name in ("foot", "part", "first", "last")}


def read_plants(path: Path, frames: int) -> list[Plant]:
    plants = []
    with open_sheet(path, _COLUMNS, MAX_PLANTS) as sheet:
        sheet.require(*_COLUMNS)
        for row in sheet:
            sheet.require_filled(row, *_COLUMNS)
            side, part = _choice(sheet, row, "foot", FEET), _choice(sheet, row, "part", PARTS)
            plant = Plant(side, part, sheet.whole(row, "first"), sheet.whole(row, "last"))
            if not 0 <= plant.first <= plant.last < frames:
                raise sheet.error(f"give rising frames from 0 to {frames - 1}")
            plants.append(plant)
    return plants


def write_plants(path: Path, plants: Iterable[Plant]) -> None:
    rows = ((FEET[p.side], PARTS[p.part], p.first, p.last) for p in sorted(plants))
    write_rows(path, list(_COLUMNS), rows)


def _choice(sheet: Sheet, row: Sequence[str], name: str, choices: Sequence[str]) -> int:
    if (word := sheet.text(row, name)).lower() not in choices:
        raise sheet.error(f"{name} is '{word}'; give {' or '.join(choices)}")
    return choices.index(word.lower())
