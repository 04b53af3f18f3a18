"""What the recorded rounds say about people: how much each has played, and against whom."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from touchline.engine.formats.control_log import PEOPLE, StoredSeat
from touchline.engine.players.archive import RecordedRound

_RECENT = 60  # rounds, from which line-ups are taken

PlayedLineup = Mapping[str, StoredSeat]
"""By actor."""


class PlayHistory:
    def __init__(self, rounds: Callable[[], Sequence[RecordedRound]]) -> None:
        """`rounds` lists them, newest first."""
        self._rounds = rounds
        self._people: dict[Path, set[str]] = {}  # so that each log is opened once

    def forget(self) -> None:
        """Call this when rounds have passed to another name."""
        self._people.clear()

    def counts(self, without: Path | None = None) -> Counter[str]:
        """The kept rounds of each person, by their name in lower case. `without` is under way."""
        counts: Counter[str] = Counter()
        unfinished = without.resolve() if without else None
        for each in self._rounds():
            if not each.dropped and each.path != unfinished:
                counts.update(self._people_of(each))
        return counts

    def lineups(self) -> list[PlayedLineup]:
        """Those of recent rounds. First come the latest people's, the most played of them first."""
        played = (each for each in self._rounds() if not each.dropped and self._people_of(each))
        recent = list(islice(played, _RECENT))
        seatings = Counter(tuple(each.seated.items()) for each in recent)

        def precedence(seating: tuple[tuple[str, StoredSeat], ...]) -> tuple[bool, int]:
            return _people_in(dict(seating)) != self._people_of(recent[0]), -seatings[seating]

        return [dict(seating) for seating in sorted(seatings, key=precedence)]

    def _people_of(self, recorded: RecordedRound) -> set[str]:
        if recorded.path not in self._people:
            self._people[recorded.path] = _people_in(recorded.seated)
        return self._people[recorded.path]


def _people_in(lineup: PlayedLineup) -> set[str]:
    return {seat.name.casefold() for seat in lineup.values() if seat.source in PEOPLE}
