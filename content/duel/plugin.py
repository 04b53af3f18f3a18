"""What the duel and the team game add to the engine."""

from functools import partial

from touchline.content.duel import acting, discs, kicking, rules, scripts, team_scripts, teams
from touchline.content.duel.components import Court, Disc, Kicker, Restart, Teammate
from touchline.engine.plugins import App
from touchline.engine.schedule import FIRST, LAST, Detail, Stage


def register(app: App) -> None:
    app.add_components(Disc, Kicker, Court, Restart, Teammate, acting.Swing)
    add_batched = partial(app.add_batched_system, reads=Detail.NONE)
    add_batched(Stage.PERCEIVE, rules.tell_phase, when=Restart)
    add_batched(Stage.DECIDE, rules.celebrate, when=Restart, order=LAST + 1)
    add_batched(Stage.ACTUATE, kicking.strike_balls, when=Kicker)
    add_batched(Stage.ACTUATE, kicking.push_players, when=Kicker)
    add_batched(Stage.PHYSICS, discs.slide_discs, when=Disc)
    add_batched(Stage.PHYSICS, discs.part_discs, when=Disc)
    add_batched(Stage.PHYSICS, discs.keep_in_court, when=Court)
    app.add_system(Stage.POSE, acting.act_out, when=acting.Swing, order=FIRST)
    add_batched(Stage.RULES, rules.referee, when=Restart)
    add_batched(Stage.RULES, teams.rank_teammates, when=Teammate, order=LAST)
    app.generators["teams"] = teams.line_up
    app.scripts.update(duel_chaser=scripts.Chaser, team_player=team_scripts.TeamPlayer)
