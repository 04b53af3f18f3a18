"""Tracked pairs in the game's terms: metres from midfield, with the offence attacking +x."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from touchline.content.coverage.tracking import pairs, tables
from touchline.content.coverage.tracking.companions import TABLE_SUFFIXES, is_companion
from touchline.content.coverage.tracking.direction import Direction, direction_of, doubts_about
from touchline.content.coverage.tracking.pairing import NoPairError, find_pairs
from touchline.content.coverage.tracking.pairs import Pair
from touchline.content.coverage.tracking.tables import FIELD, MAX_GAP, YARD, TrackedPlay
from touchline.engine.errors import InputError
from touchline.engine.formats.paths import files_in
from touchline.engine.formats.tabular import open_sheet
from touchline.engine.models.arrays import Floats
from touchline.engine.runs.training import Progress
from touchline.engine.support.wording import counted

_MIDFIELD = np.array(FIELD) / 2


class UnusableError(InputError):
    """A pair whose players are there, but not over its window."""


@dataclass(frozen=True, slots=True)
class TrackedPair:
    """One defender on one receiver, at each frame from the window's first."""

    pair: Pair
    number: int  # of the pair, counted from 0
    game: str
    name: str  # the source of its examples
    about: str
    direction: Direction
    receiver: Floats
    defender: Floats  # it may end sooner than the receiver's, but has two frames

    @property
    def facing(self) -> float:
        return self.direction.facing

    @classmethod
    def of(cls, pair: Pair, play: TrackedPlay, number: int = 0) -> Self:
        players = play.players[pair.defender], play.players[pair.receiver]
        defender, receiver = runs = [track.run(pair.first, pair.last) for track in players]
        for track, run in zip(players, runs, strict=True):
            if len(run) < 2:
                raise UnusableError(
                    f"{pair.place}: {track.id} is not tracked at frames {pair.first} and "
                    f"{pair.first + 1} of {pair.file}; check first_frame"
                )
        direction = direction_of(play, pair)
        return cls(
            pair,
            number,
            play.game or str(pair.file),
            f"{play.name}, {pair.name}",
            " on ".join(track.name or track.id for track in players),
            direction,
            to_metres(receiver, direction.facing),
            to_metres(defender[: len(receiver)], direction.facing),
        )

    def receiver_throughout(self) -> Floats:
        """To the window's end: if his track stops short he runs on as over a gap, then stands."""
        missing = self.pair.last - self.pair.first + 1 - len(self.receiver)
        steps = np.minimum(np.arange(1, missing + 1), MAX_GAP)[:, None]
        before, last = self.receiver[-2:]
        return np.vstack([self.receiver, last + steps * (last - before)])

    def to_yards(self, places: Floats) -> Floats:
        """Back to the tracking file's own units and axes."""
        yards: Floats = places * self.facing / YARD + _MIDFIELD
        return yards


def game_in(name: str) -> str:
    """The part of a pair's name that says which game it is from, or else which file."""
    return name.rpartition(", ")[0].partition(" play ")[0]


def to_metres(yards: Floats, facing: float) -> Floats:
    metres: Floats = (yards - _MIDFIELD) * YARD * facing
    return metres


@dataclass(slots=True)
class FoundPairs:
    pairs: list[TrackedPair] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # of tracking data, that were read
    searched: int = 0  # plays in which pairs were looked for, not given
    passed_over: Counter[str] = field(default_factory=Counter)  # those with none, by reason

    @property
    def reasons(self) -> str:
        return "; ".join(f"{count} {why}" for why, count in self.passed_over.most_common())


def kind_of_table(path: Path) -> str:
    """`pairs`, `tracking` or `companion`: whichever its header is most like."""
    with open_sheet(path, {**tables.TRACKING_COLUMNS, **pairs.PAIR_COLUMNS}) as sheet:
        if sum(map(sheet.has, pairs.ESSENTIAL)) >= 2:
            return "pairs"
        return "companion" if is_companion(sheet) else "tracking"


