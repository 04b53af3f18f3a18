"""Finding who covers whom. Tracking data has no such labels, so it is judged from the running."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from touchline.content.coverage.tracking.pairs import Pair
from touchline.content.coverage.tracking.tables import (
    FRAME_RATE,
    SNAPS,
    YARD,
    PlayerTrack,
    TrackedPlay,
)
from touchline.engine.models.arrays import Floats

_ENDS = ("pass_forward", "autoevent_passforward", "pass_shovel", "qb_sack", "qb_strip_sack", "run")
_ELIGIBLE = ("WR", "TE", "RB", "FB", "HB")
_SHORTEST, _LONGEST = 15, 50  # frames from the snap to the throw
_LINED_UP, _STILL_WITH = 8.0, 5.0  # yards apart at the snap and at the throw, at most
_FAITHFUL = 0.8  # the share of frames in which the receiver is the defender's nearest
_FASTEST = 12.0 / YARD / FRAME_RATE  # yards a frame; any faster is a fault in the tracking
_SPLIT_WIDE = 6.0  # yards from the middle of the formation, where positions are unknown


class NoPairError(Exception):
    """Why a play has no pair, worded to follow a count of plays."""


@dataclass(frozen=True, slots=True)
class _Team:
    tracks: list[PlayerTrack]
    places: Floats  # by player, frame and axis


def find_pairs(play: TrackedPlay) -> list[Pair]:
    """Each cornerback who lines up on a wide receiver and stays with him until the throw."""
    if play.label and play.label.coverage == "zone":
        raise NoPairError("labelled zone coverage")
    if play.label and play.label.coverage == "unknown":
        raise NoPairError(f"with the unknown coverage label '{play.label.text}'")
    first, last = _snap_and_throw(play)
    if first is None or last is None:
        raise NoPairError("with no snap or no throw")
    if last - first > _LONGEST and not _has_events(play):
        raise NoPairError("over 5 s long, with no 'event' column to mark the snap and the throw")
    if not _SHORTEST <= last - first <= _LONGEST:
        raise NoPairError("thrown under 1.5 s or over 5 s after the snap")
    defence, receivers = _sides(play, first, last)
    pairs = [_pair(play, d, r, first, last) for d, r in _man_to_man(defence, receivers)]
    if not pairs:
        raise NoPairError("in which no cornerback stayed with one receiver")
    return pairs


def closest_pair(play: TrackedPlay) -> Pair:
    """The defender and receiver who stay nearest, so that a play with no true pair can be shown."""
    first, last = _snap_and_throw(play)
    frames = np.concatenate([[], *(track.rows[:, 0] for track in play.players.values())])
    if not len(frames):
        raise NoPairError("with no players")
    first = int(frames.min()) if first is None else first
    if last is None or last <= first:
        last = min(int(frames.max()), first + _LONGEST)
    defence, receivers = _sides(play, first, last)
    gaps = np.nan_to_num(_gaps(defence, receivers), nan=100.0).mean(axis=2)
    gaps += [0 if track.position in ("WR", "") else 10 for track in receivers.tracks]
    defender, receiver = np.unravel_index(gaps.argmin(), gaps.shape)
    return _pair(play, defence.tracks[defender], receivers.tracks[receiver], first, last)


def _snap_and_throw(play: TrackedPlay) -> tuple[int | None, int | None]:
    tracks = [track for track in play.players.values() if len(track.rows)]
    if tracks and not _has_events(play):  # cut from the snap to the throw
        frames = np.concatenate([track.rows[:, 0] for track in tracks])
        return int(frames.min()), int(frames.max())
    return play.frame_of(*SNAPS), play.frame_of(*_ENDS)


def _has_events(play: TrackedPlay) -> bool:
    return any(track.events for track in play.players.values())


def _sides(play: TrackedPlay, first: int, last: int) -> tuple[_Team, _Team]:
    """The defence, and the offence's eligible receivers."""
    places = {t.id: t.between(first, last) for t in play.players.values()}
    present = [t for t in play.players.values() if not np.isnan(places[t.id][0, 0])]
    if present and all(track.offence is None for track in present):
        _guess_sides(present, places, play.ball.between(first, first)[0])
    defence = [track for track in present if track.offence is False]
    offence = [track for track in present if track.offence]
    middle = np.median([places[track.id][0, 1] for track in offence] or [0.0])
    receivers = [
        track
        for track in offence
        if track.position in _ELIGIBLE
        or (not track.position and abs(places[track.id][0, 1] - middle) > _SPLIT_WIDE)
    ]
    if not defence or not receivers:
        raise NoPairError("whose sides or positions are unknown (put the players file beside it)")
    return (
        _Team(defence, np.array([places[track.id] for track in defence])),
        _Team(receivers, np.array([places[track.id] for track in receivers])),
    )


def _guess_sides(tracks: list[PlayerTrack], places: dict[str, Floats], ball: Floats) -> None:
    """Whoever is nearest the ball at the snap is the centre."""
    if not np.isnan(ball[0]):
        centre = min(tracks, key=lambda track: np.linalg.norm(places[track.id][0] - ball).item())
        for track in tracks:
            track.offence = track.team == centre.team


def _gaps(defence: _Team, receivers: _Team) -> Floats:
    """By defender, receiver and frame."""
    gaps: Floats = np.linalg.norm(defence.places[:, None] - receivers.places[None], axis=3)
    return gaps


def _man_to_man(defence: _Team, receivers: _Team) -> Iterator[tuple[PlayerTrack, PlayerTrack]]:
    gaps = np.nan_to_num(_gaps(defence, receivers), nan=np.inf)
    for index, defender in enumerate(defence.tracks):
        nearest = gaps[index].argmin(axis=0)
        man = nearest[0]
        receiver, apart = receivers.tracks[man], gaps[index, man]
        steps = np.diff([defence.places[index], receivers.places[man]], axis=1)
        if (
            defender.position in ("CB", "")
            and receiver.position in ("WR", "")
            and apart[0] <= _LINED_UP
            and apart[-1] <= _STILL_WITH
            and gaps[:, man, 0].argmin() == gaps[:, man, -1].argmin() == index
            and np.mean(nearest == man) >= _FAITHFUL
            and np.nanmax(np.linalg.norm(steps, axis=2), initial=0.0) <= _FASTEST
        ):
            yield defender, receiver


def _pair(
    play: TrackedPlay, defender: PlayerTrack, receiver: PlayerTrack, first: int, last: int
) -> Pair:
    place = f"{play.path}, {play.name}"
    return Pair(play.path, defender.id, receiver.id, first, last, play.game, play.play, place)
