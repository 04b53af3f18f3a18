"""The options that the `touchline motion` commands share, and the reading of their values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from touchline.components.values import Point
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.coach_trainee import Cylinder, HalfSpace, Plane, Sphere
from touchline.engine.errors import InputError
from touchline.systems.app.cli.output import warn
from touchline.systems.app.editor.sources import (
    Source,
    open_motion,
)

In = Annotated[str, typer.Argument(metavar="IN", help="A BVH file, or a clip's name.")]
First = Annotated[str, typer.Argument(metavar="A", help="A BVH file, or a clip's name.")]
Second = Annotated[str, typer.Argument(metavar="B", help="Another, with the same joints.")]
Out = Annotated[Path, typer.Option("-o", "--output", metavar="OUT.bvh", help="Where to write.")]
Plants = Annotated[
    Path | None, typer.Option(metavar="F.csv", help="Your own plants: foot,part,first,last.")
]
Align = Annotated[bool, typer.Option(help="Turn and slide B to carry on from A.")]


@dataclass(frozen=True, slots=True)
class MotionOptions:
    """What to take a BVH file to be, in place of what is recognised."""

    units: Annotated[
        str | None,
        typer.Option(metavar="UNIT", help="m, dm, cm, mm, in, ft, cmu, or metres in one."),
    ] = None
    up: Annotated[str | None, typer.Option(metavar="AXIS", help="x, y, z, -x, -y or -z.")] = None
    feet: Annotated[str | None, typer.Option(metavar="LEFT,RIGHT", help="The ankle joints.")] = None

    def open(self, name: str) -> Source:
        source = open_motion(name, self.units, self.up, self.feet)
        for warning in source.warnings:
            warn(warning)
        return source


def half_spaces(
    source: Source, planes: Sequence[str], spheres: Sequence[str], cylinders: Sequence[str]
) -> list[HalfSpace]:
    """From the file's units and axes to metres with z up."""
    anatomy = source.anatomy

    def direction(option: str, values: Sequence[float]) -> quat.Array:
        if not any(values):
            raise InputError(f"{option}: 0,0,0 is no direction; give one such as 0,1,0")
        return anatomy.standard_point(values)

    spaces: list[HalfSpace] = []
    for values in (numbers("--plane", text, 6) for text in planes):
        spaces.append(Plane(anatomy.standard_point(values[:3]), direction("--plane", values[3:])))
    for values in (numbers("--sphere", text, 4) for text in spheres):
        spaces.append(Sphere(anatomy.standard_point(values[:3]), values[3] * anatomy.metres))
    for values in (numbers("--cylinder", text, 7) for text in cylinders):
        point, axis = anatomy.standard_point(values[:3]), direction("--cylinder", values[3:6])
        spaces.append(Cylinder(point, axis, values[6] * anatomy.metres))
    if not spaces:
        raise InputError("There is nothing to keep out of; give --plane, --sphere or --cylinder")
    return spaces


def within(option: str, value: float, least: float, most: float) -> float:
    if not least <= value <= most:
        raise InputError(f"{option} {value:g}: give a number from {least:.4g} to {most:.4g}")
    return value


def numbers(option: str, text: str, count: int | None = None) -> list[float]:
    try:
        values = [float(word) for word in text.split(",")]
    except ValueError:
        values = [math.nan]
    if not all(abs(value) < 1e9 for value in values) or len(values) != (count or len(values)):
        raise InputError(f"{option} {text}: give {count or 'some'} numbers with commas between")
    return values


def points(option: str, text: str) -> list[Point]:
    return [(x, y) for x, y in (numbers(option, word, 2) for word in text.split())]