def gather_pairs(
    paths: Sequence[Path],
    progress: Progress = lambda doing, share: None,
    warn: Callable[[str], None] = lambda message: None,
) -> FoundPairs:
    """The pairs that pairs files list or, given none, those found in tracking files."""
    named = ", ".join(map(str, paths[:3])) + (" and others" if len(paths) > 3 else "")
    kinds = {path: kind_of_table(path) for path in paths if not path.is_dir()}
    companions = [path for path, kind in kinds.items() if kind == "companion"]
    found = FoundPairs()
    if lists := [path for path, kind in kinds.items() if kind == "pairs"]:
        listed = [pair for path in lists for pair in pairs.read_pairs(path)]
        found.files = list({pair.tracking_file() for pair in listed})
        read = {file.resolve() for file in found.files}
        for path, kind in kinds.items():
            if kind == "tracking" and path.resolve() not in read:
                warn(f"Skipped {path}: no pair is listed in it; give it without a pairs file.")
        found.pairs = sorted(_listed(listed, companions, progress, warn), key=lambda t: t.number)
        cause = "no window is tracked; check first_frame and last_frame"
    else:
        files = [path for path, kind in kinds.items() if kind == "tracking"]
        files += [file for path in paths if path.is_dir() for file in _tracking_in(path, warn)]
        files = found.files = list({file.resolve(): file for file in files}.values())
        for index, file in enumerate(files):
            progress("Finding pairs", index / len(files))
            _search(file, companions, found, warn)
        cause = (
            f"its plays are {found.reasons}; list the pairs in a pairs file"
            if files
            else "there is no tracking table; give one with the columns nflId, frame, x and y"
        )
    if not found.pairs:
        raise InputError(f"{named}: there is no usable pair: {cause}")
    for doubt in doubts_about(tracked.direction for tracked in found.pairs):
        warn(doubt)
    return found


def _listed(
    listed: list[Pair], companions: list[Path], progress: Progress, warn: Callable[[str], None]
) -> Iterator[TrackedPair]:
    by_file: dict[Path, dict[int, Pair]] = defaultdict(dict)
    for number, pair in enumerate(listed):
        by_file[pair.file][number] = pair
    not_man: dict[str, list[Pair]] = defaultdict(list)  # by label
    for index, group in enumerate(by_file.values()):
        progress("Reading", index / len(by_file))
        wanted = {player for pair in group.values() for player in (pair.defender, pair.receiver)}
        file = next(iter(group.values())).tracking_file()
        plays = tables.read_tracking(file, wanted, companions)
        plays_of: dict[str, dict[int, TrackedPlay]] = defaultdict(dict)
        for order, play in enumerate(plays):
            for player in play.players:
                plays_of[player][order] = play
        for number, pair in group.items():
            theirs = plays_of[pair.defender] | plays_of[pair.receiver]
            play = pair.play_among([*theirs.values()])
            try:
                tracked = TrackedPair.of(pair, play, number)
            except UnusableError as error:
                warn(f"Skipped {error}")
                continue
            if (end := pair.first + len(tracked.defender) - 1) < pair.last:
                ends_sooner = len(tracked.defender) < len(tracked.receiver)
                lost = pair.defender if ends_sooner else pair.receiver
                warn(
                    f"{pair.place}: {lost}'s track ends at frame {end}, before {pair.last}; "
                    "later frames are neither learned from nor scored."
                )
            if play.label and play.label.coverage in ("zone", "unknown"):
                not_man[play.label.text].append(pair)
            yield tracked
    for label, (first, *others) in not_man.items():
        warn(
            f"{first.place}: this play's coverage is labelled '{label}', but listed pairs count "
            f"as man-to-man; remove any that is not ({counted(1 + len(others), 'pair')} in all)."
        )


def _tracking_in(folder: Path, warn: Callable[[str], None]) -> Iterator[Path]:
    for path in files_in(folder, TABLE_SUFFIXES, below=True):
        if path.is_file():
            try:
                if kind_of_table(path) == "tracking":
                    with open_sheet(path, tables.TRACKING_COLUMNS) as sheet:
                        sheet.require(*tables.ESSENTIAL)
                    yield path
            except InputError as error:
                warn(f"Skipped {error}")


def _search(
    file: Path, companions: list[Path], found: FoundPairs, warn: Callable[[str], None]
) -> None:
    plays = tables.read_tracking(file, companions=companions)
    unknown = (play.label for play in plays if play.label and play.label.coverage == "unknown")
    for label in {label.text: label for label in unknown}.values():
        warn(
            f"{label.place}: the coverage label '{label.text}' is unknown, so its plays are "
            "skipped; write man or zone, or leave it empty."
        )
    if not any(track.position for play in plays for track in play.players.values()):
        warn(f"{file} gives no positions, so they are guessed; put the players file beside it.")
    for play in plays:
        found.searched += 1
        try:
            for pair in find_pairs(play):
                found.pairs.append(TrackedPair.of(pair, play, len(found.pairs)))
        except NoPairError as reason:
            found.passed_over[str(reason)] += 1
        except UnusableError:
            found.passed_over["with a gap in a track at the snap"] += 1
