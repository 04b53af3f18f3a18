"""Contact sheets: a motion as a row of stills."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.quaternions import Array
from touchline.systems.app.editor.sources import Source, game_body
from touchline.systems.app.editor.studio import Orbit, figure, floor
from touchline.systems.app.render.gpu import capture
from touchline.systems.app.render.palette import INK, MUTED, NIGHT, font
from touchline.systems.app.render.renderer import Baked, Renderer

_CELL = (190, 240)  # pixels
_COLUMNS = 10


class SheetCell(NamedTuple):
    seconds: float
    capsules: NDArray[np.float32]
    centre: Array  # on the ground
    yaw: float  # of the camera


def stills(source: Source) -> list[SheetCell]:
    """Spread evenly through the motion, from in front and to its right."""
    take, anatomy = source.motion.moved(quat.IDENTITY, -source.ground() * quat.Z), source.anatomy
    yaw = 2.1 + (float(anatomy.headings(take)[0]) if anatomy.legs else 0.0)
    hips = take.world[1][:, [leg.top for leg in anatomy.legs] or [0]].mean(axis=1)
    body = game_body()
    return [
        SheetCell(frame * take.frame_time, figure(take, anatomy, frame, body), hips[frame], yaw)
        for frame in np.unique(np.linspace(0, len(take) - 1, _COLUMNS).round()).astype(int).tolist()
    ]


def contact_sheet(rows: Mapping[str, Sequence[SheetCell]]) -> Image.Image:
    """Needs an OpenGL context."""
    renderer, (width, height) = Renderer(), _CELL
    sheet = Image.new("RGB", (width * max(map(len, rows.values())), height * len(rows)), NIGHT)
    pen = ImageDraw.Draw(sheet)
    for row, (title, cells) in enumerate(rows.items()):
        for column, still in enumerate(cells):
            sketch = floor(still.centre)
            sketch.capsule_blocks.append(still.capsules)
            camera = Orbit(_CELL, np.array([*still.centre[:2], 1.05]), still.yaw, 0.2, 5.0)
            x, y = column * width, row * height
            sheet.paste(capture(_CELL, partial(renderer.draw, camera, Baked.of(sketch))), (x, y))
            pen.text(
                (x + 6, y + height - 20), f"{still.seconds:.2f} s", MUTED, font("Semibold", 13)
            )
        pen.text((6, row * height + 2), title, INK, font("Bold", 17))
    return sheet
