"""Rebuilds the team game's brains: `python -m touchline.content.duel.rebuild_team_brains`."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from touchline.engine.clone.brain import Clone
from touchline.engine.clone.samples import TableArrays
from touchline.engine.clone.training import held_out_scores
from touchline.engine.formats.play_table import PlayTable, join
from touchline.engine.games import load_app, open_scene
from touchline.engine.learning.examples import Example, examples_by_role
from touchline.engine.learning.lesson import Lesson
from touchline.engine.learning.network_method import by_actor, table_of
from touchline.engine.plugins import App
from touchline.engine.runs.simulation import play_out, whole_log
from touchline.engine.runs.training import Progress
from touchline.engine.scenes.actions import ActionSet
from touchline.engine.scenes.scene import Scene
from touchline.engine.scenes.tables import Location
from touchline.engine.seats import Seat, brain_seat, make_seat
from touchline.systems.app.cli.output import progress_bar
from touchline.systems.brains.scripted import style_seat

_PLAYERS = 48  # in the prior
_LONGEST = 25.0  # s of a point
_SIDES = (2, 3, 2, 4, 3, 5)  # small teams give fewer rows, but more of them are on the ball
_OFF_THE_BALL = 0.4  # the weight of such a row; the few on the ball decide the game
_UNSEEN = 100_000  # the first seed of the games that the bundled clone is scored on


def rebuild_prior(app: App, folder: Path, report: Progress, games: int = 24) -> None:
    """From many players, since one sure player would outweigh a person's first minutes of play."""

    def anybody(scene: Scene, role: str, game: int) -> Seat:
        number = Random(f"{role} {game}").randrange(_PLAYERS)
        random, style = (
            Random(number),
            scene.roles[role].styles["passer" if number % 3 else "chaser"],
        )
        delay, wobble, lapse = (random.uniform(0, most) for most in (0.25, 0.3, 0.6))
        tuning = style.tuning | ({"late": delay} if number % 3 else {})
        style = replace(style, delay=delay, wobble=wobble, lapse=lapse, tuning=tuning)
        return style_seat(str(number), style, Location(role))

    tables = [_table(lesson, named=True) for lesson in _practice(app, anybody, games, report)]
    replace(_learn(tables, report), games=[]).save(folder / "prior.brain")


def rebuild_bundled(app: App, folder: Path, report: Progress, games: int = 36) -> None:
    """From the passer without its delay, since a network sees the present.

    Half the games are the prior's, with the passer's answers, so that it learns to mend mistakes.
    """

    def player(scene: Scene, role: str, game: int) -> Seat:
        if game % 4 < 2:
            return brain_seat(app, scene, role, folder / "prior.brain")
        style = scene.roles[role].styles["passer"]
        style = replace(style, delay=0.0, lapse=0.0, tuning=style.tuning | {"late": 0.0})
        return style_seat("passer", style, Location(role))

    def as_the_passer(lesson: Lesson) -> Lesson:
        role = lesson.scene.roles[lesson.role]
        style, actions = role.styles["passer"], ActionSet(role.actions, 1.0)
        script = app.scripts[style.script](Random(0), **style.tuning, late=0.0)

        def answer(example: Example) -> Example:
            wish = script(view := example.view())
            action = wish if isinstance(wish, str) else actions.names[actions.toward(*wish)]
            return replace(example, action=action, previous=None, remembered=view)

        return replace(lesson, examples=[*map(answer, lesson.examples)])

    def tables(games: int, first_seed: int) -> list[PlayTable]:
        lessons = map(as_the_passer, _practice(app, player, games, report, first_seed))
        return [_table(lesson, named=False) for lesson in lessons]

    clone, unseen = _learn(tables(games, 0), report), join(tables(4, _UNSEEN), "teams")
    asked = TableArrays.of(clone.network.schema, unseen).samples(unseen, clone.network)
    clone = replace(clone, scores=clone.scores | held_out_scores(clone.network, asked))
    for role in ("red", "blue"):
        clone.save(folder / f"{role}.brain")


def _practice(
    app: App,
    player: Callable[[Scene, str, int], Seat],
    games: int,
    report: Progress,
    first_seed: int = 0,
) -> Iterator[Lesson]:
    """So many games of each size and kick-off. In every other one, blue are chasers."""
    settings = list(itertools.product(_SIDES, ("red", "blue")))
    for number, (side, kickoff) in enumerate(settings):
        report("Playing", number / len(settings))
        scene = open_scene(app, "teams", {"side": side, "kickoff": kickoff}, seconds=_LONGEST)
        chasers = {"blue": [make_seat(app, scene, "blue", "scripted:chaser")]}
        seeds = range(first_seed + number * games, first_seed + (number + 1) * games)
        taught = [{r: [player(scene, r, s)] for r in ("red", "blue")[: 1 + s % 2]} for s in seeds]
        seated = [(scene, chasers | own) for own in taught]
        played = play_out(app, seated, seeds.__getitem__, games, games, whole_log)
        for own, (seed, _, _, journal) in zip(taught, played, strict=True):
            examples = examples_by_role(replace(journal.log(), path=Path(str(seed))), scene)
            for role in own:
                yield Lesson(scene, role, examples[role], {}, print).only(by_actor(examples[role]))


def _table(lesson: Lesson, *, named: bool) -> PlayTable:
    nearer_ball = np.array([each.fields[0] for each in lesson.examples])
    return table_of(lesson, np.where(nearer_ball, _OFF_THE_BALL, 1.0), named=named)


def _learn(tables: list[PlayTable], report: Progress) -> Clone:
    clone = Clone.learn(join(tables, "teams"), None, 0, partial(report, "Learning"))
    return replace(clone, teachers=["scripted:passer"], learned=[])


if __name__ == "__main__":
    with progress_bar() as progress:
        for step in (rebuild_prior, rebuild_bundled):
            step(load_app(), Path(__file__).parent / "brains" / "teams", progress)
