"""How an entity is drawn. Nothing here affects the simulation."""

from dataclasses import dataclass
from typing import Literal

from touchline.components.values import Colour, NonNegative, Point3, Positive

Shape = Literal[
    "figure", "ball", "box", "bar", "net", "grass", "line", "dashes", "arc", "board", "crowd"
]


@dataclass(slots=True)
class Look:
    """`docs/content.md` lists the fields that each shape reads."""

    shape: Shape
    colour: Colour = "#ffffff"
    trim: Colour = "#202430"
    skin: Colour = "#e0ac86"
    hair: Colour = "#35261c"
    radius: Positive = 0.05
    size: tuple[NonNegative, NonNegative, NonNegative] = (1.0, 1.0, 1.0)
    points: tuple[Point3, ...] = ()  # in the entity's own frame
    angles: tuple[float, float] = (0.0, 6.283185307179586)
    text: str = ""
    ring: NonNegative = 0.0  # m; the radius of one on the ground, round a figure's feet
    ring_colour: Colour = "#ffffff"
    beyond: NonNegative = 0.0  # m that grass or a crowd goes on past its edge, out of the light

    def __post_init__(self) -> None:
        if self.shape in ("bar", "line") and len(self.points) < 2:
            raise ValueError(f"a {self.shape} needs two or more `points`")
        if self.shape in ("net", "board", "crowd") and len(self.points) != 4:
            raise ValueError(f"a {self.shape} needs its four corners in `points`")
        if self.shape == "dashes" and (not self.points or len(self.points) % 2):
            raise ValueError("dashes need a start and an end each in `points`")
