"""Simulated bodies, and hit reactions. Matches that use neither import neither."""

from touchline.components.biped import Biped
from touchline.components.pose import Pose
from touchline.engine.match_batch import MatchBatch
from touchline.engine.plugins import App, lazily
from touchline.engine.schedule import FIRST, LAST, Detail, Stage, System
from touchline.systems.bipeds import sprinting

SIMULATED = ("hopper", "jointed")
_HERE = "touchline.systems.bipeds"


def register(app: App) -> None:
    app.add_components(Biped, sprinting.Sprinter)
    for kind in SIMULATED:
        app.add_body(kind, lazily(f"{_HERE}.moving:move_bipeds"))
        app.top_speeds[kind] = 4.0
        app.add_system(
            Stage.ACTUATE, lazily(f"{_HERE}.moving:keep_down"), when=kind, order=FIRST - 1
        )
        app.add_system(Stage.POSE, lazily(f"{_HERE}.posing:pose_bipeds"), when=kind, order=LAST)
    app.add_system(Stage.POSE, lazily(f"{_HERE}.reacting:react"), when=Pose, order=LAST)
    app.add_batched_system(Stage.RULES, feel_hits, when=Pose, order=LAST, reads=Detail.NONE)

    app.seats["pace"] = sprinting.pace_seat
    app.add_system(Stage.ACTUATE, sprinting.give_shoves, when=sprinting.Sprinter, order=FIRST)
    app.add_system(Stage.POSE, sprinting.show_shoves, when=sprinting.Sprinter, order=FIRST)


def feel_hits(batch: MatchBatch) -> System | None:
    if Stage.POSE not in batch.stages:
        return None  # nobody is looking
    from touchline.systems.bipeds.reacting import feel

    return lambda: feel(batch.matches[0])  # a match that is looked at is alone
