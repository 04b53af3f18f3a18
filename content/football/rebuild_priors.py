"""Rebuilds football's priors: `python -m touchline.content.football.rebuild_priors`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from touchline.content.football import sparring
from touchline.engine.clone.brain import Clone
from touchline.engine.formats.play_table import PlayTable, join
from touchline.engine.games import load_app, open_scene
from touchline.engine.learning.examples import Example, examples_by_role
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.network_method import table_of
from touchline.engine.match import Match
from touchline.engine.runs.memory_log import MemoryLog
from touchline.engine.runs.training import Progress
from touchline.engine.scenes.tables import Location
from touchline.systems.app.cli.output import progress_bar
from touchline.systems.brains.scripted import style_seat

PLAYERS = 500  # of each role
ROUNDS = 20  # for each player, each against other opponents
_ANYWHERE = {  # in some rounds, so that a clone knows what to do where its person never was
    "offence_x": [-23.0, -8.0],
    "offence_y": [-9.0, 9.0],
    "defence_x": [-23.5, -0.5],
    "defence_y": [-9.7, 9.7],
}


def rebuild(output: Path = Path(__file__).parent / "brains", players: int = PLAYERS) -> None:
    with progress_bar() as report:
        for role, table in _sparring(players, report).items():
            clone = Clone.learn(table, None, 0, partial(report, f"Learning {role}"))
            clone = replace(clone, teachers=["scripted:sparring"], games=[], learned=[])
            clone.save(output / f"{role}.prior.brain")


def _sparring(players: int, report: Progress) -> dict[str, PlayTable]:
    app, random = load_app(), Random(0)
    app.scripts.update(sparring.SCRIPTS)
    usual, anywhere = open_scene(app), open_scene(app, settings=_ANYWHERE)
    seats = {}
    for name, declared in usual.roles.items():
        built_in = list(declared.styles.values())
        styles = [sparring.made_up(name, built_in, random) for _ in range(players)]
        seats[name] = [style_seat(str(n), each, Location(name)) for n, each in enumerate(styles)]
    tables: dict[str, list[PlayTable]] = {role: [] for role in seats}
    for turn in range(ROUNDS):
        report("Playing", turn / ROUNDS)
        examples: dict[str, list[Example]] = {role: [] for role in seats}
        draws = [random.sample(each, players) for each in seats.values()]
        for game, drawn in enumerate(zip(*draws, strict=True), turn * players):
            scene, memory_log = anywhere if turn % 4 == 3 else usual, MemoryLog()
            lineup = {role: [seat] for role, seat in zip(seats, drawn, strict=True)}
            with Match(app, scene, lineup, game, journal=memory_log) as match:
                match.play()
            for role, found in examples_by_role(
                replace(memory_log.log(), path=Path(str(game))), scene
            ).items():
                examples[role] += found
        for role, found in examples.items():
            tables[role].append(table_of(Lesson(usual, role, found, {}, print), named=True))
    return {role: join(parts, role) for role, parts in tables.items()}


if __name__ == "__main__":
    rebuild()
