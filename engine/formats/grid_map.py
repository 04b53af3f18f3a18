"""Floor plans as text: Moving AI `.map` files, or the same grid without the header."""

import itertools
from dataclasses import dataclass
from pathlib import Path

from touchline.components.building import MAX_CELLS
from touchline.engine.errors import InputError
from touchline.engine.formats.files import MB
from touchline.engine.formats.text import TITLE_LINES, open_lines
from touchline.engine.support.wording import counted

MAP_SUFFIX = ".map"
MAX_BYTES = 32 * MB
OPEN_CELLS = ".GS"  # ground, and Moving AI's swamp
BLOCKED_CELLS = "@OTW#"  # out of bounds, trees, water, and the usual sign for a wall
_MOST_LINES = 2 * MAX_CELLS
_MOST_NAMED = 8  # unknown letters


@dataclass(frozen=True, slots=True)
class GridMap:
    rows: tuple[str, ...]  # of `.` and `#`; cell (x, y) is rows[y][x]
    warnings: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    def first_and_last_open(self) -> list[tuple[int, int]]:
        """Empty if no cell is open."""
        cells = "".join(self.rows)
        ends = (cells.find("."), cells.rfind("."))
        return [(index % self.width, index // self.width) for index in ends if index >= 0]


def read_grid_map(path: Path) -> GridMap:
    with open_lines(path, MAX_BYTES) as every:
        lines = [line.rstrip() for line in itertools.islice(every, _MOST_LINES)]
        if any(line.strip() for line in every):
            raise InputError(
                f"{path}: it has over {_MOST_LINES:,} lines; "
                f"use at most {MAX_CELLS:,} cells each way"
            )
    written = [index for index, line in enumerate(lines) if line]
    if not written:
        raise InputError(f"{path}, line 1: it is empty; write rows of cells, such as ..@.")
    first, lines = written[0], lines[: written[-1] + 1]

    def error(index: int, problem: str) -> InputError:
        return InputError(f"{path}, line {index + 1}: {problem}")

    sizes = {"width": len(lines[first]), "height": len(lines) - first}
    for index in written[:TITLE_LINES]:
        if lines[index].lower().split()[0] in ("type", "height", "width"):
            first, sizes = _read_header(path, lines, index)
            break
    width, height = sizes["width"], sizes["height"]
    if max(width, height) > MAX_CELLS:
        raise error(first, f"it is {width} by {height} cells; use at most {MAX_CELLS:,} each way")
    for index, row in enumerate(lines[first:], first):
        if index - first >= height:
            raise error(index, f"there are over {height} rows; correct the height")
        if " " in row or not row.isprintable():
            column, cell = next(
                (n, c) for n, c in enumerate(row, 1) if c == " " or not c.isprintable()
            )
            raise error(
                index,
                f"column {column} has {cell!r}; use one of {OPEN_CELLS} for open ground, "
                f"or of {BLOCKED_CELLS} for a wall",
            )
        if len(row) != width:
            raise error(index, f"this row has {len(row)} cells; give it {width}")
    if len(lines) - first < height:
        raise error(len(lines), f"it ends after {len(lines) - first} rows; give it {height}")
    return _plain_grid(path, lines[first:], first)


def _plain_grid(path: Path, rows: list[str], above: int) -> GridMap:
    """Moving AI lists what can be walked on, so any other letter is a wall."""
    cells = "".join(rows)
    letters = sorted(set(cells))
    meanings = {ord(each): "." if each.upper() in set(OPEN_CELLS) else "#" for each in letters}
    unknown = [each for each in letters if each.upper() not in set(OPEN_CELLS + BLOCKED_CELLS)]
    warnings = []
    for letter in unknown[:_MOST_NAMED]:
        y, x = divmod(cells.index(letter), len(rows[0]))
        warnings.append(
            f"{path}, line {above + y + 1}, column {x + 1}: the unknown terrain '{letter}' is "
            f"taken to be a wall ({counted(cells.count(letter), 'cell')}); "
            "write . if it is open ground."
        )
    if others := unknown[_MOST_NAMED:]:
        warnings.append(f"{path}: these are taken to be walls too: {' '.join(others[:100])}")
    return GridMap(tuple(row.translate(meanings) for row in rows), tuple(warnings))


def _read_header(path: Path, lines: list[str], start: int) -> tuple[int, dict[str, int]]:
    """The index of the first row, and the width and height."""
    sizes: dict[str, int] = {}
    for index, line in enumerate([*lines[start:], "the end"], start):
        place = f"{path}, line {index + 1}"
        match line.lower().split():
            case ["type", _] | []:
                pass
            case ["width" | "height" as key, value]:
                if not (value.isdecimal() and len(value) < 9 and 0 < int(value) <= MAX_CELLS):
                    raise InputError(
                        f"{place}: a floor plan may have at most {MAX_CELLS:,} cells each way; "
                        f"give the {key} as a number from 1 to {MAX_CELLS}"
                    )
                sizes[key] = int(value)
            case ["map"] if len(sizes) == 2:
                return index + 1, sizes
            case _:
                missing = [f"{key} N" for key in ("height", "width") if key not in sizes]
                raise InputError(
                    f"{place}: the header is cut short; write `{[*missing, 'map'][0]}` here"
                )
    raise AssertionError("the added last line matches no case but the error")
