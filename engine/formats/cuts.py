"""The stretches of a round that nothing learns from. They are kept beside its log."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import Cut
from touchline.engine.formats.documents import decode_versioned
from touchline.engine.formats.files import remove, replacing
from touchline.engine.formats.paths import exists
from touchline.engine.formats.text import read_text

CUTS_SUFFIX = ".cuts"
CUTS_VERSION = 1
MAX_CUTS = 1000
DROPPED = ".dropped"
"""A folder beside the logs. It is hidden, so `train` and `export` pass it by."""


class _CutsFile(msgspec.Struct):
    version: int
    cuts: Annotated[list[Cut], msgspec.Meta(max_length=MAX_CUTS)]


def cuts_file(log: Path, name: str) -> Path:
    """It has the name that the round was recorded under, so the log may be renamed or dropped."""
    folder = log.parent.parent if log.parent.name == DROPPED else log.parent
    return folder / f"{name}{CUTS_SUFFIX}"


def read_cuts(files: Iterable[Path]) -> list[Cut]:
    """Those of all the files that exist."""
    cuts = []
    for file in filter(exists, dict.fromkeys(files)):
        try:
            text = read_text(file)
            cuts += decode_versioned(text, _CutsFile, CUTS_VERSION, file, "list of cuts").cuts
        except ValueError as error:
            raise InputError(
                f"{file}: this list of cuts is damaged ({error}); mend it, or delete it to learn "
                "from the whole round"
            ) from error
    return merged(cuts)


def write_cuts(file: Path, cuts: Iterable[Cut]) -> None:
    if not (joined := merged(cuts)):
        remove(file)
        return
    if len(joined) > MAX_CUTS:
        raise InputError(f"{file}: a round may have {MAX_CUTS:,} cuts; make longer ones")
    with replacing(file) as temporary:
        temporary.write_bytes(encoded(joined))


def encoded(cuts: list[Cut]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_CutsFile(CUTS_VERSION, cuts)))


def merged(cuts: Iterable[Cut]) -> list[Cut]:
    """By actor and then in order, with those that touch made one."""
    joined: list[Cut] = []
    for cut in sorted(cuts, key=lambda each: (each.actor, each.start)):
        if joined and (last := joined[-1]).actor == cut.actor and cut.start <= last.stop:
            joined[-1] = Cut(last.start, max(last.stop, cut.stop), cut.actor)
        else:
            joined.append(cut)
    return joined


def without(cuts: Iterable[Cut], kept: Cut) -> list[Cut]:
    """What is left of the cuts once a stretch is put back, for its actor or else for all."""
    left = []
    for cut in cuts:
        if kept.actor not in ("", cut.actor):
            left.append(cut)
            continue
        parts = (cut.start, min(cut.stop, kept.start)), (max(cut.start, kept.stop), cut.stop)
        left += [Cut(start, stop, cut.actor) for start, stop in parts if start < stop]
    return left
