"""Tracked plays made ready to run again, with everyone who was on the field."""

import functools
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from touchline.content.coverage.plays import MAX_SECONDS, Play, Route
from touchline.content.coverage.tracking.direction import doubts_about
from touchline.content.coverage.tracking.pairing import NoPairError, closest_pair, find_pairs
from touchline.content.coverage.tracking.pairs import Pair, read_pairs
from touchline.content.coverage.tracking.tables import FRAME_RATE, TrackedPlay, read_tracking
from touchline.content.coverage.tracking.tracked_pairs import (
    TrackedPair,
    kind_of_table,
    to_metres,
)
from touchline.engine.errors import InputError
from touchline.engine.models.arrays import Floats

GHOST = "ghost"
BALL = "ball"
_SNAP_FRAMES = 5
_OFF_THE_LINE = 1.0  # m from a receiver to the line of scrimmage, where the ball is not tracked


@dataclass(frozen=True, slots=True)
class RestagedPlay:
    name: str  # the source of examples that come from it
    play: Play  # its routes: `receiver`, `defender`, `ghost`, `ball`, `offence_ID`, `defence_ID`
    scrimmage: float  # m from midfield
    warnings: list[str]


def count_pairs(path: Path) -> int:
    return len(_contents(path, _stamp(path))[0])


def is_among(path: Path, number: int, names: set[str]) -> bool:
    """Whether a pair has one of these names, judged without reading its tracking file."""
    pair = _contents(path, _stamp(path))[0][number]
    return any(name.endswith(f", {pair.name}") and pair.play in name for name in names)


def open_restaged(path: Path, number: int) -> RestagedPlay:
    """The nth pair of a pairs file, or the nth that is found in a tracking file."""
    pairs, plays = _contents(path, _stamp(path))
    if not 0 <= number < len(pairs):
        raise InputError(f"--set pair={number}: {path} has pairs 0 to {len(pairs) - 1}; give one")
    pair = pairs[number]
    source = pair.play_among(plays or read_tracking(pair.tracking_file()))
    tracked = TrackedPair.of(pair, source)
    frames = min(len(tracked.receiver), round(MAX_SECONDS * FRAME_RATE) + 1)

    others = {
        f"{'offence' if track.offence else 'defence'}_{track.id}": track
        for track in source.players.values()
        if track.id not in (pair.defender, pair.receiver)
    }
    runs = {"receiver": tracked.receiver, "defender": tracked.defender, GHOST: tracked.defender}
    for name, track in (others | {BALL: source.ball}).items():
        if len(run := track.run(pair.first, pair.last)):
            runs[name] = to_metres(run, tracked.facing)
    # By the frame that is marked as the snap, the ball is often already on its way back.
    ball = to_metres(source.ball.between(pair.first - _SNAP_FRAMES, pair.first), tracked.facing)
    spot = ball[~np.isnan(ball[:, 0]), 0]
    scrimmage = float(spot[0] if len(spot) else tracked.receiver[0, 0] + _OFF_THE_LINE)
    routes = {name: _route(run[:frames] - (scrimmage, 0.0)) for name, run in runs.items()}
    play = Play(routes, "tracked", f"{tracked.about}, {source.name}", (frames - 1) / FRAME_RATE)
    return RestagedPlay(tracked.name, play, scrimmage, doubts_about([tracked.direction]))


def _route(places: Floats) -> Route:
    return Route(tuple((x, y) for x, y in np.round(places, 3).tolist()), rate=FRAME_RATE)


def _stamp(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


@functools.lru_cache(maxsize=1)
def _contents(path: Path, stamp: int) -> tuple[list[Pair], list[TrackedPlay]]:
    """Kept, since a coach goes through a file pair by pair."""
    if kind_of_table(path) == "pairs":
        return read_pairs(path), []
    plays, pairs, cause = read_tracking(path), [], ""
    for play in plays:
        with suppress(NoPairError):
            pairs += find_pairs(play)
            continue
        try:
            pairs.append(closest_pair(play))
        except NoPairError as reason:
            cause = str(reason)
    if not pairs:
        raise InputError(f"{path}: there is no usable pair, only plays {cause}; use a pairs file")
    return pairs, plays
