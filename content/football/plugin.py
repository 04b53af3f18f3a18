"""What football adds to the engine."""

from functools import partial

from touchline.content.football import (
    acting,
    button_scripts,
    crowd,
    possession,
    rules,
    scripts,
    sighted,
    stamina,
)
from touchline.content.football.components import Ball, Goal, Guard, Striker
from touchline.content.football.leaps import Leap, carry_out_leaps
from touchline.content.football.stamina import Stamina
from touchline.engine.plugins import App
from touchline.engine.schedule import FIRST, LAST, Detail, Stage


def register(app: App) -> None:
    app.add_components(Ball, Goal, Guard, Striker, Leap, Stamina)
    # The rules read a heading only as an attack begins, when it has just been set.
    add_batched = partial(app.add_batched_system, reads=Detail.NONE)
    add_batched(Stage.PERCEIVE, stamina.spend_stamina, when=Stamina)
    add_batched(Stage.PERCEIVE, stamina.show_stamina, when=Stamina)
    # After motions have started and bodies have turned, and before they move.
    add_batched(Stage.ACTUATE, stamina.pace_runners, when=Stamina, order=FIRST + 1)
    add_batched(Stage.ACTUATE, carry_out_leaps, when=Leap, order=FIRST + 1, reads=Detail.HEADINGS)
    add_batched(Stage.DECIDE, rules.celebrate, when=Ball, order=LAST + 1)
    app.add_system(Stage.POSE, acting.act_out, when=Ball, order=FIRST)
    app.add_system(Stage.POSE, acting.act_out_buttons, when=Stamina, order=FIRST)
    add_batched(Stage.RULES, rules.start_attacks, when=Ball)
    add_batched(Stage.RULES, possession.carry_balls, when=Ball)
    add_batched(Stage.RULES, rules.judge_attacks, when=Ball)
    add_batched(Stage.RULES, rules.play_balls, when=Ball)
    add_batched(Stage.RULES, rules.end_attacks, when=Ball)
    app.generators["football_crowd"] = crowd.lay_out
    sighted.register(app)
    app.scripts.update(
        button_scripts.SCRIPTS,
        straight_runner=scripts.StraightRunner,
        winger=scripts.Winger,
        presser=scripts.Presser,
        blocker=scripts.Blocker,
        keeper=scripts.Keeper,
    )
