"""NFL player-tracking tables: Next Gen Stats, and the Big Data Bowl's from 2019 to 2026.

Everything here is in the file's own yards, axes and frame numbers.
"""

import math
from array import array
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from touchline.content.coverage.tracking.companions import (
    COMPANION_COLUMNS,
    Companions,
    companions_of,
)
from touchline.content.coverage.tracking.coverage_labels import CoverageLabel, label_in
from touchline.engine.errors import InputError
from touchline.engine.formats.tabular import Sheet, open_sheet

FRAME_RATE = 10  # Hz
YARD = 0.9144  # m
FIELD = (120.0, 160 / 3)  # yards, with both end zones
MAX_TRACKS = 500_000  # players times plays, in one file; a season has about 400,000
MAX_GAP = 5  # frames in a row that a track may miss

TRACKING_COLUMNS = {
    **COMPANION_COLUMNS,
    "frame": ("frame", "frameId"),
    "time": ("time",),
    "event": ("event",),
    "frame_type": ("frameType",),
    "direction": ("playDirection",),
    "name": ("displayName", "player_name"),
    "team": ("teamAbbr", "club", "team"),
    "side": ("possessionFlag", "player_side"),
}
ESSENTIAL = ("player", "frame", "x", "y")
SNAPS = ("ball_snap", "autoevent_ballsnap", "snap_direct")  # events

_SIDES = {"1": True, "true": True, "offense": True, "offence": True}
_SIDES |= {"0": False, "false": False, "defense": False, "defence": False}
_OFFENCE = frozenset({"QB", "WR", "TE", "RB", "FB", "HB", "C", "G", "OG", "T", "OT", "OL"})
_FARTHEST = 1000.0  # yards; any further is a mistake in the file


@dataclass(slots=True)
class PlayerTrack:
    id: str = ""  # empty for the ball
    name: str = ""
    position: str = ""
    team: str = ""
    offence: bool | None = None
    events: dict[str, int] = field(default_factory=dict)  # the first frame of each
    samples: "array[float]" = field(default_factory=lambda: array("d"))

    @property
    def rows(self) -> NDArray[np.float64]:
        """Frame, x and y, in the file's order and with its duplicates."""
        return np.frombuffer(self.samples).reshape(-1, 3)

    def between(self, first: int, last: int) -> NDArray[np.float64]:
        """x and y at each frame, NaN where there is none. Of duplicate rows the first counts."""
        places = np.full((max(0, last - first + 1), 2), np.nan)
        rows = self.rows[::-1]
        rows = rows[(rows[:, 0] >= first) & (rows[:, 0] <= last)]
        places[rows[:, 0].astype(int) - first] = rows[:, 1:]
        return places

    def run(self, first: int, last: int) -> NDArray[np.float64]:
        """The same as far as the track goes. A short gap is bridged without looking ahead."""
        places = self.between(first, last)
        known = ~np.isnan(places[:, 0])
        for frame in np.flatnonzero(~known).tolist():
            if frame == 0 or not known[frame : frame + MAX_GAP + 1].any():
                return places[:frame]
            places[frame] = 2 * places[frame - 1] - places[max(0, frame - 2)]
        return places


@dataclass(slots=True)
class TrackedPlay:
    path: Path
    game: str
    play: str
    leftward: bool | None = None  # playDirection says that the offence attacks toward lower x
    label: CoverageLabel | None = None
    players: dict[str, PlayerTrack] = field(default_factory=dict)
    ball: PlayerTrack = field(default_factory=PlayerTrack)  # in the players' frame numbers

    @property
    def name(self) -> str:
        if self.game:
            return f"game {self.game} play {self.play}"
        return f"{self.path.name} play {self.play}" if self.play else self.path.name

    def frame_of(self, *events: str) -> int | None:
        """The frame on which most players have the first of these events that occurs."""
        for event in events:
            frames = Counter(t.events[event] for t in self.players.values() if event in t.events)
            if frames:
                return frames.most_common(1)[0][0]
        return None


