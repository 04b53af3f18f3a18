"""The shape of a figure at this moment. Only pictures and exports read it."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Paint(IntEnum):
    """Which of a `Look`'s colours a limb takes."""

    COLOUR = 0
    TRIM = 1
    SKIN = 2
    HAIR = 3
    BOOT = 4


@dataclass(slots=True)
class Pose:
    """One row a limb: start x, y, z and radius; end x, y, z and radius; then its `Paint`.

    Points are in world axes, measured from the ground below the root.
    """

    limbs: NDArray[np.float32] = field(
        default_factory=lambda: np.zeros((0, 9), np.float32), init=False
    )
