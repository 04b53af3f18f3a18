"""Person or clone? Pairs of replays, and the guesses that people make about them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import Log
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import unwritable
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.text import read_text
from touchline.engine.learning.likeness import wilson_interval
from touchline.engine.players.archive import RecordedRound
from touchline.engine.players.home import clone_folder
from touchline.engine.players.restaging import RecordedPart, Stager, play_staged
from touchline.engine.players.roster import RosterEntry
from touchline.engine.schedule import to_ticks

CLIP_SECONDS = 12.0  # from the start of a round
_GUESSES = "guesses.jsonl"


class Guess(msgspec.Struct, frozen=True):
    at: str  # ISO 8601
    log: str  # the name of the person's round
    actor: str
    clone: int  # its checksum at the time
    right: bool


class GuessTally(NamedTuple):
    right: int = 0
    made: int = 0

    def verdict(self) -> str:
        """It claims no more than the 95% interval allows."""
        if not self.made:
            return "Nobody has guessed yet."
        low, high = wilson_interval(self.right, self.made)
        if low > 0.5:
            return "People can tell them apart."
        if high < 0.5:
            return "People take the clone for the person."
        return "That is near a coin toss." if high - low < 0.4 else "It is too early to say."


@dataclass(frozen=True, slots=True)
class ReplayPair:
    part: RecordedPart
    clips: tuple[Log, Log]
    person: int  # which of the clips is theirs


def guesses_about(scene: str, owner: str) -> list[Guess]:
    """A line that is damaged is passed over."""
    found = []
    with suppress(InputError):
        for line in read_text(_file(scene, owner)).splitlines():
            with suppress(ValueError):
                found.append(decode(line, Guess))
    return found


def tally_of(scene: str, owner: str) -> GuessTally:
    guesses = guesses_about(scene, owner)
    return GuessTally(sum(each.right for each in guesses), len(guesses))


class Quiz:
    """Of one person. No round is asked about twice, since the answer was shown the first time."""

    def __init__(
        self, stager: Stager, entry: RosterEntry, rounds: Sequence[RecordedRound], seed: int
    ) -> None:
        self._stager, self._entry, self._random = stager, entry, Random(seed)
        self._seats = entry.seats(stager.app, stager.scene)
        parts = [each for each in stager.parts_of(entry.name, rounds) if each.role in self._seats]
        asked = {(each.log, each.actor) for each in guesses_about(stager.scene.name, entry.name)}
        self.has_rounds = bool(parts) and entry.origin != "bundled"
        self.left = [each for each in parts if (each.round.path.name, each.actor) not in asked]
        self._random.shuffle(self.left)

    def next_pair(self) -> ReplayPair | None:
        """The clone plays from the same start. Both clips are cut by the same rule."""
        while self.left and self.has_rounds:
            part = self.left.pop()
            with suppress(InputError):  # the log is damaged, or its rules do not fit the clone
                staging, theirs = self._stager.again(part), read_log(part.round.path)
                app, seats = self._stager.app, self._seats[part.role]
                (played,) = play_staged(app, [(staging, staging.seed)], seats, CLIP_SECONDS)
                person, clips = self._random.randrange(2), (_clip(theirs), _clip(played))
                return ReplayPair(part, (clips[person], clips[1 - person]), person)
        return None

    def guess(self, pair: ReplayPair, person: int) -> bool:
        """Keep the guess that this clip is the person's, and return whether it is."""
        now, part = datetime.now(UTC).isoformat(timespec="seconds"), pair.part
        right = person == pair.person
        guess = Guess(now, part.round.path.name, part.actor, self._entry.checksum, right)
        path = _file(self._stager.scene.name, self._entry.name)
        try:
            with path.open("a+b") as file:
                file.seek(max(0, file.tell() - 1))
                torn = file.read(1) not in (b"", b"\n")
                file.seek(0, 2)
                file.write(b"\n" * torn + msgspec.json.encode(guess) + b"\n")
        except OSError as error:
            raise unwritable(path, error) from error
        return right


def _clip(log: Log) -> Log:
    """Without its file, its seats and its controls."""
    ticks = min(len(log.rows), to_ticks(CLIP_SECONDS))
    rows = [msgspec.structs.replace(log.rows[tick], pads={}) for tick in range(ticks)]
    ended = len(log.rows) < to_ticks(CLIP_SECONDS)
    header = msgspec.structs.replace(log.header, seats={}, created="")
    return Log(Path(), header, rows, log.outcome if ended else None)


def _file(scene: str, owner: str) -> Path:
    return clone_folder(scene, owner) / _GUESSES
