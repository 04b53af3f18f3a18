"""SDL's pad mappings: one line a pad, `GUID,name,a:b0,leftx:a0,…`."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.text import read_text
from touchline.engine.players.home import home

MAPPINGS_FILE = "gamecontrollerdb.txt"

_PLATFORM = {"win32": "windows", "darwin": "mac os x"}.get(sys.platform, "linux")
_GUID = re.compile(r"[0-9a-f]{32}|xinput|default|hidapi")
_INPUT = re.compile(r"([+-]?)(?:([ab])(\d{1,4})|h(\d)\.(\d{1,2}))(~?)")
_NOTES = ("platform", "crc", "hint", "sdk>=", "sdk<=", "type", "face")
_OUTPUTS = {"a", "b", "x", "y", "back", "guide", "start", "dpup", "dpdown", "dpleft", "dpright"} | {
    side + part for side in ("left", "right") for part in ("x", "y", "stick", "shoulder", "trigger")
}
_EXTRAS = re.compile(r"misc\d|paddle\d|touchpad")
_HALVES = {"": 0, "+": 1, "-": -1}


@dataclass(frozen=True, slots=True)
class Binding:
    output: str
    output_half: int  # 1 or -1 when only that half of the output is driven
    kind: str  # "a"xis, "b"utton or "h"at
    index: int
    half: int  # 1 or -1 when only that half of an axis is read
    hat_mask: int  # 1 up, 2 right, 4 down, 8 left
    inverted: bool


@dataclass(frozen=True, slots=True)
class PadMapping:
    guid: str
    name: str
    platform: str
    bindings: tuple[Binding, ...]
    line: str


def parse_mapping(line: str) -> PadMapping:
    """Raises `ValueError`, saying what is wrong."""
    guid, *fields = (field.strip() for field in line.split(","))
    guid = guid.lower()
    if not _GUID.fullmatch(guid) or len(fields) < 2:
        raise ValueError("it must start with a 32-digit GUID, a name and a binding")
    if len(guid) == 32:  # Newer SDLs put a checksum of the name here; pyglet's GUIDs have none.
        guid = f"{guid[:4]}0000{guid[8:]}"
    bindings, platform = [], _PLATFORM
    for field in filter(None, fields[1:]):
        output, colon, source = (part.strip() for part in field.lower().partition(":"))
        if output == "platform":
            platform = source
        if colon and (output in _NOTES or not source):
            continue
        if not (found := _INPUT.fullmatch(source)):
            raise ValueError(f"'{field}' is not a binding such as a:b0, leftx:a0 or dpup:h0.1")
        if output.lstrip("+-") not in _OUTPUTS and not _EXTRAS.fullmatch(output):
            raise ValueError(f"a pad has no '{output}' ({suggest(output, _OUTPUTS)})")
        half, kind, index, hat, mask, tilde = found.groups()
        bindings.append(
            Binding(
                output.lstrip("+-"),
                _HALVES.get(output[:1], 0),
                kind or "h",
                int(index or hat),
                _HALVES[half],
                int(mask or 0),
                bool(tilde),
            )
        )
    line = ",".join([guid, fields[0], *(field.lower() for field in fields[1:])])
    return PadMapping(guid, fields[0], platform, tuple(bindings), line)


def parse_mappings(text: str, source: str) -> list[PadMapping]:
    """The mappings for this platform. pyglet would let another platform's line shadow them."""
    mappings = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                mappings.append(parse_mapping(line))
            except ValueError as error:
                raise InputError(
                    f"{source}, line {number}: {error}; correct the line or remove it"
                ) from error
    return [mapping for mapping in mappings if mapping.platform == _PLATFORM]


def users_mappings(file: Path | None = None) -> list[PadMapping]:
    """From the home folder, SDL's two variables and `file`. Later ones take precedence."""
    files = [path for path in [home() / MAPPINGS_FILE] if path.exists()]
    if named := os.environ.get("SDL_GAMECONTROLLERCONFIG_FILE"):
        files.append(Path(named))
    sources = [(read_text(path), str(path)) for path in files]
    sources.append((os.environ.get("SDL_GAMECONTROLLERCONFIG", ""), "SDL_GAMECONTROLLERCONFIG"))
    if file is not None:
        sources.append((read_text(file), str(file)))
    return [mapping for text, source in sources for mapping in parse_mappings(text, source)]
