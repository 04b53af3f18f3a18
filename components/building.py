"""Named places, and the walls and doors between them."""

from dataclasses import dataclass, field

from touchline.components.values import Colour, Point, Positive

MAX_CELLS = 2048  # of a grid, each way


@dataclass(slots=True)
class Room:
    """A named rectangle of ground, centred on the entity. It need not have walls."""

    size: tuple[Positive, Positive]  # m along the entity's own x and y


@dataclass(slots=True)
class Door:
    """A leaf that slides along its own +x. Place it shut, in the middle of its doorway."""

    width: Positive = 1.4  # m; how far it slides
    open: bool = False  # where it is, or is going
    locked: bool = False  # characters can neither open nor close it
    doorway: Point | None = field(default=None, init=False)  # its centre when shut
    slid: float = field(default=0.0, init=False)  # m from there


@dataclass(frozen=True, slots=True)
class WallGrid:
    """Walls as square cells of 1 m, from the world's origin. All beyond the grid is wall too."""

    rows: tuple[str, ...]  # of `.` and `#`; cell (x, y) is rows[y][x]
    colour: Colour = "#8794ad"

    def __post_init__(self) -> None:
        widths = {len(row) for row in self.rows}
        if len(widths) != 1 or 0 in widths or any(row.strip(".#") for row in self.rows):
            raise ValueError("give `rows` of one length, with . for open ground and # for a wall")
        if max(*widths, len(self.rows)) > MAX_CELLS:
            raise ValueError(f"give at most {MAX_CELLS:,} cells each way")
