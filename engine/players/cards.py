"""What the roster says about each clone. The slow parts are measured once, and kept."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import msgspec
import numpy as np

from touchline.engine.errors import InputError
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import replacing
from touchline.engine.formats.log_reader import read_log
from touchline.engine.formats.text import read_text
from touchline.engine.match import game_seed
from touchline.engine.players import clones, ladder
from touchline.engine.players.archive import RecordedRound
from touchline.engine.players.guessing import GuessTally, tally_of
from touchline.engine.players.habit_wording import habit_list_of
from touchline.engine.players.home import brains_folder, clone_folder
from touchline.engine.players.names import CLONE_OF, owner_named_in
from touchline.engine.players.profile import (
    Colours,
    HeldOutLikeness,
    Profile,
    colours_of,
    read_profile,
)
from touchline.engine.players.restaging import RecordedPart, Stager, Staging, play_staged
from touchline.engine.players.roster import RosterEntry, roster_of
from touchline.engine.players.style import ActorPlay, habits_in, in_common, play_of
from touchline.engine.plugins import App
from touchline.engine.runs.playback import recorded_scene
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import SIMULATION_VERSION, TICK
from touchline.engine.seats import Seat
from touchline.engine.support.wording import counted

HELD_OUT = 4  # one round in so many
_TRIALS = 40  # rounds that a brain plays in a role,
_TRIAL_TICKS = 75_000  # or fewer if they hold more than this, summed over what moves
_WAVE = 10  # trials that are played at once
_LONGEST_TRIAL = 45.0  # s
_MOST_STAGED = 12  # recorded rounds, whose opponents the trials meet in turn
_NOBODYS = Colours("#f5f5f5", "#4a2c17")  # for a clone of scripts, or of many people


class Measurements(msgspec.Struct, frozen=True):
    habits: list[str] = []
    seconds: int = 0  # of its owner's play here
    likeness: HeldOutLikeness | None = None
    problem: str = ""  # why it cannot play
    complete: bool = False  # the likeness has been tried


@dataclass(frozen=True, slots=True)
class Card:
    entry: RosterEntry
    colours: Colours
    measured: Measurements
    profile: Profile
    rating: ladder.Rating | None
    guesses: GuessTally

    @property
    def likeness(self) -> HeldOutLikeness | None:
        return self.measured.likeness or self.profile.likeness

    @property
    def seconds(self) -> int:
        return min(self.measured.seconds + self.profile.seconds, 10**6)

    @property
    def learned_from(self) -> str:
        if not self.entry.logs:
            return "An unknown number of rounds"
        rounds, seconds = counted(len(self.entry.logs), "round"), self.seconds
        time = f"{seconds / 60:.0f} min" if seconds >= 90 else f"{seconds} s"
        return f"{rounds}, {time}" if seconds else rounds

    @property
    def no_likeness(self) -> str:
        """Why it has none."""
        if self.entry.origin != "learned":
            return "The rounds that it learned from are not on this machine"
        if self.measured.complete:
            return f"It takes {HELD_OUT} whole rounds in one role to measure this"
        return "Measuring…"

    @property
    def foresight(self) -> float | None:
        """What a bundled clone shows in place of a likeness."""
        return self.entry.accuracy if self.entry.origin == "bundled" else None


def cards_of(scene: Scene) -> list[Card]:
    """With whatever has been measured so far."""
    roster, kept = roster_of(scene), _kept(scene)
    rated = ladder.ratings(scene, roster)
    cards = []
    for entry in roster:
        own = entry.origin != "bundled"
        cards.append(
            Card(
                entry,
                colours_of(scene.name, entry.name)
                if owner_named_in(CLONE_OF + entry.name)
                else _NOBODYS,
                kept.get(_key(entry), Measurements()),
                read_profile(clone_folder(scene.name, entry.name)) if own else Profile(),
                rated.get(entry.checksum),
                tally_of(scene.name, entry.name) if own else GuessTally(),
            )
        )
    return cards


def measure_cards(
    app: App, scene: Scene, rounds: Sequence[RecordedRound], only: RosterEntry | None = None
) -> Iterator[tuple[str, float]]:
    """All the habits, and then each likeness. Yields what comes next, and the share done."""
    roster = roster_of(scene)
    stager, kept = Stager(app, scene, roster), _kept(scene)
    wording = zlib.crc32(repr(habit_list_of(app.library, scene)).encode())
    if _read(scene).wording != wording:
        kept = {}
    chosen = [only] if only else sorted(roster, key=_newest_first)
    due = [(entry, False) for entry in chosen if _key(entry) not in kept]
    due += [(it, True) for it in chosen if not kept.get(_key(it), Measurements()).complete]
    for number, (entry, likeness) in enumerate(due):
        so_far = kept.get(_key(entry), Measurements())
        if so_far.complete:
            continue
        yield f"{'Testing' if likeness else 'Watching'} {entry.name}", number / len(due)
        theirs = [] if entry.origin == "bundled" else clones.rounds_of(entry.name, rounds)
        taught = clones.teaching(theirs)
        try:
            if likeness:
                found = _held_out_likeness(stager, entry, taught)
                so_far = msgspec.structs.replace(so_far, likeness=found, complete=True)
            else:
                ticks = sum(it.end.ticks for it in taught if it.end and it.path.name in entry.logs)
                habits = _habits(stager, entry, taught)
                so_far = Measurements(habits, round(ticks * TICK), complete=not taught)
        except InputError as error:
            so_far = msgspec.structs.replace(so_far, problem=str(error), complete=True)
        kept[_key(entry)] = so_far
        latest = dict([*kept.items()][-len(roster) - 50 :])  # some more, for an undo
        present = {key: kept[key] for key in map(_key, roster) if key in kept}
        with replacing(_file(scene)) as temporary:
            stored = _KeptMeasurements(SIMULATION_VERSION, wording, latest | present)
            temporary.write_bytes(msgspec.json.encode(stored))


def _newest_first(entry: RosterEntry) -> tuple[bool, float]:
    """Whoever opens the roster is most likely waiting for the clone that has just come."""
    with suppress(OSError):
        return entry.origin == "bundled", -max(it.stat().st_mtime for it in entry.brains.values())
    return True, 0.0


def _habits(stager: Stager, entry: RosterEntry, rounds: Sequence[RecordedRound]) -> list[str]:
    """Against the opponents that it was learned with, or else the usual ones."""
    app, scene = stager.app, stager.scene
    declared, seats = habit_list_of(app.library, scene), entry.seats(app, scene)
    others = sorted({each.to for each in declared.wordings.values() if each.to})
    parts = stager.parts_of(entry.name, rounds)
    roles = [role for role in seats if any(each.role == role for each in parts)] or [*seats]
    if twins := [role for role in roles if role in scene.table.sides][1:]:
        roles.remove(twins[0])
    plays, owners = [], []
    for role in roles:
        own = [each for each in parts if each.role == role]
        stagings = _stagings(stager, own) or [*filter(None, [stager.afresh(role)])]
        plays += _trials(app, stagings, seats[role], _TRIALS, others)
        owners += _recorded(app, own[:_TRIALS], others)
    return habits_in(scene, declared, plays, owners)


def _held_out_likeness(
    stager: Stager, entry: RosterEntry, rounds: Sequence[RecordedRound]
) -> HeldOutLikeness | None:
    """The clone has learned from every round, so a copy is learned without some."""
    app, scene = stager.app, stager.scene
    parts = stager.parts_of(entry.name, rounds)
    by_role = {role: [each for each in parts if each.role == role] for role in entry.brains}
    held = {each.round for own in by_role.values() for each in own[HELD_OUT - 1 :: HELD_OUT]}
    if not held:
        return None
    others = [each for each in rounds if each not in held]
    copy = clones.learn(app, scene, entry.name, others, lambda doing, share: None).brains
    figures, weights, tested = [], [], 0
    for role, own in by_role.items():
        tests = [each for each in own if each.round in held]
        reference = _recorded(app, tests)
        theirs = _recorded(app, [each for each in own if each.round not in held][:_TRIALS])
        if not (reference and theirs and role in copy):
            continue
        stagings = _stagings(stager, tests)
        brain = [app.brains[copy[role].manifest.kind](app, scene, role, copy[role])]
        ours, usual = (
            _trials(app, stagings, seats, max(len(theirs), _TRIALS // 2))
            for seats in (brain, stager.defaults[role])
        )
        if ours and usual:
            figures.append([in_common(scene, reference, each) for each in (ours, theirs, usual)])
            weights.append(sum(each.seconds for each in reference))
            tested += len(reference)
    if not figures:
        return None
    clone, owner, bundled = np.average(figures, axis=0, weights=weights).clip(0, 1).tolist()
    return HeldOutLikeness(clone, owner, bundled, tested)


def _stagings(stager: Stager, parts: Sequence[RecordedPart]) -> list[Staging]:
    stagings = []
    for part in parts[:: -(-len(parts) // _MOST_STAGED) or 1]:
        with suppress(InputError):  # a damaged log
            stagings.append(stager.again(part))
    return stagings


def _trials(
    app: App,
    stagings: Sequence[Staging],
    seats: Sequence[Seat],
    count: int,
    others: Sequence[str] = (),
) -> list[ActorPlay]:
    """From fresh starts."""
    trials = [(it, game_seed(0, -1 - n)) for n, it in zip(range(count), cycle(stagings))]
    plays, room = [], _TRIAL_TICKS
    while trials and room > 0:
        wave, trials = trials[:_WAVE], trials[_WAVE:]
        longest = min(_LONGEST_TRIAL, _TRIAL_TICKS * TICK / len(wave[0][0].lineup))
        for (staging, _), log in zip(wave, play_staged(app, wave, seats, longest), strict=True):
            plays.append(play_of(staging.scene, log, staging.actor, others))
            room -= len(log.rows) * len(log.rows[0].state)
    return [*filter(None, plays)]


def _recorded(
    app: App, parts: Sequence[RecordedPart], others: Sequence[str] = ()
) -> list[ActorPlay]:
    plays = []
    for part in parts:
        with suppress(InputError):  # a damaged log
            log = read_log(part.round.path)
            plays.append(play_of(recorded_scene(app, log), log, part.actor, others))
    return [*filter(None, plays)]


class _KeptMeasurements(msgspec.Struct):
    """It can be deleted."""

    simulation: int = 0
    wording: int = 0  # a checksum of the scene's habits
    by_clone: dict[str, Measurements] = {}


def _key(entry: RosterEntry) -> str:
    return f"{entry.origin} {entry.checksum}"


def _file(scene: Scene) -> Path:
    return brains_folder(scene.name) / "cards.json"


def _read(scene: Scene) -> _KeptMeasurements:
    try:
        return decode(read_text(_file(scene)), _KeptMeasurements)
    except (InputError, ValueError):
        return _KeptMeasurements()


def _kept(scene: Scene) -> dict[str, Measurements]:
    stored = _read(scene)
    return stored.by_clone if stored.simulation == SIMULATION_VERSION else {}