def read_tracking(
    path: Path, only: Collection[str] | None = None, companions: Iterable[Path] = ()
) -> list[TrackedPlay]:
    """Every play in a file. Given the ids of `only` some players, it is much quicker."""
    with open_sheet(path, TRACKING_COLUMNS) as sheet:
        sheet.require(*ESSENTIAL)
        plays = _TableReader(sheet, only).read()
    if only is None and not plays:
        raise InputError(f"{path}: there are no rows under the header; give a whole table")
    try:
        _fill_in(plays, companions_of(path, companions))
    except InputError:
        if only is None:  # pairs that are listed can do without
            raise
    return plays


class _TableReader:
    def __init__(self, sheet: Sheet, only: Collection[str] | None) -> None:
        self._sheet, self._only = sheet, only
        self._plays: dict[tuple[str, str], TrackedPlay] = {}
        # The first frame at each time, for the players and for the ball.
        self._clocks: dict[tuple[str, str], tuple[dict[str, int], dict[str, int]]] = {}

    def read(self) -> list[TrackedPlay]:
        sheet, index = self._sheet, self._sheet.index
        identity = [index[name] for name in ("game", "play", "player") if name in index]
        event, frame_type, time = (index.get(name) for name in ("event", "frame_type", "time"))
        known: dict[tuple[str, ...], tuple[PlayerTrack, dict[str, int]] | None] = {}
        for row in sheet:
            who = tuple([row[column] for column in identity])
            if who not in known:
                if len(known) == MAX_TRACKS:
                    raise sheet.error(f"there are over {MAX_TRACKS:,} tracks; split the file")
                known[who] = self._meet(row)
            if (found := known[who]) is None:
                continue
            track, clock = found
            frame, x, y = sheet.whole(row, "frame"), sheet.number(row, "x"), sheet.number(row, "y")
            if abs(x) + abs(y) > _FARTHEST:
                raise sheet.error(f"({x:g}, {y:g}) is far off the field; give x and y in yards")
            if not math.isnan(x + y):
                track.samples.extend((frame, x, y))
            if event is not None and row[event] and (name := sheet.text(row, "event").lower()):
                track.events[name] = min(frame, track.events.get(name, frame))
            if frame_type is not None and row[frame_type].strip().upper() == "SNAP":
                track.events.setdefault("ball_snap", frame)
            if time is not None:
                clock.setdefault(row[time], frame)
        for key, play in self._plays.items():
            players, ball = self._clocks[key]
            lags = Counter(players[time] - frame for time, frame in ball.items() if time in players)
            if len(ball) > 1 and lags:
                play.ball.rows[:, 0] += lags.most_common(1)[0][0]
        return list(self._plays.values())

    def _meet(self, row: list[str]) -> tuple[PlayerTrack, dict[str, int]] | None:
        sheet = self._sheet
        player, key = sheet.key(row, "player"), (sheet.key(row, "game"), sheet.key(row, "play"))
        if self._only is not None and player not in self._only:
            return None
        play = self._plays.setdefault(key, TrackedPlay(sheet.path, *key))
        clocks = self._clocks.setdefault(key, ({}, {}))
        if direction := sheet.text(row, "direction").lower():
            if direction not in ("left", "right"):
                raise sheet.error(f"playDirection is '{direction}'; give left or right")
            play.leftward = direction == "left"
        play.label = play.label or label_in(sheet, row)
        if not player:
            return play.ball, clocks[1]
        track = PlayerTrack(
            player,
            sheet.text(row, "name"),
            sheet.text(row, "position").upper(),
            sheet.text(row, "team").upper(),
            _SIDES.get(sheet.key(row, "side").lower()),
        )
        return play.players.setdefault(player, track), clocks[0]


def _fill_in(plays: list[TrackedPlay], companions: Companions) -> None:
    for play in plays:
        key = play.game, play.play
        play.label = play.label or companions.labels.get(key)
        for track in play.players.values():
            track.position = track.position or companions.positions.get(track.id, "").upper()
        _settle_sides(play.players.values(), companions.possession.get(key, "").upper())


def _settle_sides(tracks: Iterable[PlayerTrack], possession: str) -> None:
    tracks = list(tracks)
    if not any(track.team == possession for track in tracks) or not possession:
        attacking = Counter(track.team for track in tracks if track.position in _OFFENCE)
        possession = attacking.most_common(1)[0][0] if attacking else ""
    for track in tracks:
        if track.offence is None and possession:
            track.offence = track.team == possession
        elif track.offence is None and track.position:
            track.offence = track.position in _OFFENCE
