"""What American-football coverage adds to the engine."""

from touchline.content.coverage import (
    brain,
    drill_scene,
    playbook,
    rules,
    scrimmage,
    scripts,
    seats,
)
from touchline.content.coverage.plays import Play
from touchline.engine.plugins import App
from touchline.engine.schedule import FIRST, Stage


def register(app: App) -> None:
    app.add_components(rules.Throw, playbook.Cover)
    app.components["Drill"] = playbook.Playbook  # its name in released content and logs
    app.add_section("play", Play)
    app.generators["drill"] = drill_scene.build
    app.generators["scrimmage"] = scrimmage.build
    app.scripts.update(shadow=scripts.Shadow, read_the_halfback=scripts.ReadTheHalfback)
    app.seats["route"] = playbook.route_seat
    app.brains[brain.KIND] = seats.cover_seat
    app.add_system(Stage.INPUT, playbook.line_up, when=playbook.Playbook, order=FIRST)
    app.add_system(Stage.DECIDE, seats.cover, when=seats.Covering)
    app.add_system(Stage.RULES, rules.judge_throw, when=rules.Throw)
