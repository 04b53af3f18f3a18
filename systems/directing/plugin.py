"""Directing in English. The systems are imported only for matches that use them."""

from touchline.components.screenplay import Screenplay
from touchline.components.solid import Joint, Solid
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.scenes.motions import MotionFrame, Noun
from touchline.engine.scenes.shapes import embed_mesh
from touchline.engine.schedule import FIRST, LAST, Stage, System


def register(app: App) -> None:
    app.add_components(Screenplay, Solid, Joint)
    app.add_section("motion", MotionFrame)
    app.add_section("noun", Noun)
    app.embedders["Solid"] = embed_mesh
    app.checks.append(check_motions)
    app.add_system(Stage.INPUT, direct, when=Screenplay)
    app.add_system(Stage.PHYSICS, carry_out_orders, when=Screenplay, order=LAST)
    app.add_system(Stage.PHYSICS, place_parts, when=Solid, order=LAST + 1)
    app.add_system(Stage.POSE, show_stagecraft, when=Screenplay, order=FIRST + 1)
    app.add_system(Stage.POSE, show_solids, when=Solid)


def check_motions(app: App) -> None:
    from touchline.systems.directing.directed_match import motions_of

    motions_of(app, {})


def direct(match: Match) -> System:
    from touchline.systems.directing.directed_match import DirectedMatch

    return DirectedMatch(match)


def carry_out_orders(match: Match) -> System:
    from touchline.systems.directing.order_runner import order_runner_of

    return order_runner_of(match)


def place_parts(match: Match) -> System:
    from touchline.systems.directing.part_tree import rig_of

    rig = rig_of(match)
    rig.update()
    return rig.place_parts


def show_stagecraft(match: Match) -> System:
    from touchline.systems.directing.posing import OrderPoses

    return OrderPoses(match)


def show_solids(match: Match) -> System:
    from touchline.systems.directing.posing import Solids

    return Solids(match)
