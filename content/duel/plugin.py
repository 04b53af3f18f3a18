"""What the duel and the team game add to the engine."""

from touchline.content.duel import acting, discs, rules, scripts, team_scripts, teams
from touchline.engine.plugins import App
from touchline.engine.schedule import FIRST, LAST, Stage


def register(app: App) -> None:
    app.add_components(discs.Disc, discs.Kicker, discs.Court, rules.Restart, acting.Swing)
    app.add_components(teams.Teammate)
    app.generators["teams"] = teams.line_up
    app.add_system(Stage.PERCEIVE, rules.tell_phase, when=rules.Restart)
    app.add_system(Stage.DECIDE, rules.celebrate, when=rules.Restart, order=LAST + 1)
    app.add_system(Stage.ACTUATE, discs.push_players, when=discs.Kicker)
    app.add_system(Stage.PHYSICS, discs.slide_discs, when=discs.Disc)
    app.add_system(Stage.POSE, acting.act_out, when=acting.Swing, order=FIRST)
    app.add_system(Stage.RULES, rules.referee, when=rules.Restart)
    app.add_system(Stage.RULES, teams.rank_teammates, when=teams.Teammate, order=LAST)
    app.scripts["team_player"] = team_scripts.TeamPlayer
    app.scripts["duel_chaser"] = scripts.Chaser
