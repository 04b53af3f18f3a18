"""What American-football coverage adds to the engine."""

from touchline.content.coverage import rules, scrimmage, scripts, staging
from touchline.engine.plugins import App
from touchline.engine.schedule import Stage


def register(app: App) -> None:
    app.add_components(rules.Throw)
    app.add_system(Stage.RULES, rules.judge_throw, when=rules.Throw)
    app.generators["drill"] = staging.stage_drill
    app.generators["scrimmage"] = scrimmage.stage_scrimmage
    app.scripts.update(shadow=scripts.Shadow, read_the_halfback=scripts.ReadTheHalfback)
