"""Reading control logs, whole or cut short."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import (
    LOG_SUFFIX,
    LOG_VERSION,
    MAX_LINE,
    MAX_LOG_BYTES,
    Checksum,
    End,
    Header,
    Log,
    PackedHeader,
    PackedRows,
    Row,
)
from touchline.engine.formats.documents import check_bulk, decode_versioned
from touchline.engine.formats.log_packing import (
    check_row,
    may_have_any_shape,
    unpack,
    unpack_header,
)
from touchline.engine.formats.log_spool import RowCollector
from touchline.engine.formats.paths import files_among
from touchline.engine.formats.text import open_lines

_Lines = Iterator[tuple[int, str]]  # those that are not blank, with their numbers
_decode_line = msgspec.json.Decoder(Row | PackedRows | Checksum | End).decode


def read_log(path: Path, *, edited: bool = False) -> Log:
    """A torn last line is dropped with a warning. Damage further in is an error.

    With `edited` a wrong checksum is kept in `Log.damage`, for a caller that will find the tick.
    """
    with _open_log(path) as lines:
        return _read(path, lines, edited)


def read_header(path: Path) -> Header:
    with _open_log(path) as lines:
        return _header(path, lines)[0]


@contextmanager
def _open_log(path: Path) -> Iterator[_Lines]:
    with open_lines(path, MAX_LOG_BYTES, MAX_LINE, verbatim=True) as lines:
        yield ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())


def _read(path: Path, lines: _Lines, edited: bool) -> Log:
    header, crc = _header(path, lines)
    log, rows, unchecked_from = Log(path, header, [], None), RowCollector(path), 1
    for number, text in lines:
        if log.outcome is not None:
            raise _damaged(path, f"line {number}", "there is more after the end row", number)
        line = text.encode()
        try:
            if may_have_any_shape(line):
                check_bulk(line)
            item = _decode_line(line)
        except (msgspec.DecodeError, RecursionError, ValueError) as error:
            if next(lines, None):
                raise _damaged(path, f"line {number}", str(error), number) from error
            log.warnings.append(f"{path}, line {number}: the last line is torn, and was dropped")
            break
        if isinstance(item, (Row, PackedRows)):
            try:
                _collect(rows, item, len(line))
            except (msgspec.DecodeError, RecursionError, ValueError) as error:
                raise _damaged(path, f"line {number}", str(error), number) from error
            crc = zlib.crc32(line, crc)
        elif isinstance(item, Checksum):
            if item.crc32 != crc:
                where = f"lines {unchecked_from}-{number}"
                problem = "the checksum does not match, as happens after any edit"
                damage = _damaged(path, where, problem, unchecked_from)
                if not edited:
                    raise damage
                log.damage = log.damage or damage
            crc, unchecked_from = 0, number + 1
        elif item.ticks != rows.count:
            problem = f"the end row counts {item.ticks} ticks, but {rows.count} are there"
            raise _damaged(path, f"line {number}", problem, number)
        else:
            log.outcome = item.outcome
    log.rows = rows.finish()
    if not isinstance(log.rows, list):  # which a caller may change, and is quick to search
        log.turnover = rows.turnover
    if log.outcome is None:
        log.warnings.append(f"{path}: there is no end row; {rows.count} ticks were read")
    return log


def _collect(collector: RowCollector, item: Row | PackedRows, length: int) -> None:
    if item.tick != collector.count:
        raise ValueError(f"tick {item.tick} stands where tick {collector.count} should")
    if isinstance(item, Row):
        check_row(item)
        collector.add([item], length, None)
    else:
        rows, size = unpack(item)
        for row in rows:
            check_row(row)
        collector.add(rows, size, item)


def log_files(paths: Iterable[Path]) -> list[Path]:
    """The given files and the logs under the given folders, each once. Hidden ones are left."""
    return files_among(paths, LOG_SUFFIX)


def read_logs(
    paths: Iterable[Path],
    warn: Callable[[str], None],
    progress: Callable[[float], None] = lambda share: None,
    *,
    choose: Callable[[list[Path]], list[Path]] = list,
    read: Callable[[Path], Log] = read_log,
) -> Iterator[Log]:
    """Each usable log in turn. A bad one is named and skipped; none at all is an error."""
    paths = list(paths)
    files = choose(log_files(paths))
    usable = 0
    for index, file in enumerate(files):
        progress(index / len(files))
        try:
            log = read(file)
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


def _header(path: Path, lines: _Lines) -> tuple[Header, int]:
    """With its checksum."""
    number, line = next(lines, (0, ""))
    if not line:
        raise InputError(f"{path}: the log is empty; record the round again")
    place = f"{path}, line {number}"
    try:
        packed = decode_versioned(line, PackedHeader, LOG_VERSION, place, "log")
    except ValueError as error:
        raise InputError(
            f"{place}: this is not the header of a control log ({error}); "
            "give a log that Touchline recorded"
        ) from error
    try:
        return unpack_header(packed), zlib.crc32(line.encode())
    except ValueError as error:
        raise _damaged(path, f"line {number}", f"in its scene, {error}", 1) from error


def _damaged(path: Path, where: str, problem: str, first_bad_line: int) -> InputError:
    rescue = f", or keep only the lines before line {first_bad_line}" if first_bad_line > 3 else ""
    return InputError(f"{path}, {where}: the log is damaged ({problem}); restore a copy{rescue}")
