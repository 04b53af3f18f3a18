"""Floor plans as text: Moving AI `.map` files, or the same grid without the header."""

from dataclasses import dataclass
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.files import MB
from touchline.engine.formats.text import TITLE_LINES, open_lines

MAP_SUFFIX = ".map"
MAX_BYTES = 2 * MB
MAX_SIDE = 512  # cells
OPEN_CELLS = ".GS"  # ground, and Moving AI's swamp
BLOCKED_CELLS = "@OTW#"  # out of bounds, trees, water, and the usual sign for a wall

Block = tuple[int, int, int, int]
"""Least x, least y, width and height, in cells."""


@dataclass(frozen=True, slots=True)
class GridMap:
    rows: tuple[str, ...]  # cell (x, y) is rows[y][x]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    def open_cells(self) -> list[tuple[int, int]]:
        rows = enumerate(self.rows)
        return [(x, y) for y, row in rows for x, cell in enumerate(row) if cell in OPEN_CELLS]

    def blocks(self) -> list[Block]:
        """The blocked cells, gathered into few rectangles."""
        left = [[cell in BLOCKED_CELLS for cell in row] + [False] for row in self.rows]
        blocks = []
        for y, row in enumerate(left):
            for x, blocked in enumerate(row):  # which sees the cells that are cleared below
                if not blocked:
                    continue
                end, bottom = row.index(False, x), y
                while bottom < self.height and all(left[bottom][x:end]):
                    left[bottom][x:end] = [False] * (end - x)
                    bottom += 1
                blocks.append((x, y, end - x, bottom - y))
        return blocks


def read_grid_map(path: Path) -> GridMap:
    with open_lines(path, MAX_BYTES) as every:
        lines = [line.rstrip() for line in every]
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
    if max(width, height) > MAX_SIDE:
        raise error(first, f"it is {width} by {height} cells; use at most {MAX_SIDE} each way")
    for index, row in enumerate(lines[first:], first):
        if index - first >= height:
            raise error(index, f"there are over {height} rows; correct the height")
        for column, cell in enumerate(row):
            if cell not in OPEN_CELLS + BLOCKED_CELLS:
                raise error(
                    index,
                    f"column {column + 1} has {cell!r}; use one of {OPEN_CELLS} for open ground, "
                    f"or of {BLOCKED_CELLS} for a wall",
                )
        if len(row) != width:
            raise error(index, f"this row has {len(row)} cells; give it {width}")
    if len(lines) - first < height:
        raise error(len(lines), f"it ends after {len(lines) - first} rows; give it {height}")
    return GridMap(tuple(lines[first:]))


def _read_header(path: Path, lines: list[str], start: int) -> tuple[int, dict[str, int]]:
    """The index of the first row, and the width and height."""
    sizes: dict[str, int] = {}
    for index, line in enumerate([*lines[start:], "the end"], start):
        place = f"{path}, line {index + 1}"
        match line.lower().split():
            case ["type", _] | []:
                pass
            case ["width" | "height" as key, value]:
                if not (value.isdecimal() and len(value) < 9 and 0 < int(value) <= MAX_SIDE):
                    raise InputError(f"{place}: give the {key} as a number from 1 to {MAX_SIDE}")
                sizes[key] = int(value)
            case ["map"] if len(sizes) == 2:
                return index + 1, sizes
            case _:
                missing = [f"{key} N" for key in ("height", "width") if key not in sizes]
                raise InputError(
                    f"{place}: the header is cut short; write `{[*missing, 'map'][0]}` here"
                )
    raise AssertionError("the added last line matches no case but the error")
