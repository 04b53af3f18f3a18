"""Reading control logs, whole or cut short."""

import codecs
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import (
    LOG_SUFFIX,
    LOG_VERSION,
    Checksum,
    End,
    Header,
    Log,
    Row,
)
from touchline.engine.formats.files import read_bytes

_decode_line = msgspec.json.Decoder(Row | Checksum | End).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class _Version(msgspec.Struct, tag="touchline-log"):
    version: int


def read_log(path: Path, *, edited: bool = False) -> Log:
    """A torn last line is dropped with a warning. Damage further in is an error.

    With `edited` a wrong checksum is kept in `Log.damage`, for a caller that will find the tick.
    """
    text = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not lines:
        raise InputError(f"{path}: the log is empty; record the round again")
    log = Log(path, _header(path, lines[0][1]), [], None)
    crc, unchecked_from = zlib.crc32(lines[0][1]), 1
    for number, line in lines[1:]:
        if log.outcome is not None:
            raise _damaged(path, f"line {number}", "there is more after the end row", number)
        try:
            item = _decode_line(line)
        except _UNREADABLE as error:
            if number != lines[-1][0]:
                raise _damaged(path, f"line {number}", str(error), number) from error
            log.warnings.append(f"{path}, line {number}: the last line is torn, and was dropped")
            break
        if isinstance(item, Row):
            if item.tick != len(log.rows):
                problem = f"tick {item.tick} stands where tick {len(log.rows)} should"
                raise _damaged(path, f"line {number}", problem, number)
            if not item.state.keys() >= item.intents.keys() >= item.started.keys():
                raise _damaged(path, f"line {number}", "an actor has no state or intent", number)
            log.rows.append(item)
            crc = zlib.crc32(line, crc)
        elif isinstance(item, Checksum):
            if item.crc32 != crc:
                where = f"lines {unchecked_from}-{number}"
                damage = _damaged(path, where, "the checksum does not match", unchecked_from)
                if not edited:
                    raise damage
                log.damage = log.damage or damage
            crc, unchecked_from = 0, number + 1
        elif item.ticks != len(log.rows):
            problem = f"the end row counts {item.ticks} ticks, but {len(log.rows)} are there"
            raise _damaged(path, f"line {number}", problem, number)
        else:
            log.outcome = item.outcome
    if log.outcome is None:
        log.warnings.append(f"{path}: there is no end row; {len(log.rows)} ticks were read")
    return log


def log_files(paths: Iterable[Path]) -> list[Path]:
    """The given files and the logs under the given folders, each once. Hidden ones are left."""
    files: dict[Path, Path] = {}
    for path in paths:
        found = [path]
        if path.is_dir():
            found = [
                file
                for file in sorted(path.rglob(f"*{LOG_SUFFIX}"))
                if not any(part.startswith(".") for part in file.relative_to(path).parts)
            ]
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def read_logs(
    paths: Iterable[Path],
    warn: Callable[[str], None],
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Log]:
    """Each usable log in turn. A bad one is named and skipped; none at all is an error."""
    paths = list(paths)
    files = log_files(paths)
    usable = 0
    for index, file in enumerate(files):
        progress(index / len(files))
        try:
            log = read_log(file)
        except InputError as error:
            warn(f"Skipped {error}")
            continue
        for warning in log.warnings:
            warn(warning)
        if log.rows:
            usable += 1
            yield log
    if not usable:
        raise InputError(
            f"{', '.join(map(str, paths))}: there is no usable {LOG_SUFFIX} log here; "
            "record some with `touchline play` or `touchline simulate --logs DIR`"
        )


def _header(path: Path, line: bytes) -> Header:
    try:
        version = msgspec.json.decode(line, type=_Version).version
        if version > LOG_VERSION:
            raise InputError(
                f"{path}, line 1: this is a version {version} log, and this Touchline reads up to "
                f"version {LOG_VERSION}; upgrade Touchline"
            )
        return msgspec.json.decode(line, type=Header)
    except _UNREADABLE as error:
        raise InputError(
            f"{path}, line 1: this is not the header of a control log ({error}); "
            "give a log that Touchline recorded"
        ) from error


def _damaged(path: Path, where: str, problem: str, first_bad_line: int) -> InputError:
    rescue = f", or keep only the lines before line {first_bad_line}" if first_bad_line > 3 else ""
    return InputError(f"{path}, {where}: the log is damaged ({problem}); restore a copy{rescue}")
