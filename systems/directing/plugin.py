"""Directing in English. The systems are imported only for matches that use them."""

from touchline.components.screenplay import Screenplay
from touchline.components.solid import Joint, Solid
from touchline.engine.plugins import App, lazily
from touchline.engine.scenes.motions import MotionFrame, Noun
from touchline.engine.scenes.shapes import embed_mesh
from touchline.engine.schedule import FIRST, LAST, Stage

_HERE = "touchline.systems.directing"


def register(app: App) -> None:
    app.add_components(Screenplay, Solid, Joint)
    app.add_section("motion", MotionFrame)
    app.add_section("noun", Noun)
    app.embedders["Solid"] = embed_mesh
    app.checks.append(check_motions)
    place_parts = lazily(f"{_HERE}.part_tree:place_parts")
    app.add_system(Stage.INPUT, lazily(f"{_HERE}.directed_match:direct"), when=Screenplay)
    app.add_system(
        Stage.PHYSICS, lazily(f"{_HERE}.order_runner:carry_out_orders"), when=Screenplay, order=LAST
    )
    app.add_system(Stage.PHYSICS, place_parts, when=Screenplay, order=LAST + 1)
    app.add_system(Stage.PHYSICS, place_parts, when=Solid, order=LAST + 1)
    app.add_system(
        Stage.POSE, lazily(f"{_HERE}.posing:pose_orders"), when=Screenplay, order=FIRST + 1
    )
    app.add_system(Stage.POSE, lazily(f"{_HERE}.posing:shape_solids"), when=Solid)


def check_motions(app: App) -> None:
    from touchline.systems.directing.directed_match import motions_of

    motions_of(app, {})
