"""A scripted game with amounts, an angle, words, a family of things, and things that are absent."""

import csv
import gzip
import math
from random import Random

ACTIONS = ["push", "aim", "power", "weapon", "fire"]


def shooter_rows(count, seed):
    """Pairs of a state and an action."""
    random, x, y, aim, weapon = Random(seed), 0.0, 0.0, 0.0, "bow"
    foes = [None] * 5
    for row in range(count):
        for number, foe in enumerate(foes):
            if random.random() < 0.04:
                foes[number] = None if foe else [random.uniform(-9, 9), random.uniform(-9, 9)]
            elif foe:
                foe[0], foe[1] = foe[0] + 0.02 * (x - foe[0]), foe[1] + 0.02 * (y - foe[1])
        ammo = None if row % 90 < 10 else max(0, 12 - row % 90 // 5)
        state = {"self_x": round(x, 3), "self_y": round(y, 3), "facing": round(aim, 3)}
        state |= {"ammo": ammo, "weather": ("sun", "rain", None)[row // 70 % 3]}
        for number, foe in enumerate(foes, 1):
            state |= {
                f"foe{number}_{axis}": foe and round(foe[n], 3) for n, axis in enumerate("xy")
            }
        near = min(filter(None, foes), key=lambda foe: math.dist(foe, (x, y)), default=None)
        gap = math.dist(near, (x, y)) if near else 20
        if near and random.random() < 0.7:
            aim = math.remainder(
                math.atan2(near[1] - y, near[0] - x) + random.gauss(0, 0.1), math.tau
            )
        if random.random() < 0.2:
            weapon = "sword" if gap < 3 else random.choice(["bow", "bow", "sling"])
        push = 0.0 if gap > 7 else max(-1.0, min(1.0, (x - near[0]) / 3 + random.gauss(0, 0.2)))
        power = min(60, round(4 * gap + random.uniform(0, 5)))
        fire = weapon != "sling" and bool(ammo) and gap < 6
        yield (
            state,
            dict(zip(ACTIONS, (round(push, 3), round(aim, 3), power, weapon, fire), strict=True)),
        )
        x, y = 0.97 * x + 0.3 * push, 3 * math.sin(row / 40)


def persons_rows(table, count):
    """The first of a real person's rows in the duel, likewise."""
    with gzip.open(table, "rt") as file:
        for _, row in zip(range(count), csv.DictReader(file), strict=False):
            state = {name: float(cell) for name, cell in row.items() if name[-1] in "xy"}
            yield state | {"phase": row["phase"]}, {"move": row["move"], "kick": int(row["kick"])}
