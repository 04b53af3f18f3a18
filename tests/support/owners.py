"""Rounds that a script plays under a person's name, so that it gets a clone."""

import os
from dataclasses import replace
from unittest import mock

from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.players import cards, clones
from touchline.engine.players.archive import list_rounds
from touchline.engine.players.home import logs_folder
from touchline.engine.runs.run import RunOptions
from touchline.engine.seats import make_seat


def record_as(run, players, games, others=None, aim=None):
    """`players` has a name and a style for each role. With `aim`, every shot goes there."""
    scene, lineup = run.scene, run.lineup()
    for role, style in (others or {}).items():
        lineup[role] = [make_seat(run.app, scene, role, f"scripted:{style}")]
    for role, (name, style) in players.items():
        script = make_seat(run.app, scene, role, f"scripted:{style}")
        lineup[role] = [replace(script, source="pad", name=name, build=_aiming(script.build, aim))]
    for game in games:
        with run.match(lineup, game, LogWriter(logs_folder(scene.name))) as match:
            match.play()


def _aiming(build, aim):
    def built(match, actor):
        decide = build(match, actor)

        def aimed():
            intent = decide()
            if aim and intent and intent.act and intent.act.name == "shoot":
                return replace(intent, act=replace(intent.act, target=aim))
            return intent

        return aimed

    return built


def rounds_in(run):
    return list_rounds([logs_folder(run.scene.name)], run.scene.name)


def learn_all(run):
    rounds = rounds_in(run)
    for owner in clones.owners_in(rounds):
        clones.refresh(run.app, run.scene, owner, rounds)


def settle(home):
    """A home with Ada, who shoots right, and Bo, who has hardly played, and their cards."""
    with mock.patch.dict(os.environ, TOUCHLINE_HOME=str(home)), few_trials():
        run, others = RunOptions().prepare(), {"defence": "blocker", "keeper": "line"}
        record_as(run, {"offence": ("Ada", "winger")}, range(8), others, aim=(0, -2.2))
        record_as(run, {"offence": ("Bo", "direct")}, range(8, 10), others, aim=(0, 2.2))
        learn_all(run)
        list(cards.measure_cards(run.app, run.scene, rounds_in(run)))


def few_trials():
    return mock.patch.object(cards, "_TRIALS", 6)
