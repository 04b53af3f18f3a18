"""Finding the way by sight."""

from touchline.components.building import Door, Room, WallGrid
from touchline.components.sight import Destination, Eye, Personality, Silhouette, Wayfinder
from touchline.engine.navigation.reflexes import REFLEXES
from touchline.engine.plugins import App
from touchline.engine.schedule import LAST, Stage
from touchline.systems.navigation import building, journeys, wall_grids
from touchline.systems.navigation.walker import Walker
from touchline.systems.perception import sight


def register(app: App) -> None:
    app.add_components(Eye, Silhouette, Personality, Wayfinder, Destination, Room, Door, WallGrid)
    app.dlas.update(REFLEXES)
    app.seats[journeys.SOURCE] = journeys.vision_seat
    app.add_system(Stage.PERCEIVE, sight.see, when=sight.Sight)
    app.add_system(Stage.ACTUATE, wall_grids.lay_walls, when=WallGrid, order=LAST)
    app.add_system(Stage.RULES, building.work_doors, when=Door)
    app.add_system(Stage.RULES, journeys.judge_journeys, when=Destination)
    app.add_system(Stage.RULES, journeys.judge_journeys, when=Wayfinder)
    app.add_system(Stage.RULES, journeys.forecast_arrival, when=Walker)
    app.add_system(Stage.RECORD, journeys.retire_walkers, when=Walker, order=LAST)
