"""Play tables: a row for each decision of one player, with what they saw and what they did."""

import hashlib
import itertools
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.paths import files_among
from touchline.engine.formats.play_cells import Cells, ColumnReader, check_marks, joined
from touchline.engine.formats.tabular import Sheet, from_text, open_sheet
from touchline.engine.support.wording import counted

GAME, TIME, PLAYER = KEYS = "game", "time", "player"
SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
MAX_ROWS = 5_000_000
MAX_COLUMNS = 300
JITTER = 0.35  # of a step, by which a row may come early or late
_ROUNDING = 0.0101  # s; times with two decimals are this uneven
_PAUSES = 0.02  # the share of a game's steps that may be longer gaps
_CHUNK = 20_000  # rows

Warn = Callable[[str], None]
Rows = NDArray[np.intp]


class Segment(NamedTuple):
    """One player's rows, unbroken: a whole game, unless it had pauses."""

    game: str
    player: str
    start: int
    stop: int


@dataclass(frozen=True, slots=True)
class PlayTable:
    source: str  # for messages
    rate: float  # rows a second
    state: dict[str, Cells]
    actions: dict[str, Cells]
    segments: list[Segment]  # in order, covering every row
    weights: NDArray[np.float64]  # of each row, in learning

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def players(self) -> list[str]:
        return list(dict.fromkeys(segment.player for segment in self.segments))

    @property
    def games(self) -> list[str]:
        return list(dict.fromkeys(segment.game for segment in self.segments))

    def only(self, segments: Sequence[Segment]) -> "PlayTable":
        """Those segments, or parts of segments."""
        rows = np.concatenate([np.arange(segment.start, segment.stop) for segment in segments])
        return replace(
            self,
            state={name: cells.at(rows) for name, cells in self.state.items()},
            actions={name: cells.at(rows) for name, cells in self.actions.items()},
            segments=_end_to_end(segments),
            weights=self.weights[rows],
        )


def plain(heading: str) -> str:
    """The same for `Self X`, `self.x` and `SELF_X`."""
    return re.sub(r"(?<=\w)[\s.-]+(?=\w)", "_", heading.strip()).casefold()


def action_names(given: Sequence[str] | str) -> list[str]:
    """From a list, or from `move,kick`."""
    names = [name.strip() for name in (given.split(",") if isinstance(given, str) else given)]
    names = list({plain(name): name for name in names if name}.values())
    if not names or set(map(plain, names)) & set(KEYS):
        raise InputError(
            f"actions '{','.join(names)}': name the columns that hold what the player did, such "
            "as move,kick; game, time and player cannot be among them"
        )
    return names


def read_play_tables(
    paths: Iterable[Path],
    actions: Sequence[str],
    player: str | None = None,
    warn: Warn = lambda message: None,
    progress: Callable[[float], None] = lambda share: None,
) -> PlayTable:
    """Files and folders as one table. A bad file among good ones is named and skipped."""
    paths = list(paths)
    source, files = ", ".join(map(str, paths)), files_among(paths, SUFFIXES)
    if not files:
        raise InputError(f"{source or 'tables'}: there is no .csv table here; check the path")
    tables, faults = [], []
    names: set[str] = set()
    seen: dict[tuple[str, bytes], set[tuple[Path, str]]] = {}
    repeats: list[str] = []
    for number, file in enumerate(files):
        progress(number / len(files))
        try:
            table = _read(file, actions, warn)
        except InputError as error:
            faults.append(error)
            continue
        # Files that name nobody are one player's, unless one of them is asked for by its name.
        unnamed = (files[0] if player is None else file).name.partition(".")[0]
        named = [each._replace(player=each.player or unnamed) for each in table.segments]
        names.update(each.player for each in named)
        theirs = [each for each in named if not player or plain(each.player) == plain(player)]
        new = []
        for each, content in zip(theirs, _contents(table, theirs), strict=True):
            # One table may hold the same play under two numbers, as a game without chance gives.
            places = seen.setdefault((plain(each.player), content), set())
            if any(other != file or game == each.game for other, game in places):
                repeats.append(each.game)
            else:
                places.add((file, each.game))
                new.append(each)
        if new:
            tables.append(table.only(new))
        if sum(map(len, tables)) > MAX_ROWS:
            raise InputError(f"{source}: there are over {MAX_ROWS:,} rows; give fewer tables")
    for fault in faults if names else faults[1:]:
        warn(f"Skipped {fault}")
    if repeats:
        games = counted(len(set(repeats)), "game")
        warn(f"{games} found more than once will count once; for example, {repeats[0]}")
    if not names:
        raise faults[0]
    if not tables:
        raise InputError(
            f"{source}: nobody called '{player}' played; {suggest(player or '', names)}"
        )
    return join(tables, source)


