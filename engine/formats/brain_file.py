"""A brain on disk: a ZIP of a JSON manifest and `.npy` arrays. Nothing in it can run."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError
from touchline.engine.formats.files import read_bytes, replacing
from touchline.engine.learning.features import Feature

BRAIN_VERSION = 1
BRAIN_SUFFIX = ".brain"
MAX_UNPACKED_BYTES = 512 * 2**20
_MANIFEST = "manifest.json"
_PIECE = 2**15  # values
_NOT_PEOPLE = ("scripted:", "brain:", "agent:")


class Manifest(msgspec.Struct, kw_only=True):
    version: int = BRAIN_VERSION
    kind: str
    method: str
    scene: str
    role: str
    teachers: list[str]  # whom it learned from, such as "Ada" or "scripted:direct"
    features: list[Feature]
    actions: list[str]
    logs: list[str]
    scores: dict[str, float]  # on games that were held out
    model: dict[str, Any]  # whatever its kind needs beside the arrays

    @property
    def label(self) -> str:
        """What to call it on screen, never passing a script's clone off as a person's."""
        people = [name for name in self.teachers if not name.startswith(_NOT_PEOPLE)]
        programs = [name for name in self.teachers if name not in people]
        if programs or not people:
            scripted = all(name.startswith("scripted:") for name in programs)
            people.insert(0, "a script" if scripted else "a program")
        return f"Clone of {' & '.join(people)}"


class _Version(msgspec.Struct):
    version: int


@dataclass(frozen=True, slots=True)
class BrainFile:
    manifest: Manifest
    arrays: dict[str, NDArray[Any]]
    path: Path = Path("the new brain")

    def damaged(self, problem: object) -> InputError:
        return _damaged(self.path, problem)


def brains_in(folder: Path) -> dict[str, Path]:
    """Each ROLE.brain of a folder, by role."""
    found = {path.stem: path for path in sorted(folder.glob(f"*{BRAIN_SUFFIX}"))}
    if not found:
        raise InputError(
            f"{folder}: there is no {BRAIN_SUFFIX} file here; "
            "give the folder that `touchline train -o` wrote"
        )
    return found


def write_brain(path: Path, brain: BrainFile) -> None:
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr(
            _member(_MANIFEST), msgspec.json.format(msgspec.json.encode(brain.manifest))
        )
        for name, values in brain.arrays.items():
            with archive.open(_member(f"{name}.npy"), "w") as member:
                _write_array(member, values)


def _member(name: str) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(name)  # with a fixed date, so that the same brain is the same bytes
    info.compress_type = zipfile.ZIP_DEFLATED
    return info


def _write_array(file: IO[bytes], values: NDArray[Any]) -> None:
    """`np.save` in small pieces: its large copies hold the GIL, and would stall a window."""
    np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(values))
    flat = values.ravel("A")
    for start in range(0, len(flat), _PIECE):
        file.write(flat[start : start + _PIECE].tobytes())


def read_brain(path: Path) -> BrainFile:
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB")
            text = archive.read(_MANIFEST)
            if (version := msgspec.json.decode(text, type=_Version).version) > BRAIN_VERSION:
                raise InputError(
                    f"{path}: this is a version {version} brain, and this Touchline reads up to "
                    f"version {BRAIN_VERSION}; upgrade Touchline"
                )
            arrays = {
                name.removesuffix(".npy"): _array(name, archive.read(name))
                for name in archive.namelist()
                if name.endswith(".npy")
            }
            return BrainFile(msgspec.json.decode(text, type=Manifest), arrays, path)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        MemoryError,
        RuntimeError,
        ValueError,
    ) as error:
        raise _damaged(path, error) from error


def _array(name: str, content: bytes) -> NDArray[Any]:
    values: NDArray[Any] = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    if values.dtype.kind not in "biuf" or not np.isfinite(values).all():
        raise ValueError(f"{name} holds something other than finite numbers")
    return values


def _damaged(path: Path, problem: object) -> InputError:
    return InputError(f"{path}: this is not a whole brain ({problem}); train it again")
