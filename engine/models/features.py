"""A named, scaled measure of a view, as content declares it and a brain file stores it."""

from dataclasses import dataclass
from typing import Literal

Axis = Literal["x", "y"]

_NARROWEST = 1e-6  # of a range; dividing by much less overflows


@dataclass(frozen=True, slots=True, kw_only=True)
class Feature:
    """A measure of the subject `of`, scaled so that `low` gives 0 and `high` gives 1."""

    name: str
    kind: str
    of: str
    origin: str | None = None  # another subject to measure from
    axis: Axis = "x"
    low: float
    high: float
    saturate: bool = False  # squeeze the ends, so that "far" and "very far" are alike
    unit: str = "m"

    def __post_init__(self) -> None:
        if not self.high - self.low >= _NARROWEST:
            raise ValueError(f"the range of '{self.name}' is empty; make `high` above `low`")

    @property
    def subjects(self) -> set[str]:
        return {self.of} if self.origin is None else {self.of, self.origin}
