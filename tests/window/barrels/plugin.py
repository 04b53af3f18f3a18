"""A game in which everything comes and goes: barrels, a guard, and the player's own character."""

import math
from dataclasses import dataclass

from touchline.components.spatial import Name, Spatial
from touchline.engine.schedule import Stage, to_ticks

_THROW_EVERY = to_ticks(0.4)
_AWAY = range(to_ticks(1.5), to_ticks(2.0))  # the hero is out of the match
_GUARDED = range(to_ticks(1.0), to_ticks(2.5))


@dataclass
class Health:
    points: float = 1.0


@dataclass
class Barrel:
    speed: float = 6.0  # m/s


def throw_and_judge(match):
    world, random = match.world, match.random("barrels")
    barrels, targets = world.query(Name, Spatial, Barrel), world.query(Spatial, Health)

    def tick():
        if match.tick % _THROW_EVERY == _THROW_EVERY - 1:
            match.spawn("barrel", Spatial(x=6, y=random.uniform(-5, 5)))
        for name, at, barrel in barrels:
            at.vx = -barrel.speed
            at.x += at.vx / 60
            hit = [health for to, health in targets if math.hypot(at.x - to.x, at.y - to.y) < 0.7]
            for health in hit:
                health.points -= 0.5
            if hit or at.x < -6:
                world.delete(match.entities[name.text])
        if any(health.points <= 0 for _, health in targets):
            match.finish("flattened")
        if match.tick == _AWAY.start:
            world.delete(match.entities["hero"])
        elif match.tick == _AWAY.stop:
            match.spawn("hero", name="hero")
        elif match.tick == _GUARDED.start and random.random() < match.scene.parameters["guarded"]:
            match.spawn("guard")
        elif match.tick == _GUARDED.stop and "guard_1" in match.entities:
            world.delete(match.entities["guard_1"])

    return tick


def dodge(random):
    def wish(view):
        x, y, _, _, _, barrel_y, *_ = view
        return -2 - x, -y if math.isnan(barrel_y) else 3 * math.copysign(1, y - barrel_y) - y

    return wish


def register(app):
    app.add_components(Health, Barrel)
    app.add_system(Stage.RULES, throw_and_judge, when=Health)
    app.scripts.update(dodge=dodge, wander=lambda random: lambda view: (0, random.uniform(-1, 1)))
