"""Steps the ground plane."""

from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial
from touchline.engine.match import Match
from touchline.engine.physics import GroundSpace
from touchline.engine.schedule import System


def step_ground(match: Match) -> System:
    world = match.world
    bodies = world.query(Name, Spatial, RigidBody)
    obstacles = world.query(Name, Spatial, Obstacle)
    space, revision = GroundSpace(bodies, obstacles, match.events), world.revision

    def step() -> None:
        nonlocal space, revision
        # Spawns and deletions are rare, and the components hold all that a new space needs.
        if revision != world.revision:
            space, revision = GroundSpace(bodies, obstacles, match.events), world.revision
        space.step()

    return step
