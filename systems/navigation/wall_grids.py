"""Makes a `WallGrid` solid, a tile at a time, wherever there is a body to stop."""

import itertools

from touchline.components.building import WallGrid
from touchline.components.spatial import Name, Obstacle, RigidBody, Spatial
from touchline.engine.match import Match
from touchline.engine.navigation.wall_cells import TILE, Cells, sides_in, tiles_near
from touchline.engine.schedule import TICK, System
from touchline.systems.physics import ObstacleRow, ground_of

_THICKNESS = 0.001  # m
_AHEAD = 1.0  # m beyond where a body can be after this tick


def lay_walls(match: Match) -> System:
    world = match.world
    space = ground_of(match.batch)
    grids, bodies = world.query(Name, WallGrid), world.query(Spatial, RigidBody)
    laid: dict[tuple[str, int, int], list[ObstacleRow]] = {}
    covered: list[Cells] = []

    def lay() -> None:
        near = [
            tiles_near(
                complex(at.x, at.y), body.radius + _AHEAD + abs(complex(at.vx, at.vy)) * TICK
            )
            for at, body in bodies
        ]
        if near == covered:
            return
        covered[:] = near
        wanted = {
            (name.text, x, y): grid
            for name, grid in grids
            for left, bottom, right, top in near
            for x in range(max(0, left), min(right, len(grid.rows[0])), TILE)
            for y in range(max(0, bottom), min(top, len(grid.rows)), TILE)
        }
        for row in itertools.chain(*(laid.pop(tile) for tile in [*laid] if tile not in wanted)):
            space.remove_obstacle(row)
        for tile, grid in wanted.items():
            if tile not in laid:
                laid[tile] = _obstacles(grid, *tile)
                for row in laid[tile]:
                    space.place_obstacle(row)

    world.watch(grids, lambda row: covered.clear(), lambda row: covered.clear())
    return lay


def _obstacles(grid: WallGrid, name: str, x: int, y: int) -> list[ObstacleRow]:
    starts, ends = sides_in(grid, (x, y, x + TILE, y + TILE))
    return [
        (
            Name(f"{name}.{x}_{y}_{number}", frozenset()),
            Spatial(),
            Obstacle(_THICKNESS, ((start.real, start.imag), (end.real, end.imag))),
        )
        for number, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True))
    ]
