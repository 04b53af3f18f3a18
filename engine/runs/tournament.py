"""Sets of clones against each other: every entrant plays every side against every other."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BRAIN_SUFFIX, role_file
from touchline.engine.formats.tabular import as_text
from touchline.engine.learning.likeness import wilson_interval
from touchline.engine.runs.batch import Batch
from touchline.engine.runs.run import Run
from touchline.engine.runs.simulation import Result
from touchline.engine.scenes.scene import Scene
from touchline.engine.seats import bundled_brain


class Record(NamedTuple):
    wins: int
    games: int

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the share of games won."""
        return wilson_interval(self.wins, self.games)


class Standing(NamedTuple):
    entrant: str
    overall: Record
    by_side: dict[str, Record]


@dataclass(frozen=True, slots=True)
class Tournament:
    run: Batch
    sides: list[str]
    pairings: list[tuple[str, ...]]  # an entrant for each side

    def standings(self, results: Iterable[Result]) -> list[Standing]:
        """Best first. An outcome that belongs to no side is won by nobody."""
        outcomes = self.run.runs[0].scene.outcomes
        wins: Counter[tuple[str, str]] = Counter()
        games: Counter[tuple[str, str]] = Counter()
        for result in results:
            winner = outcomes[result.outcome].side if result.outcome in outcomes else None
            pairing = self.pairings[result.game // self.run.games]
            for entrant, side in zip(pairing, self.sides, strict=True):
                games[entrant, side] += 1
                wins[entrant, side] += side == winner
        table = []
        for entrant in dict.fromkeys(entrant for entrant, _ in games):
            records = {
                side: Record(wins[entrant, side], games[entrant, side]) for side in self.sides
            }
            overall = Record(*map(sum, zip(*records.values(), strict=True)))
            table.append(Standing(entrant, overall, records))
        return sorted(table, key=lambda standing: -standing.overall.wins)


def arrange(
    run: Run, entrants: Sequence[str], games: int, warn: Callable[[str], None]
) -> Tournament:
    """Seats that the options fill stay as they are in every game."""
    teams = _teams(run.scene)
    seats = {entrant: _seats(run.scene, entrant, warn) for entrant in entrants}
    if len(seats) < len(teams):
        raise InputError(
            f"{', '.join(entrants)}: a tournament needs {len(teams)} different entrants; "
            "add a folder of brains, `bundled` or `scripted`"
        )
    pairings = list(itertools.permutations(seats, len(teams)))
    runs = []
    for pairing in pairings:
        chosen = {
            role: seats[entrant][role]
            for entrant, roles in zip(pairing, teams.values(), strict=True)
            for role in roles
            if role in seats[entrant]
        }
        runs.append(replace(run, options=replace(run.options, seats=chosen | run.options.seats)))
    labels = [list(map(as_text, pairing)) for pairing in pairings]
    return Tournament(
        Batch(runs, games, [side.lower() for side in teams], labels), list(teams), pairings
    )


def _teams(scene: Scene) -> dict[str, list[str]]:
    """A side's roles are those that its outcomes reward."""
    teams: dict[str, list[str]] = {}
    for outcome in scene.outcomes.values():
        winners = [role for role, reward in outcome.rewards.items() if reward > 0]
        if outcome.side and winners:
            teams[outcome.side] = sorted({*teams.get(outcome.side, ()), *winners})
    if len(teams) < 2:
        raise InputError(
            f"scene.{scene.name}.outcomes: a tournament needs two sides; give each outcome a "
            "`side`, and `rewards` above zero for that side's roles"
        )
    return teams


def _seats(scene: Scene, entrant: str, warn: Callable[[str], None]) -> dict[str, str]:
    folder = Path(entrant)
    if entrant == "scripted" and not folder.is_dir():
        return dict.fromkeys(scene.roles, "scripted")
    files = {role: role_file(folder, role) for role in scene.roles}
    if entrant == "bundled" and not folder.is_dir():
        files |= {role: file for role in scene.roles if (file := bundled_brain(scene, role))}
    seats = {role: str(file) for role, file in files.items() if file.exists()}
    if not seats:
        raise InputError(
            f"{entrant}: it holds no ROLE{BRAIN_SUFFIX} for '{scene.name}'; give a folder that "
            "`touchline train -o` wrote, `bundled` or `scripted`"
        )
    if missing := [role for role in files if role not in seats]:
        warn(f"{entrant} has no brain for {' or '.join(missing)}, so the default stands in.")
    return seats
