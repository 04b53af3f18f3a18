"""A shooting gallery, as unlike football as a game can be, and players for it.

A gunner strafes in a yard while drones come and go, each in whichever slot is free. The gunner has
an aim angle, a gun that must cool, and a shield that is up or down. It knows nothing of Touchline.
"""

import cmath
import math
from random import Random

RATE = 15  # rows a second
SLOTS = 5
ACTIONS = ["aim", "fire", "step"]
STEPS = {"stay": 0, "left": -1, "right": 1}
_HIT = 0.55  # m from a drone's centre


class Gallery:
    def __init__(self, seed):
        self.random = Random(seed)
        self.at, self.cooldown, self.shield = 0j, 0.0, "up"
        self.drones = [None] * SLOTS  # a place and a velocity
        self.shots = self.hits = self.jams = 0

    def state(self):
        state = {"self_x": self.at.real, "self_y": self.at.imag}
        state |= {"cooldown": round(self.cooldown, 3), "shield": self.shield}
        for slot, drone in enumerate(self.drones, 1):
            parts = (None,) * 4 if drone is None else [p for z in drone for p in (z.real, z.imag)]
            state |= {
                f"drone{slot}_{n}": p for n, p in zip(("x", "y", "vx", "vy"), parts, strict=True)
            }
        return state

    def allowed(self):
        return {"fire": [False] if self.cooldown > 0 else [False, True]}

    def step(self, action):
        random = self.random
        self.jams += action["fire"] and self.cooldown > 0
        if action["fire"] and self.cooldown <= 0:
            self.shots, self.cooldown = self.shots + 1, 0.6
            for slot, drone in enumerate(self.drones):
                along = drone and (drone[0] - self.at) / cmath.rect(1, action["aim"])
                if along and along.real > 0 and abs(along.imag) < _HIT:
                    self.hits, self.drones[slot] = self.hits + 1, None
                    break
        self.cooldown = max(0.0, self.cooldown - 1 / RATE)
        self.at = complex(max(-6, min(6, self.at.real + 3 * STEPS[action["step"]] / RATE)), 0)
        if random.random() < 0.02:
            self.shield = "down" if self.shield == "up" else "up"
        for slot, drone in enumerate(self.drones):
            if drone is None and random.random() < 0.012:
                place = cmath.rect(12, random.uniform(-math.pi, math.pi))
                self.drones[slot] = place, -place / 4 * cmath.rect(1, random.uniform(-0.5, 0.5))
            elif drone is not None:
                place = drone[0] + drone[1] / RATE
                self.drones[slot] = (place, drone[1]) if abs(place) < 12.5 else None


def gunner(seed, tremor=0.04, reach=8.0):
    """Aims at the nearest drone and fires within `reach`. With its shield down it backs away."""
    random, aim = Random(seed), 0.0

    def act(game):
        nonlocal aim
        offsets = [drone[0] - game.at for drone in game.drones if drone]
        if not offsets:
            return {"aim": aim, "fire": False, "step": "stay"}
        nearest = min(offsets, key=abs)
        aim = round(math.remainder(cmath.phase(nearest) + random.gauss(0, tremor), math.tau), 4)
        fire = game.cooldown <= 0 and abs(nearest) < reach and random.random() < 0.6
        away = "left" if nearest.real > 0 else "right"
        return {"aim": aim, "fire": fire, "step": away if game.shield == "down" else "stay"}

    return act


def play(act, seed, seconds, recorder=None, player=None):
    """Returns the finished game, and each row's state and action."""
    game, rows = Gallery(seed), []
    for row in range(round(seconds * RATE)):
        rows.append((game.state(), act(game)))
        if recorder:
            recorder.add(seed, row / RATE, *rows[-1], player=player)
        game.step(rows[-1][1])
    return game, rows
