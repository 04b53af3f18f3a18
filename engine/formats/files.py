"""Reading and writing that every format shares."""

import errno
import io
import os
import re
import secrets
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.paths import exists

MB = 10**6

_SEARCHED_FOR = (".brain", ".jsonl", ".toml")  # in folders, by their suffix
_WAITS = (0.01, 0.03, 0.1, 0.3, 0.6)  # s
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)


@contextmanager
def opened(path: Path, max_bytes: int) -> Iterator[io.BufferedReader]:
    """A file to read. One that is too large is refused before any of it is read."""
    if "\x00" in str(path):
        raise InputError(f"{str(path)!r}: no file can have this name; check the path")
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > max_bytes:
                raise too_large(path, max_bytes)
            yield file
    except OSError as error:
        if exists(path) and path.is_dir():
            raise InputError(f"{path}: this is a folder; give one of its files") from error
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the path") from error


def read_bytes(path: Path, max_bytes: int = 1000 * MB) -> bytes:
    with opened(path, max_bytes) as file:
        return file.read()


def too_large(path: Path, max_bytes: int) -> InputError:
    return InputError(
        f"{path}: it holds over {max_bytes // MB:,} MB, the most for a file of its kind; "
        "split it, or check that it is the file you meant"
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that becomes `path` once it is whole, so a crash loses nothing."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; give the name of a file")
        if path.exists() and not path.is_file():  # a pipe or a device, which must stay what it is
            yield path
            return
        target = path.resolve()  # so that a link still leads to it
        temporary = _beside(target, path.suffix)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            move(temporary, target)
        finally:
            _remove_if_able(temporary)  # an error here would hide why the writing failed
    except OSError as error:
        raise unwritable(path, error) from error


@contextmanager
def sole_writer(path: Path, busy: str) -> Iterator[None]:
    """Refuses with `busy` if another process is in here for the same file. A kill frees it."""
    from filelock import FileLock, Timeout  # slow to import, and few commands need it

    with ExitStack() as held:
        try:
            if not path.exists() or path.is_file():  # a pipe or a device can be shared
                target = path.resolve()
                target.parent.mkdir(parents=True, exist_ok=True)
                lock = target.with_name(f".{target.name}.lock")
                held.enter_context(FileLock(lock, blocking=False))
                held.callback(_remove_if_able, lock)  # on Windows, releasing it does so
        except Timeout as error:
            raise InputError(f"{path}: {busy}") from error
        except OSError as error:
            raise unwritable(path, error) from error
        yield


def _remove_if_able(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _beside(target: Path, suffix: str) -> Path:
    """Libraries go by a picture's suffix, but what a crash leaves must not pass for a brain."""
    kept = "" if suffix.lower() in _SEARCHED_FOR else suffix
    return target.with_name(f".{target.stem[:40]}.{secrets.token_hex(4)}.part{kept}")


def move(source: Path, target: Path) -> None:
    _once_closed(lambda: source.replace(target))


def remove(path: Path) -> None:
    try:
        _once_closed(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise unwritable(path, error) from error


def _once_closed(change: Callable[[], object]) -> None:
    """Windows refuses for as long as any program has the file open, as a virus scanner may."""
    for wait in _WAITS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            change()
            return
        time.sleep(wait)
    change()


def unwritable(path: Path, error: OSError) -> TouchlineError:
    """A wrong path is the user's input; a full or failing disk is the job's failure."""
    problem = f"{path}: cannot be written ({error.strerror})"
    if isinstance(error, FileExistsError | NotADirectoryError):
        return InputError(
            f"{path}: cannot be written, as a file is in the way; choose another place"
        )
    if isinstance(error, IsADirectoryError | FileNotFoundError):
        return InputError(f"{problem}; check the path")
    if error.errno in (errno.EINVAL, errno.ENAMETOOLONG):  # such as a ? or a : on Windows
        return InputError(f"{problem}; choose a shorter or plainer name")
    if isinstance(error, PermissionError):  # as Windows says of a table that a spreadsheet has open
        return TouchlineError(f"{problem}; close it if it is open, or choose another place")
    return TouchlineError(f"{problem}; free space or choose another place")


def is_device_name(name: str) -> bool:
    """Whether Windows takes it for a device, as it does in any folder and with any suffix."""
    return bool(_WINDOWS_DEVICE.fullmatch(name.partition(".")[0]))


def safe_stem(text: str) -> str:
    """A file name for any text, which cannot leave its folder or collide with another text's."""
    plain = re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-")[:40]
    if text and plain == text and not is_device_name(text):
        return text
    return f"{plain or 'x'}-{zlib.crc32(text.encode()):08x}"
