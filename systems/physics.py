"""Steps the ground plane."""

from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial, Tracked
from touchline.engine.dynamics.ground import GroundSpace
from touchline.engine.match import Match
from touchline.engine.schedule import System


def step_ground(match: Match) -> System:
    world = match.world
    space = world.resource(GroundSpace, lambda: GroundSpace(match.events))
    world.watch(world.query(Name, Spatial, RigidBody), space.add_body, space.remove_body)
    world.watch(world.query(Name, Spatial, Obstacle), space.place_obstacle, space.remove_obstacle)
    movable = world.pick(world.query(Name, Spatial, Obstacle, Tracked), lambda row: row[:3])

    def step() -> None:
        for row in movable:  # such as doors
            space.place_obstacle(row)
        space.step()

    return step
