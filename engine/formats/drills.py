"""Drills: named situations that rounds can start from. `docs/learning.md` describes the file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from touchline.engine.errors import InputError
from touchline.engine.formats.documents import decode_versioned
from touchline.engine.formats.files import replacing
from touchline.engine.formats.text import read_text

DRILLS_VERSION = 1
DRILLS_SUFFIX = ".drills.json"
MAX_DRILLS = 1000

_Coordinate = Annotated[float, Meta(ge=-1e6, le=1e6)]  # m


class Drill(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    places: dict[str, tuple[_Coordinate, _Coordinate]]  # by entity; others start as usual


class Drills(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: int
    scene: str
    drills: Annotated[list[Drill], Meta(min_length=1, max_length=MAX_DRILLS)]


def write_drills(path: Path, scene: str, drills: Sequence[Drill]) -> None:
    text = msgspec.json.format(msgspec.json.encode(Drills(DRILLS_VERSION, scene, list(drills))))
    with replacing(path) as temporary:
        temporary.write_bytes(text + b"\n")


def read_drills(path: Path) -> Drills:
    try:
        return decode_versioned(read_text(path), Drills, DRILLS_VERSION, path, "drills file")
    except ValueError as error:
        raise InputError(
            f"{path}: this is not a drills file ({error}); mend it, or give the one that "
            "`touchline compare` wrote"
        ) from error
