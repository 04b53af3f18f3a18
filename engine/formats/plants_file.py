"""Foot plants as a table that people can edit."""

import csv
from collections.abc import Iterable
from pathlib import Path

from touchline.engine.animation.plants import FEET, PARTS, Plant
from touchline.engine.errors import InputError
from touchline.engine.formats.files import read_text, replacing

_COLUMNS = ["foot", "part", "first", "last"]


def read_plants(path: Path, frames: int) -> list[Plant]:
    try:
        rows = list(csv.reader(read_text(path).lower().splitlines()))
    except csv.Error as error:
        raise InputError(f"{path}: it is not a table ({error}); save it as CSV") from error
    if not rows or [cell.strip() for cell in rows[0]] != _COLUMNS:
        raise InputError(f"{path}, line 1: expected the header {','.join(_COLUMNS)}; add it")
    plants = []
    for line, row in enumerate(rows[1:], 2):
        if not "".join(row).strip():
            continue
        try:
            foot, part, first, last = (cell.strip() for cell in row)
            plant = Plant(FEET.index(foot), PARTS.index(part), int(first), int(last))
        except ValueError as error:
            raise InputError(
                f"{path}, line {line}: expected left or right, heel or ball, and two frames; "
                "write it like left,ball,10,42"
            ) from error
        if not 0 <= plant.first <= plant.last < frames:
            raise InputError(f"{path}, line {line}: give rising frames from 0 to {frames - 1}")
        plants.append(plant)
    return plants


def write_plants(path: Path, plants: Iterable[Plant]) -> None:
    rows = [f"{FEET[p.side]},{PARTS[p.part]},{p.first},{p.last}" for p in sorted(plants)]
    with replacing(path) as temporary:
        temporary.write_text("\n".join([",".join(_COLUMNS), *rows, ""]), "utf-8")
