"""Logs for tests: as text that can be edited, and of any length."""

import itertools
import zlib

from msgspec.structs import replace

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import Checksum, End
from touchline.engine.formats.log_packing import encode
from touchline.engine.formats.log_reader import read_log


def as_version_1(path):
    """Rewrite a log as the first releases wrote it, with a line of text for each tick."""
    log = read_log(path)
    rows = iter(log.rows)
    with path.open("wb") as file:
        lines = [encode(replace(log.header, version=1))]
        while lines:
            file.write(b"\n".join([*lines, encode(Checksum(zlib.crc32(b"".join(lines)))), b""]))
            lines = [*map(encode, itertools.islice(rows, 60))]
        if log.outcome:
            file.write(encode(End(log.outcome, len(log.rows))) + b"\n")
    return path


def rows_so_far(folder):
    """Of the logs in a folder, which a game may be writing."""
    try:
        return [row for path in sorted(folder.glob("*.jsonl")) for row in read_log(path).rows]
    except InputError:  # its header is not there yet
        return []
