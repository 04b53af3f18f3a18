"""A clone to send to a friend: a ZIP of a JSON label and a brain for each role.

It comes from a stranger. No name in it is ever used as a path, and nothing in it can run.
"""

import io
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BRAIN_SUFFIX, BrainFile, read_brain
from touchline.engine.formats.documents import decode_versioned
from touchline.engine.formats.files import MB, opened, read_bytes, replacing
from touchline.engine.formats.paths import exists

CLONE_VERSION = 1
CLONE_SUFFIX = ".clone"
MAX_CLONE_BYTES = 50 * MB
MAX_UNPACKED_CLONE_BYTES = 100 * MB  # of all its brains together
MAX_ROLES = 32
MAX_MEMBERS = 20_000
_MEMBER = b"PK\x01\x02"  # starts each entry of a ZIP's directory
_LABEL = "clone.json"
_MAX_LABEL_BYTES = 64_000

_Word = Annotated[str, msgspec.Meta(max_length=200)]


class CloneLabel(msgspec.Struct, kw_only=True):
    version: int = CLONE_VERSION
    name: _Word
    scene: _Word
    roles: Annotated[list[_Word], msgspec.Meta(min_length=1, max_length=MAX_ROLES)]
    """The first has the member 0.brain, and so on."""
    profile: dict[str, Any] = {}


def write_clone(path: Path, label: CloneLabel, brains: Mapping[str, Path]) -> None:
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_LABEL), msgspec.json.format(msgspec.json.encode(label)))
        for number, role in enumerate(label.roles):
            archive.writestr(zipfile.ZipInfo(f"{number}{BRAIN_SUFFIX}"), read_bytes(brains[role]))


def read_clone(path: Path) -> tuple[CloneLabel, dict[str, BrainFile]]:
    """With its brains by role."""
    if exists(path) and not (path.is_file() or path.is_dir()):  # opening a pipe would wait
        raise _not_a_clone(path, "it is not a file")
    with opened(path, MAX_CLONE_BYTES) as file:
        try:
            with _archive(file.read()) as archive:
                text = _member(archive, _LABEL, _MAX_LABEL_BYTES).decode("utf-8-sig")
                label = decode_versioned(text, CloneLabel, CLONE_VERSION, path, "clone")
                packed, room = {}, MAX_UNPACKED_CLONE_BYTES
                for number, role in enumerate(label.roles):
                    packed[role] = _member(archive, f"{number}{BRAIN_SUFFIX}", room)
                    room -= max(len(packed[role]), _unpacked_size(packed[role]))
                    if room < 0:
                        raise _too_large(MAX_UNPACKED_CLONE_BYTES)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as why:
            raise _not_a_clone(path, why) from why
    return label, {role: _brain(path, content) for role, content in packed.items()}


def _archive(content: bytes) -> zipfile.ZipFile:
    """Its members are counted first, since `zipfile` takes seconds to list a million."""
    if content.count(_MEMBER) > MAX_MEMBERS:
        raise ValueError("it has too many members")
    return zipfile.ZipFile(io.BytesIO(content))


def _member(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    if name not in archive.namelist():
        raise ValueError(f"it holds no {name}")
    info = archive.getinfo(name)
    if info.file_size > most:
        raise _too_large(MAX_UNPACKED_CLONE_BYTES if name != _LABEL else most)
    # `zipfile` cannot stop the other methods at the size that a member declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed by a method other than deflate")
    with archive.open(info) as member:
        return member.read(info.file_size)


def _unpacked_size(brain: bytes) -> int:
    with _archive(brain) as archive:
        return sum(each.file_size for each in archive.infolist())


def _brain(path: Path, content: bytes) -> BrainFile:
    with tempfile.TemporaryDirectory(prefix="touchline-") as folder:
        copy = Path(folder, f"copy{BRAIN_SUFFIX}")
        with replacing(copy) as temporary:
            temporary.write_bytes(content)
        try:
            return replace(read_brain(copy), path=path)
        except InputError as error:
            problem = str(error).removeprefix(f"{copy}: ").rpartition("; ")[0]
            raise _not_a_clone(path, problem) from error


def _too_large(most: int) -> ValueError:
    return ValueError(f"it unpacks to over {most / MB:g} MB")


def _not_a_clone(path: Path, problem: object) -> InputError:
    return InputError(
        f"{path}: this is not a whole clone ({problem}); "
        f"ask for the {CLONE_SUFFIX} file that the roster exports"
    )