def _contents(table: PlayTable, segments: Sequence[Segment]) -> list[bytes]:
    """A digest of each one's cells, whatever the order of the columns and of their words."""
    digests = [hashlib.blake2b(digest_size=16) for _ in segments]
    columns = {plain(name): cells for name, cells in (table.state | table.actions).items()}
    for name, cells in sorted(columns.items()):
        values = np.nan_to_num(cells.values, nan=-math.inf) + 0.0
        if cells.words:
            sums = [*(zlib.crc32(word.casefold().encode()) for word in cells.words), -math.inf]
            values = np.array(sums)[values.clip(-1).astype(int)]
        for digest, each in zip(digests, segments, strict=True):
            digest.update(name.encode() + values[each.start : each.stop].tobytes())
    return [digest.digest() for digest in digests]


def join(tables: Sequence[PlayTable], source: str) -> PlayTable:
    first = max(tables, key=len)
    for table in tables:
        check_rate(table, first.rate, f"those of {first.source}")
        for one, other in ((table, first), (first, table)):
            known = set(map(plain, one.state))
            if lacking := [name for name in other.state if plain(name) not in known]:
                raise InputError(
                    f"{one.source}: there is no column '{lacking[0]}', which {other.source} has; "
                    "add it, even if empty, or learn from the two separately"
                )
    states = [{plain(name): cells for name, cells in table.state.items()} for table in tables]
    return PlayTable(
        source,
        first.rate,
        {name: joined(name, [each[plain(name)] for each in states]) for name in first.state},
        {name: joined(name, [each.actions[name] for each in tables]) for name in first.actions},
        _end_to_end([segment for table in tables for segment in table.segments]),
        np.concatenate([table.weights for table in tables]),
    )


def check_rate(table: PlayTable, rate: float, whose: str) -> None:
    if not math.isclose(table.rate, rate, rel_tol=0.1):
        raise InputError(
            f"{table.source}: its rate is {table.rate:g} rows a second, and {whose} come at "
            f"{rate:g}; record them all at one rate"
        )


def _read(path: Path, actions: Sequence[str], warn: Warn) -> PlayTable:
    with open_sheet(path, {name: (name,) for name in (*KEYS, *actions)}, MAX_ROWS) as sheet:
        places = _places(sheet, actions)
        readers = {name: ColumnReader(path, name) for name in places if name not in (GAME, PLAYER)}
        keys: dict[tuple[str, str], int] = {}
        owners: list[int] = []
        lines: list[int] = []
        numbered = ((sheet.line, row) for row in sheet)
        while chunk := list(itertools.islice(numbered, _CHUNK)):
            numbers, rows = zip(*chunk, strict=True)
            cells = list(zip(*rows, strict=True))
            for name, reader in readers.items():
                reader.add(cells[places[name]], numbers)
            players = cells[places[PLAYER]] if PLAYER in places else [""] * len(rows)
            pairs = zip(cells[places[GAME]], players, strict=True)
            owners += [keys.setdefault(pair, len(keys)) for pair in pairs]
            lines += numbers
    check_marks(path, readers, sheet.delimiter)
    count = len(lines)
    if count and (sheet.cut_short or [*readers.values()][-1].ends_oddly()):
        warn(f"{path}, line {lines[-1]}: the last row is cut short, and was left out")
        count -= 1
    if count < 2:
        raise InputError(f"{path}: there are too few rows to learn from; record some play")
    columns = {name: reader.cells(count, name in actions) for name, reader in readers.items()}
    times = columns.pop(TIME).required(path, TIME, lines)
    names = _tidied(keys)
    places_of = {name: place for place, name in reversed([*enumerate(names)])}
    whose = np.array([places_of[name] for name in names])[owners[:count]]
    order = whose.argsort(kind="stable")
    rate, starts = _steps(path, times[order], whose[order], np.array(lines)[order], warn)
    segments = [
        Segment(
            f"{path.name}:{names[whose[order[start]]][0]}",
            names[whose[order[start]]][1],
            start,
            stop,
        )
        for start, stop in itertools.pairwise([*starts, count])
    ]
    columns = {name: cells.at(order) for name, cells in columns.items()}
    done = {name: columns.pop(name) for name in actions}
    return PlayTable(str(path), rate, columns, done, segments, np.ones(count))


