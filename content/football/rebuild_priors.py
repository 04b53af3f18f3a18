"""Rebuilds football's priors: `python -m touchline.content.football.rebuild_priors [SCENE]`."""

import sys
from dataclasses import replace
from functools import partial
from operator import add
from pathlib import Path
from random import Random

from touchline.content.football import sparring
from touchline.engine.clone.brain import Clone
from touchline.engine.formats.play_table import PlayTable, join
from touchline.engine.games import load_app, open_scene
from touchline.engine.learning.examples import Example, examples_by_role
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.network_method import table_of
from touchline.engine.runs.simulation import play_out, whole_log
from touchline.engine.runs.training import Progress
from touchline.engine.scenes.tables import Location
from touchline.systems.app.cli.output import progress_bar
from touchline.systems.brains.scripted import style_seat

PLAYERS = {"football": 500, "football_arcade": 200}  # of each role
ROUNDS = 20  # for each player, each against other opponents
_AT_ONCE = 50  # rounds, whose logs wait in memory
_ANYWHERE = {  # in some rounds, so that a clone knows what to do where its person never was
    "offence_x": [-23.0, -8.0],
    "offence_y": [-9.0, 9.0],
    "defence_x": [-23.5, -0.5],
    "defence_y": [-9.7, 9.7],
}


def rebuild(output: Path | None = None, players: int = 0, scene: str = "football") -> None:
    output = output or open_scene(load_app(), scene).bundled_brains or Path()
    with progress_bar() as report:
        for role, table in _sparring(scene, players or PLAYERS[scene], report).items():
            clone = Clone.learn(table, None, 0, partial(report, f"Learning {role}"))
            clone = replace(clone, teachers=["scripted:sparring"], games=[], learned=[])
            clone.save(output / f"{role}.prior.brain")


def _sparring(scene_name: str, players: int, report: Progress) -> dict[str, PlayTable]:
    app, random = load_app(), Random(0)
    app.scripts.update(sparring.SCRIPTS)
    usual, anywhere = open_scene(app, scene_name), open_scene(app, scene_name, _ANYWHERE)
    made_up = sparring.made_up_with_buttons if usual.fields else sparring.made_up
    seats = {}
    for name, declared in usual.roles.items():
        built_in = list(declared.styles.values())
        styles = [made_up(name, built_in, random) for _ in range(players)]
        seats[name] = [style_seat(str(n), each, Location(name)) for n, each in enumerate(styles)]
    tables: dict[str, list[PlayTable]] = {role: [] for role in seats}
    for turn in range(ROUNDS):
        report("Playing", turn / ROUNDS)
        examples: dict[str, list[Example]] = {role: [] for role in seats}
        draws = [random.sample(each, players) for each in seats.values()]
        scene = anywhere if turn % 4 == 3 else usual
        lineups = [
            {role: [seat] for role, seat in zip(seats, drawn, strict=True)}
            for drawn in zip(*draws, strict=True)
        ]
        for first in range(0, players, _AT_ONCE):
            some, seed_of = lineups[first : first + _AT_ONCE], partial(add, turn * players + first)
            settings, count = [(scene, lineup) for lineup in some], len(some)
            for game, *_, memory_log in play_out(app, settings, seed_of, count, count, whole_log):
                log = replace(memory_log.log(), path=Path(str(game)))
                for role, found in examples_by_role(log, scene).items():
                    examples[role] += found
        for role, found in examples.items():
            tables[role].append(table_of(Lesson(usual, role, found, {}, print), named=True))
    return {role: join(parts, role) for role, parts in tables.items()}


if __name__ == "__main__":
    rebuild(scene=sys.argv[1] if sys.argv[1:] else "football")
