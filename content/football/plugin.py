"""What football adds to the engine."""

from touchline.content.football import acting, crowd, rules, scripts, sighted
from touchline.engine.plugins import App
from touchline.engine.schedule import FIRST, LAST, Stage


def register(app: App) -> None:
    app.add_components(rules.Ball, rules.Goal, rules.Guard, rules.Striker)
    app.add_system(Stage.DECIDE, rules.celebrate, when=rules.Ball, order=LAST + 1)
    app.add_system(Stage.POSE, acting.Acting, when=rules.Ball, order=FIRST)
    app.add_system(Stage.RULES, rules.Referee, when=rules.Ball)
    app.generators["football_crowd"] = crowd.lay_out
    sighted.register(app)
    app.scripts.update(
        straight_runner=scripts.StraightRunner,
        winger=scripts.Winger,
        presser=scripts.Presser,
        blocker=scripts.Blocker,
        keeper=scripts.Keeper,
    )
