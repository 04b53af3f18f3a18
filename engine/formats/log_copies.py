"""Telling when two logs hold the same round, however they were named or saved."""

import filecmp
import functools
import os
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import LOG_SUFFIX, Header, Log
from touchline.engine.formats.cuts import DROPPED, cuts_file, read_cuts
from touchline.engine.formats.log_reader import read_header, read_log, read_logs
from touchline.engine.formats.log_writer import recorded_name
from touchline.engine.formats.paths import exists, files_in
from touchline.engine.support.wording import counted

_encode = msgspec.json.Encoder(order="sorted").encode


def read_rounds(
    paths: Iterable[Path],
    warn: Callable[[str], None],
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Log]:
    """As `read_logs`, but for learning: each round once, with the cuts of all its copies.

    A round that was dropped in one of the folders is left out of them all.
    """
    rounds: dict[Path, list[Path]] = {}
    dropped: set[str] = set()
    paths = list(paths)

    def choose(files: list[Path]) -> list[Path]:
        dropped.update(_dropped_names(paths, files))
        rounds.update((copies[0], copies) for copies in copies_among(files))
        if twice := [copies for copies in rounds.values() if len(copies) > 1]:
            warn(
                f"{counted(len(twice), 'round')} found more than once will count once; "
                f"for example, {twice[0][1]} repeats {twice[0][0]}"
            )
        return [file for file in files if file in rounds]

    def read(file: Path) -> Log:
        log = read_log(file)
        names = [*map(recorded_name, (log.header, *map(read_header, rounds[file][1:])))]
        if names[0] in dropped:
            raise InputError(f"{file}: a copy of this round was dropped; restore that to use it")
        log.cuts = read_cuts(map(cuts_file, rounds[file], names))
        return log

    return read_logs(paths, warn, progress, choose=choose, read=read)


def copies_among(files: Iterable[Path]) -> list[list[Path]]:
    """The files by round. The fullest copy of each comes first, and of equals the first given.

    A round is its scene, its seed, its players and what they did, whenever it was recorded. A copy
    that was taken while it was being played holds its start. A bad file stands alone.
    """
    alike: dict[object, list[Path]] = defaultdict(list)
    for file in files:
        try:
            alike[_setting(read_header(file))].append(file)
        except InputError:
            alike[file].append(file)
    return [copies for group in alike.values() for copies in _by_play(group)]


def _dropped_names(given: Sequence[Path], files: Sequence[Path]) -> Iterator[str]:
    """Of the rounds that were dropped in the given folders, unless they are among the files."""
    wanted = set(files)
    for top in given:
        for folder, inner, _ in os.walk(top) if exists(top) else ():
            for file in files_in(Path(folder, DROPPED), LOG_SUFFIX) if DROPPED in inner else ():
                with suppress(InputError):
                    if file not in wanted:
                        yield recorded_name(read_header(file))
            inner[:] = [name for name in inner if not name.startswith(".")]


def _setting(header: Header) -> int:
    return zlib.crc32(_encode((header.seed, header.seats, header.scene)))


def _by_play(files: Sequence[Path]) -> list[list[Path]]:
    with suppress(OSError):  # plain copies need not be unpacked
        if all(filecmp.cmp(files[0], other, shallow=False) for other in files[1:]):
            return [list(files)]
    sums = {file: _sums_of(file) for file in files}
    rounds: list[list[Path]] = []
    for file in sorted(files, key=lambda each: -len(sums[each])):
        last = len(sums[file]) - 1
        same = (it for it in rounds if last >= 0 and sums[it[0]][last] == sums[file][last])
        if copies := next(same, None):
            copies.append(file)
        else:
            rounds.append([file])
    return rounds


def _sums_of(file: Path) -> Sequence[int]:
    try:
        status = file.stat()
        return _running_sums(file, status.st_size, status.st_mtime_ns)
    except (OSError, InputError):
        return ()


@functools.lru_cache(maxsize=1000)
def _running_sums(file: Path, *version: int) -> Sequence[int]:
    """A checksum of the play up to each tick."""
    sums, crc = array("L"), 0
    for row in read_log(file).rows:
        sums.append(crc := zlib.crc32(_encode((row.state, row.intents)), crc))
    return sums
