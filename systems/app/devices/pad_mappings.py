"""Where users keep their own pad mappings. SDL reads each line: `GUID,name,a:b0,leftx:a0,…`."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.files import replacing
from touchline.engine.formats.text import read_text
from touchline.engine.players.home import home

_VARIABLE = "SDL_GAMECONTROLLERCONFIG"
# SDL takes nearly any text for a mapping, and the pad would then be dead with no word of why.
_SOUND = re.compile(
    r"(?i)([0-9a-f]{32}|xinput|default|hidapi),[^,]*"
    r"(,([+-]?\w+:([+-]?a\d+~?|b\d+|h\d\.\d+|)|(platform|crc|hint|sdk[<>]=|type|face):[^,]*))+,*"
)


def mappings_file() -> Path:
    return home() / "gamecontrollerdb.txt"


def users_mappings(file: Path | None, platform: str, warn: Callable[[str], None]) -> Iterator[str]:
    """This platform's lines from the home folder, SDL's two variables and `file`, in that order."""
    for source, text in _sources(file, warn):
        for number, written in enumerate(text.splitlines(), 1):
            line = re.sub(r"\s*([,:])\s*", r"\1", written.strip())
            meant_for = re.search(r"(?i),platform:([^,]*)", line)
            if line[:1] in ("", "#") or (meant_for and meant_for[1].lower() != platform.lower()):
                continue
            if _SOUND.fullmatch(line):
                yield line
            else:
                warn(
                    f"{source}, line {number}: this was skipped, as it is not a pad mapping such "
                    "as GUID,name,a:b0,leftx:a0. Correct it or remove it."
                )


def save_mapping(line: str) -> None:
    """It goes last, and so replaces any earlier one for the same pad."""
    path = mappings_file()
    earlier = read_text(path).rstrip("\n") + "\n" if path.exists() else ""
    with replacing(path) as temporary:
        temporary.write_text(f"{earlier}{line}\n", "utf-8")


def _sources(file: Path | None, warn: Callable[[str], None]) -> Iterator[tuple[object, str]]:
    named = os.environ.get(f"{_VARIABLE}_FILE")
    for path in [mappings_file()] * mappings_file().exists() + ([Path(named)] if named else []):
        try:
            yield path, read_text(path)
        except InputError as error:
            warn(f"Skipped {error}.")
    yield _VARIABLE, os.environ.get(_VARIABLE, "")
    if file is not None:
        yield file, read_text(file)
