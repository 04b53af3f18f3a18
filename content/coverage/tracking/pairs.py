"""A pairs file: who covered whom, in which tracking file, over which frames."""

import functools
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from touchline.content.coverage.tracking.tables import TrackedPlay
from touchline.engine.errors import InputError
from touchline.engine.formats.paths import exists, named_in
from touchline.engine.formats.tabular import open_sheet, write_rows

PAIR_COLUMNS = {
    "file": ("file",),
    "defender": ("defender_id",),
    "receiver": ("receiver_id",),
    "first": ("first_frame",),
    "last": ("last_frame",),
    "game": ("game_id",),
    "play": ("play_id",),
}
ESSENTIAL = ("file", "defender", "receiver", "first", "last")
MAX_PAIRS = 100_000
MAX_WINDOW = 600  # frames


@dataclass(frozen=True, slots=True)
class Pair:
    file: Path
    defender: str
    receiver: str
    first: int
    last: int  # inclusive
    game: str = ""  # needed only where a file has several plays with both players
    play: str = ""
    place: str = ""  # where it was listed or found, for messages

    @property
    def name(self) -> str:
        return f"{self.defender} on {self.receiver} from frame {self.first}"

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")

    def tracking_file(self) -> Path:
        """It may have been packed or unpacked since it was listed."""
        file = self.file
        other = file.stem if file.suffix.lower() == ".gz" else f"{file.name}.gz"
        for found in (file, named_in(file.parent, other)):
            if exists(found) and found.is_file():
                return found
        raise self.error(f"there is no file {file}; give its path from the pairs file's folder")

    def play_among(self, plays: Sequence[TrackedPlay]) -> TrackedPlay:
        for role, player in (("defender", self.defender), ("receiver", self.receiver)):
            if not any(player in play.players for play in plays):
                raise self.error(
                    f"the {role} {player} is not a player in {self.file}; give an nflId from there"
                )
        fitting = [
            play
            for play in plays
            if {self.defender, self.receiver} <= play.players.keys()
            and self.game in ("", play.game)
            and self.play in ("", play.play)
        ]
        if not fitting:
            raise self.error(
                f"{self.defender} and {self.receiver} share no such play in {self.file}; "
                "check the ids"
            )
        if len(fitting) > 1:
            raise self.error(
                f"{self.defender} and {self.receiver} share {len(fitting)} plays in {self.file}; "
                "say which in the columns game_id and play_id"
            )
        return fitting[0]


def read_pairs(path: Path) -> list[Pair]:
    pairs = []
    find = functools.cache(functools.partial(named_in, path.parent))
    with open_sheet(path, PAIR_COLUMNS, MAX_PAIRS) as sheet:
        sheet.require(*ESSENTIAL)
        for row in sheet:
            sheet.require_filled(row, *ESSENTIAL)
            pair = Pair(
                find(sheet.text(row, "file")),
                sheet.key(row, "defender"),
                sheet.key(row, "receiver"),
                sheet.whole(row, "first"),
                sheet.whole(row, "last"),
                sheet.key(row, "game"),
                sheet.key(row, "play"),
                f"{path}, line {sheet.line}",
            )
            if not 0 < pair.last - pair.first < MAX_WINDOW:
                raise pair.error(
                    f"frames {pair.first} to {pair.last} are no window; "
                    f"give 2 to {MAX_WINDOW} frames, the earlier first"
                )
            if pair.defender == pair.receiver:
                raise pair.error(f"{pair.defender} cannot cover himself; give two players")
            pairs.append(pair)
    if not pairs:
        raise InputError(f"{path}: there is no pair under the header; add a row for each")
    return pairs


def write_pairs(path: Path, pairs: Iterable[Pair]) -> None:
    def relative(file: Path) -> str:
        try:
            return Path(os.path.relpath(file.resolve(), path.resolve().parent)).as_posix()
        except ValueError:  # it is on another of Windows' drives
            return file.resolve().as_posix()

    write_rows(
        path,
        [headings[0] for headings in PAIR_COLUMNS.values()],
        (
            (relative(p.file), p.defender, p.receiver, p.first, p.last, p.game, p.play)
            for p in pairs
        ),
    )
