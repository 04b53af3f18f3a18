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
from touchline.engine.formats.documents import decode_versioned
from touchline.engine.formats.files import MB, is_device_name, opened, replacing
from touchline.engine.formats.paths import files_in
from touchline.engine.models.features import Feature

BRAIN_VERSION = 1
BRAIN_SUFFIX = ".brain"
_NO_DEVICE = "role."  # before a role such as `aux`, whose file Windows would take for a device
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_MANIFEST_BYTES = 32 * MB
MAX_ARRAYS = 10_000
MAX_NUMBER = 1e15
_MANIFEST = "manifest.json"
_PIECE = 2**15  # values
_MOST_NAMED = 4
NOT_PEOPLE = ("scripted:", "brain:", "agent:")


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
    rounds: list[str] | msgspec.UnsetType = msgspec.UNSET  # the names its logs were recorded under

    @property
    def label(self) -> str:
        """What to call it on screen, never passing a script's clone off as a person's."""
        people = [name for name in self.teachers if not name.startswith(NOT_PEOPLE)]
        programs = [name for name in self.teachers if name not in people]
        if len(people) > _MOST_NAMED:
            people = [f"{len(people)} people"]
        if programs or not people:
            scripted = all(name.startswith("scripted:") for name in programs)
            people.insert(0, "a script" if scripted else "a program")
        return f"Clone of {' & '.join(people)}"


@dataclass(frozen=True, slots=True)
class BrainFile:
    manifest: Manifest
    arrays: dict[str, NDArray[Any]]
    path: Path = Path("the new brain")

    def damaged(self, problem: object) -> InputError:
        return _damaged(self.path, problem)


def role_stem(role: str) -> str:
    return _NO_DEVICE + role if is_device_name(role) else role


def role_file(folder: Path, role: str, suffix: str = BRAIN_SUFFIX) -> Path:
    """Where a role's brain is, or will be. One that already has the plain name keeps it."""
    plain, safe = (folder / f"{stem}{suffix}" for stem in (role, role_stem(role)))
    return plain if plain == safe or plain in files_in(folder, suffix) else safe


def role_in(file: Path) -> str:
    role = file.stem.removeprefix(_NO_DEVICE)
    return role if is_device_name(role) else file.stem


def brains_in(folder: Path) -> dict[str, Path]:
    """Each ROLE.brain of a folder, by role."""
    found = {role_in(path): path for path in files_in(folder, BRAIN_SUFFIX)}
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
    with opened(path, MAX_UNPACKED_BYTES) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                _check_members(archive)
                text = _unpacked(archive, _MANIFEST).decode("utf-8-sig")
                manifest = decode_versioned(text, Manifest, BRAIN_VERSION, path, "brain")
                if not _moderate(manifest.model):
                    raise ValueError(f"its model has a number beyond ±{MAX_NUMBER:g}")
                arrays = {
                    name.removesuffix(".npy"): _array(name, _unpacked(archive, name))
                    for name in archive.namelist()
                    if name.endswith(".npy")
                }
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            MemoryError,
            OSError,
            RuntimeError,
            ValueError,
        ) as error:
            raise _damaged(path, error) from error
    return BrainFile(manifest, arrays, path)


def _check_members(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if len(members) > MAX_ARRAYS + 1:
        raise ValueError(f"it has over {MAX_ARRAYS:,} arrays")
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MiB")
    if archive.getinfo(_MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise ValueError(f"its manifest is over {MAX_MANIFEST_BYTES // MB} MB")
    # `zipfile` cannot stop the other methods at the size that a member declares.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise ValueError("it is packed by a method other than deflate")


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than its declared size, which `ZipFile.read` would unpack far beyond."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _array(name: str, content: bytes) -> NDArray[Any]:
    try:
        values: NDArray[Any] = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except Exception as error:  # numpy parses the header as Python, which fails in many ways
        raise ValueError(f"{name} is not an array of numbers") from error
    if values.dtype.kind not in "biuf" or not _moderate(values):
        raise ValueError(f"{name} holds something other than finite numbers within ±{MAX_NUMBER:g}")
    return values


def _moderate(value: Any) -> bool:
    """Whether every real number in it is small enough to be squared in single precision."""
    if isinstance(value, dict | list):
        return all(map(_moderate, value.values() if isinstance(value, dict) else value))
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return (
            -MAX_NUMBER <= float(value.min(initial=0)) <= float(value.max(initial=0)) <= MAX_NUMBER
        )
    return not isinstance(value, float) or abs(value) <= MAX_NUMBER


def _damaged(path: Path, problem: object) -> InputError:
    return InputError(
        f"{path}: this is not a whole brain ({problem}); "
        "train it again, or check that it is the file you meant"
    )
