"""Steps the ground plane."""

from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial, Tracked
from touchline.engine.dynamics.ground import GroundSpace
from touchline.engine.match import Match
from touchline.engine.schedule import System


def step_ground(match: Match) -> System:
    world = match.world
    bodies = world.query(Name, Spatial, RigidBody)
    obstacles = world.query(Name, Spatial, Obstacle)
    movable = world.query(Name, Spatial, Obstacle, Tracked)  # such as doors
    placed = {name.text: (at.x, at.y, at.heading) for name, at, _, _ in movable}
    space, revision = GroundSpace(bodies, obstacles, match.events), world.revision

    def step() -> None:
        nonlocal space, revision
        # Spawns and deletions are rare, and the components hold all that a new space needs.
        if revision != world.revision:
            space, revision = GroundSpace(bodies, obstacles, match.events), world.revision
        if movable:
            follow_obstacles()
        space.step()

    def follow_obstacles() -> None:
        for name, at, obstacle, _ in movable:
            if placed.get(name.text) != (now := (at.x, at.y, at.heading)):
                placed[name.text] = now
                space.place_obstacle(name, at, obstacle)

    return step
