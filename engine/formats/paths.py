"""Finding files as people name them, whichever system they were named on."""

import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def files_in(folder: Path, suffix: str | tuple[str, ...], *, below: bool = False) -> list[Path]:
    """Those whose names end so in any letter case, in order; with `below`, in subfolders too.

    Hidden files and folders are left out, and with them the `._NAME` twins that macOS makes.
    """
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if below and not name.startswith(".")]
        found += [
            Path(parent, name)
            for name in names
            if name.lower().endswith(suffix) and not name.startswith(".")
        ]
    return sorted(found)


def files_among(paths: Iterable[Path], suffix: str | tuple[str, ...]) -> list[Path]:
    """The given files, and those with the suffix under the given folders, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        is_folder = exists(path) and path.is_dir()
        for file in files_in(path, suffix, below=True) if is_folder else [path]:
            files.setdefault(file.resolve() if exists(file) else file, file)
    return list(files.values())


def named_in(folder: Path, written: str) -> Path:
    """The file that a path means when it was written in a file of that folder.

    Slashes may lean either way. Where nothing has a name exactly, the one entry that differs from
    it only in letter case or in how its accents are stored is taken, as Windows and macOS would.
    """
    path = folder
    for part in Path(written.replace("\\", "/")).parts:
        path = path / part if exists(path / part) else _namesake(path, part)
    return path


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, it has an answer for a name that is too long."""
    return os.access(path, os.F_OK) if "\x00" not in str(path) else False


def _namesake(folder: Path, name: str) -> Path:
    with suppress(OSError, ValueError):
        alike = [entry for entry in folder.iterdir() if _folded(entry.name) == _folded(name)]
        if len(alike) == 1:
            return alike[0]
    return folder / name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
