"""Plays, routes and the KNN brains."""

from touchline.engine.learning import knn_method
from touchline.engine.plugins import App
from touchline.engine.schedule import FIRST, Stage
from touchline.systems.coaching import brain, drill, seats
from touchline.systems.coaching.plays import Play


def register(app: App) -> None:
    app.add_components(drill.Drill, drill.Cover)
    app.add_section("play", Play)
    app.seats["route"] = drill.route_seat
    app.methods["knn"] = knn_method.learn_a_table
    app.brains[knn_method.KIND] = seats.table_seat
    app.brains[brain.KIND] = seats.cover_seat
    app.add_system(Stage.INPUT, drill.line_up, when=drill.Drill, order=FIRST)
    app.add_system(Stage.DECIDE, seats.cover, when=seats.Covering)
