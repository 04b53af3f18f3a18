"""The one way of opening text: as editors and spreadsheets save it, and within a limit."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from touchline.engine.errors import InputError
from touchline.engine.formats.files import MB, opened, too_large

MAX_BYTES = 8 * MB  # unless a format has a limit of its own
MAX_LINE = 1_000_000  # characters, likewise
MAX_EXPANSION = 200  # of a gzipped file; tracking tables shrink about tenfold
TITLE_LINES = 30  # within which a format's own header must start

_BLOCK = 1 << 16  # bytes
_MARKS = {  # UTF-32's first, because one of them starts with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_PLAIN_TEXT = {
    rb"(?s)PK\x03\x04.{26}manifest\.json": "a brain; check that it is the file you meant",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook, a document or a ZIP; save it as CSV or text",
    rb"\{\\rtf": "rich text; save it as plain text",
    rb"(?i)\s*<(!doctype )?html": "a web page; download the raw file instead",
    rb"version \S+git-lfs": "a Git LFS pointer; fetch the file itself with `git lfs pull`",
    rb"[^\n]{0,31}\x00": "not text; check that it is the file you meant",
}
_NOT_UTF8 = re.compile("[\udc80-\udcff]+")  # as `surrogateescape` leaves such bytes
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
    with closing(_passages(path, max_bytes, max_line)) as passages:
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


def _passages(path: Path, max_bytes: int, max_line: int) -> Generator[str]:
    """The text in pieces that hold whole lines."""
    unended: list[str] = []
    number, length = 1, 0
    with closing(_blocks(path, max_bytes)) as blocks:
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
    if last := "".join(unended).rstrip("\x00\x1a"):  # padding, or DOS's end-of-file mark
        yield last


def _blocks(path: Path, max_bytes: int) -> Generator[str]:
    """The text in pieces of about one size, with every line ending made a line feed."""
    decoder = None
    with closing(_unpacked(path, max_bytes)) as blocks:
        for block in blocks:
            decoder = decoder or _decoder(path, block)
            yield _with_windows_accents(decoder.decode(block))
    if decoder is not None:
        yield _with_windows_accents(decoder.decode(b"", final=True))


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


def _decoder(path: Path, start: bytes) -> io.IncrementalNewlineDecoder:
    if encoding := _wide_encoding(start):
        decoder = codecs.getincrementaldecoder(encoding)("replace")
    else:
        for pattern, what in _NOT_PLAIN_TEXT.items():
            if re.match(pattern, start):
                raise InputError(f"{path}: this is {what}")
        decoder = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
    return io.IncrementalNewlineDecoder(decoder, translate=True)


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    if re.match(rb"([\t-~]\x00){4}", start):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(\x00[\t-~]){4}", start) else None


def _with_windows_accents(text: str) -> str:
    """Bytes that are not UTF-8 are taken as Windows-1252, however late in the file they come."""

    def recoded(run: re.Match[str]) -> str:
        return run[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")

    return text if text.isascii() else _NOT_UTF8.sub(recoded, text)


def _tidied(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text)))
    return _CODE_FENCE.sub("", text) if "```" in text else text
