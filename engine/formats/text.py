"""The one way of opening text: as editors and spreadsheets save it, and within a limit."""

import codecs
import gzip
import io
import itertools
import re
import unicodedata
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import chardet

from touchline.engine.errors import InputError
from touchline.engine.formats.files import MB, opened, too_large

MAX_BYTES = 8 * MB  # unless a format has a limit of its own
MAX_LINE = 1_000_000  # characters, likewise
MAX_EXPANSION = 200  # of a gzipped file; tracking tables shrink about tenfold
TITLE_LINES = 30  # within which a format's own header must start

_BLOCK = 1 << 16  # bytes
_SAMPLE = 500  # blocks (32 MB) from which the encoding is told, so that memory stays bounded
_HEADER = 64  # bytes; a log's header is longer, so a line that ends sooner is a blank one
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_PADDING = "\x00\x1a"  # as a crash leaves, and DOS's end-of-file mark
_OTHER_FORMATS = {
    rb"(?s)PK\x03\x04.{26}manifest\.json": "a brain; check that it is the file you meant",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook, a document or a ZIP; save it as CSV or text",
    rb"Kaydara FBX Binary": "FBX, not text; export it as BVH or OBJ",
    rb"\{\\rtf": "rich text; save it as plain text",
    rb"(?i)\s*<(!doctype )?html": "a web page; download the raw file instead",
    rb"version \S+git-lfs": "a Git LFS pointer; fetch the file itself with `git lfs pull`",
}
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f]")
_INVISIBLE = re.compile("[\u200b\ufeff]")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """All that `open_lines` gives, however long its lines."""
    return "".join(map(_tidied, _passages(path, max_bytes, max_bytes)))


@contextmanager
def open_lines(
    path: Path, max_bytes: int = MAX_BYTES, max_line: int = MAX_LINE, *, verbatim: bool = False
) -> Iterator[Iterator[str]]:
    """A file's lines, without their endings. It may be gzipped, whatever its name.

    It may be in UTF-8, UTF-16, UTF-32 or Windows-1252. Unless `verbatim`, accents are composed,
    and what copying from a web page leaves is cleared away. No line changes its number.
    """
    with closing(_passages(path, max_bytes, max_line, verbatim)) as passages:
        yield (
            line
            for passage in passages
            for line in (passage if verbatim else _tidied(passage)).removesuffix("\n").split("\n")
        )


def has_over(path: Path, lines: int, max_bytes: int) -> bool:
    """Whether it has more lines than this. Counting them is far quicker than parsing them."""
    with closing(_blocks(path, max_bytes)) as blocks:
        for block in blocks:
            if (lines := lines - block.count("\n")) < 0:
                return True
    return False


def _passages(path: Path, max_bytes: int, max_line: int, verbatim: bool = False) -> Generator[str]:
    """The text in pieces that hold whole lines."""
    unended: list[str] = []
    number, length = 1, 0
    with closing(_blocks(path, max_bytes, verbatim)) as blocks:
        for block in blocks:
            whole, ending, rest = block.rpartition("\n")
            length += block.index("\n") if ending else len(block)
            if length > max_line:
                raise InputError(
                    f"{path}, line {number}: the line has over {max_line:,} characters; "
                    "check that it is the file you meant"
                )
            if ending:
                yield "".join([*unended, whole, ending])
                unended, number, length = [], number + block.count("\n"), len(rest)
            unended.append(rest)
    if last := "".join(unended).rstrip(_PADDING):
        yield last


def _blocks(path: Path, max_bytes: int, verbatim: bool = False) -> Generator[str]:
    """The text in pieces of about one size, with every line ending made a line feed."""
    with closing(_unpacked(path, max_bytes)) as blocks:
        start = b"".join(itertools.islice(blocks, 1 if verbatim else _SAMPLE))
        # Of a log only the header counts, so that damage further in is reported by its line.
        length = start.find(b"\n", _HEADER) if verbatim else len(start.rstrip(_PADDING.encode()))
        as_recorded = verbatim and _is_plain_json(start[:length])  # spares 3 ms of guessing
        encoding = "utf-8" if as_recorded else _encoding(path, start, length)
        codec = codecs.getincrementaldecoder(encoding)
        decoder = io.IncrementalNewlineDecoder(codec("replace"), translate=True)
        for block in itertools.chain(iter(partial(io.BytesIO(start).read, _BLOCK), b""), blocks):
            yield decoder.decode(block)
        yield decoder.decode(b"", final=True)


def _unpacked(path: Path, max_bytes: int) -> Generator[bytes]:
    with opened(path, max_bytes) as file:
        packed = file.peek(2).startswith(b"\x1f\x8b")
        stream = gzip.GzipFile(fileobj=file) if packed else file
        size = 0
        try:
            while block := stream.read(_BLOCK):
                size += len(block)
                if size > max_bytes:
                    raise too_large(path, max_bytes)
                if packed and size > MB and file.seekable() and size > MAX_EXPANSION * file.tell():
                    raise InputError(
                        f"{path}: it unpacks to over {MAX_EXPANSION} times its size; "
                        "if you trust it, unpack it first"
                    )
                yield block
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: the file is damaged ({error}); fetch it again") from error


def _is_plain_json(line: bytes) -> bool:
    return line.startswith(b'{"') and line.decode(errors="replace").encode() == line


def _encoding(path: Path, sample: bytes, length: int) -> str:
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, sample):
            raise InputError(f"{path}: this is {what}")
    found = chardet.detect(
        sample, max_bytes=length if length > 0 else _BLOCK, include_encodings=_ENCODINGS
    )
    if found["encoding"] is None:
        # chardet takes control characters for binary data, but a name may have them.
        if b"\0" not in sample and sample.decode(errors="replace").encode() == sample:
            return "utf-8-sig"
        raise InputError(f"{path}: this is not text; check that it is the file you meant")
    return found["encoding"].replace("ascii", "utf-8")  # accents may yet follow the sample


def _tidied(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text)))
    return _CODE_FENCE.sub("", text) if "```" in text else text
