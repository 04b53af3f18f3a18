"""Rounds that a script plays under a person's name, so that it gets a clone."""

from dataclasses import replace

from touchline.engine.formats.log_writer import LogWriter
from touchline.engine.players import clones
from touchline.engine.players.archive import list_rounds
from touchline.engine.players.home import logs_folder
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
