"""Which way a tracked play runs. People often turn plays round and leave `playDirection` be."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from touchline.content.coverage.tracking.pairs import Pair
from touchline.content.coverage.tracking.tables import SNAPS, TrackedPlay
from touchline.engine.support.wording import counted

_ONSIDE = 0.5  # yards along the field between opponents at the snap, at least
_DOWNFIELD = 2.0  # yards that a receiver must gain for his route to show the direction
_OVERRULED = "so the direction is taken from the players"
_IN_DOUBT = "but too little to overrule it; correct it, or mark the snap in an 'event' column"


@dataclass(frozen=True, slots=True)
class Direction:
    facing: float  # -1 if the offence attacks toward lower x
    file: Path
    play: str
    conflict: str = ""  # what was done, if the players contradict `playDirection`


def direction_of(play: TrackedPlay, pair: Pair) -> Direction:
    """At the snap a defender is on the side that he defends. Later he may be trailing."""
    defender, receiver = play.players[pair.defender], play.players[pair.receiver]

    def lead_at(frame: int) -> float:
        return float((defender.between(frame, frame) - receiver.between(frame, frame))[0, 0])

    snap = play.frame_of(*SNAPS)
    lead, route = lead_at(pair.first), receiver.run(pair.first, pair.last)[:, 0]
    gain = float(route[-1] - route[0])
    if snap is not None and abs(lead_at(snap)) >= _ONSIDE:
        signs = {_sign(lead_at(snap))}
    else:
        signs = {_sign(x) for x, least in ((lead, _ONSIDE), (gain, _DOWNFIELD)) if abs(x) >= least}
    if play.leftward is None:
        return Direction(signs.pop() if len(signs) == 1 else _sign(lead), play.path, play.name)
    stated = -1.0 if play.leftward else 1.0
    if signs == {-stated}:
        return Direction(-stated, play.path, play.name, _OVERRULED)
    return Direction(stated, play.path, play.name, _IN_DOUBT if -stated in signs else "")


def doubts_about(directions: Iterable[Direction]) -> list[str]:
    """A warning for each kind of conflict, which names the first play that has it."""
    conflicts: dict[str, dict[tuple[Path, str], None]] = defaultdict(dict)
    for each in directions:
        if each.conflict:
            conflicts[each.conflict][each.file, each.play] = None
    return [
        f"{file}, {play}: the players contradict playDirection here "
        f"({counted(1 + len(others), 'play')} in all), {conflict}."
        for conflict, ((file, play), *others) in conflicts.items()
    ]


def _sign(value: float) -> float:
    return -1.0 if value < 0 else 1.0
