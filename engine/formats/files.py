"""Reading and writing that every format shares."""

import codecs
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from touchline.engine.errors import InputError, TouchlineError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the path") from error


def read_text(path: Path) -> str:
    """Text as editors save it: UTF-8 or UTF-16 with any byte-order mark, or Windows-1252."""
    raw = read_bytes(path)
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = raw.decode("utf-16", errors="replace")
    else:
        try:
            text = raw.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = raw.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
        temporary = target.with_name(f".{target.stem}.{os.getpid()}.part{path.suffix}")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error


def unwritable(path: Path, error: OSError) -> TouchlineError:
    """A wrong path is the user's input; a full or failing disk is the job's failure."""
    wrong_path = (FileExistsError, IsADirectoryError, NotADirectoryError, FileNotFoundError)
    kind = InputError if isinstance(error, wrong_path) else TouchlineError
    return kind(f"{path}: cannot be written ({error.strerror}); free space or choose another place")


def safe_stem(text: str) -> str:
    """A file name for any text, which cannot leave its folder or collide with another text's."""
    plain = re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-")[:40]
    return plain if plain == text and text else f"{plain or 'x'}-{zlib.crc32(text.encode()):08x}"