def _places(sheet: Sheet, actions: Sequence[str]) -> dict[str, int]:
    """Of each column, in order. Keys and actions go by the names that were asked for."""
    asked = {plain(name): name for name in (*KEYS, *actions)}
    top, places = f"{sheet.path}, line {sheet.header_line}", {}
    headings = [from_text(heading.strip()) for heading in sheet.header]
    for heading, count in Counter(map(plain, filter(None, headings))).items():
        if count > 1:
            raise InputError(f"{top}: two columns are called '{heading}'; rename or remove one")
    for place, heading in enumerate(headings):
        if heading:
            places[asked.get(plain(heading), heading)] = place
    for name in (*actions, GAME, TIME):
        if name not in places:
            remedy = suggest(name, places.keys() - KEYS) if name in actions else "add it"
            kind = "action column" if name in actions else "column"
            raise InputError(f"{top}: the header has no {kind} '{name}'; {remedy}")
    if len(places) > MAX_COLUMNS:
        raise InputError(
            f"{top}: it has over {MAX_COLUMNS} columns; remove those that matter least"
        )
    return places


def _tidied(keys: Mapping[tuple[str, str], int]) -> list[tuple[str, str]]:
    """Each game and player, in one spelling however the rows had them."""
    spellings: dict[str, str] = {}

    def tidy(cell: str) -> str:
        text = re.sub(r"^(\d+)[.,]0+$", r"\1", from_text(cell.strip()))
        return spellings.setdefault(text.casefold(), text)

    return [(tidy(game), tidy(player)) for game, player in keys]


def _steps(
    path: Path, times: NDArray[np.float64], whose: Rows, lines: Rows, warn: Warn
) -> tuple[float, list[int]]:
    """The rate, and the rows at which segments start."""
    steps, within = np.diff(times), whose[1:] == whose[:-1]
    if not (forward := steps[within & (steps > 0)]).size:
        raise InputError(
            f"{path}, line {lines[1]}: time never advances within a game; give each player's "
            "rows of a game in time order, with time in seconds"
        )
    usual = float(np.median(forward))
    slack = max(JITTER * usual, _ROUNDING * (2 * usual > _ROUNDING))
    even = within & (steps > 0) & (np.abs(steps - usual) <= slack)
    # A recorder that was started again may use a game's number again.
    firsts = times[np.searchsorted(whose, whose[1:])]
    restarts = (steps < 0) & (times[1:] <= firsts) & np.roll(even, 1) & np.roll(even, -1)
    odd = within & ~even & ~restarts
    allowance = np.maximum(1, _PAUSES * np.bincount(whose))
    many = (np.bincount(whose[1:], odd, len(allowance)) > allowance)[whose[1:]]
    if (faults := np.flatnonzero(odd & (many | (steps <= 0)))).size:
        at = faults[0]
        raise InputError(
            f"{path}, line {lines[at + 1]}: the rate is uneven: time goes from {times[at]:g} to "
            f"{times[at + 1]:g}, and its usual step is {usual:g} s; record at a steady rate, in "
            "time order, and give a `player` column if several people share a game"
        )
    if odd.any():
        warn(
            f"{path}, line {lines[odd.argmax() + 1]}: the rate is uneven here; "
            f"each such step in time ({odd.sum()} in all) was taken for a pause"
        )
    rate = 1 / float(steps[even].mean() if even.any() else usual)
    return float(f"{rate:.3g}"), [0, *(np.flatnonzero(~even) + 1).tolist()]


def _end_to_end(segments: Sequence[Segment]) -> list[Segment]:
    stops = itertools.accumulate(segment.stop - segment.start for segment in segments)
    return [
        segment._replace(start=stop - (segment.stop - segment.start), stop=stop)
        for segment, stop in zip(segments, stops, strict=True)
    ]
