"""Many matches without a window, in this process or in several."""

import functools
import itertools
import pickle
from collections.abc import Iterator
from typing import NamedTuple

from touchline.engine.errors import InputError
from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.seats import Lineup
from touchline.engine.setup import Setup

_GAMES_PER_TASK = 25  # enough to dwarf the cost of sending a task


class Result(NamedTuple):
    game: int
    seed: int
    outcome: str
    seconds: float


def simulate(setup: Setup, games: int, jobs: int = 1) -> Iterator[Result]:
    """Each game's result, in order. The number of jobs changes nothing but the time taken."""
    if setup.scene.time_limit is None:
        raise InputError(f"{setup.recipe.scene}: this scene has no time limit; give --seconds")
    lineup = setup.lineup()  # even for several jobs, so that a wrong seat is refused at once
    if jobs == 1:
        return (play_game(setup, lineup, game) for game in range(games))
    from joblib import Parallel, delayed

    size = max(1, min(_GAMES_PER_TASK, games // jobs))
    recipe = pickle.dumps(setup.recipe)
    tasks = (
        delayed(_play_games)(recipe, range(games)[n : n + size]) for n in range(0, games, size)
    )
    return itertools.chain.from_iterable(Parallel(n_jobs=jobs, return_as="generator")(tasks))


def play_game(setup: Setup, lineup: Lineup, game: int) -> Result:
    log = LogWriter(setup.recipe.logs) if setup.recipe.logs else None
    with setup.match(lineup, game, log) as match:
        outcome = match.play()
    if log and log.failure:
        raise log.failure
    return Result(game, match.seed, outcome, round(match.seconds, 4))


def _play_games(recipe: bytes, games: range) -> list[Result]:
    setup, lineup = _prepared(recipe)
    return [play_game(setup, lineup, game) for game in games]


@functools.lru_cache(maxsize=1)
def _prepared(recipe: bytes) -> tuple[Setup, Lineup]:
    """Once for each worker. The recipe comes pickled because that makes it a cache key."""
    setup = pickle.loads(recipe).prepare()
    return setup, setup.lineup()
