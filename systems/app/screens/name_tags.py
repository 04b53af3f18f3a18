"""The names over people and their clones, moved up where they would cover each other."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from touchline.components.values import Point
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import ink_on
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.screens import widgets

_OVER_THE_GROUND, _CHEST = 2.2, 1.2  # m
_SIZE, _CLONE_SIZE = 16, 14  # of the letters
_HEIGHT, _BAR_ROOM = 23, 11  # units, of a tag and of the bar above it
_APPROACH = 20  # units between two tags, from which one starts to rise, so that it does not jump


class NameTag(NamedTuple):
    actor: str
    text: str
    colour: str
    of_a_clone: bool = False  # which is filled, where a person's is dark


def stacked(boxes: Mapping[str, Box]) -> dict[str, Box]:
    """The lowest stays, and any other rises above those that it would cover."""
    placed: dict[str, Box] = {}
    for name, box in sorted(boxes.items(), key=lambda each: -each[1].y - each[1].height):
        y = box.y
        for other in sorted(placed.values(), key=lambda each: -each.y):
            gap = max(other.x - box.x - box.width, box.x - other.x - other.width)
            if y < other.y + other.height:
                y -= max(0.0, y + box.height - other.y) * min(1.0, max(0.0, 1 - gap / _APPROACH))
        placed[name] = box._replace(y=y)
    return placed


def draw_name_tags(
    canvas: Canvas,
    picture: Picture,
    tags: Iterable[NameTag],
    with_bars: Container[str],
    balls: Sequence[Point],
) -> dict[str, Point]:
    """Returns the middle of each tag's upper edge, by actor.

    Any tag fades over a ball, and a clone's also over a person's figure.
    """
    shown, boxes, tops, people = {}, {}, {}, []
    for tag in tags:
        size = _CLONE_SIZE if tag.of_a_clone else _SIZE
        text = widgets.fitted(canvas, tag.text, size, 190) if tag.of_a_clone else tag.text
        x, y = canvas.locate(picture.camera, (*picture.places[tag.actor][:2], _OVER_THE_GROUND))
        width = canvas.measure(text, size) + size
        height = _HEIGHT + _BAR_ROOM * (tag.actor in with_bars)
        shown[tag.actor] = tag._replace(text=text)
        boxes[tag.actor] = Box(x - width / 2, y - height, width, height)
        if not tag.of_a_clone:
            people.append(canvas.locate(picture.camera, (*picture.places[tag.actor][:2], _CHEST)))
    for actor, box in stacked(boxes).items():
        tag, x, y = shown[actor], box.x + box.width / 2, box.y + box.height
        tops[actor] = x, y - 19
        if not tag.of_a_clone:
            widgets.name_tag(canvas, tag.text, (x, y), _SIZE, tag.colour, 0.94, balls=balls)
            continue
        with canvas.revealing([*balls, *people], pill := Box(box.x, y - 18, box.width, 20)):
            canvas.panel(pill, tag.colour, 1, 10)
            canvas.centred(tag.text, x, y - 8, _CLONE_SIZE, ink_on(tag.colour, 0.45))
    return tops
