"""A duel's play as arrays, in the recordings' own units, whether a person or a brain played it."""

import itertools
from typing import NamedTuple

import numpy as np

from touchline.components.intent import Actor
from touchline.engine.games import load_app, open_scene
from touchline.engine.match import Match, game_seed
from touchline.engine.perception import view_of
from touchline.engine.seats import action_set_of

APP = load_app()
SCENES = {side: open_scene(APP, "duel", {"kickoff": side}) for side in ("red", "blue")}
MOVES = ["none", "E", "NE", "N", "NW", "W", "SW", "S", "SE"]
COLUMNS = [f"{t}_{part}" for t in ("self", "ball", "rival") for part in ("x", "y", "vx", "vy")]


class Rows(NamedTuple):
    state: np.ndarray  # of `COLUMNS`
    labels: np.ndarray  # the place in `MOVES`, plus 9 with the kick
    paused: np.ndarray  # after a goal

    @classmethod
    def of(cls, table):
        move, kick = table.actions["move"].indices(MOVES), table.actions["kick"].values
        state = np.column_stack([table.state[name].values for name in COLUMNS])
        return cls(
            state, (move + 9 * kick).astype(int), table.state["phase"].indices(["goal"]) == 0
        )

    def in_play(self):
        return self._make(each[~self.paused] for each in self)

    def cut(self, rows):
        starts = range(0, len(self.labels) - rows + 1, rows)
        return [self._make(each[start : start + rows] for each in self) for start in starts]

    def strikes_a_minute(self):
        """Those that the rows would make if each one's keys were held for its six ticks.

        That is fewer than the person made, as two presses in a row look like one.
        """
        at, velocity, ball, rolling = (
            self.state[:, n] + 1j * self.state[:, n + 1] for n in (0, 2, 4, 6)
        )
        moves = np.r_[0, np.exp(0.25j * np.pi * np.arange(8))][self.labels % 9]
        velocity, rolling, reached = velocity / 60, rolling / 60, np.zeros(len(at), bool)
        for _ in range(6):
            reached |= abs(ball - at) < 29
            velocity = velocity + 0.07 * moves
            at, ball, velocity, rolling = (
                at + velocity,
                ball + rolling,
                0.96 * velocity,
                0.99 * rolling,
            )
        presses = np.cumsum(self.labels < 9)[(self.labels >= 9) & reached]
        return len(set(presses)) / len(at) * 600


def play(red, blue, rows, seed):
    """Red's rows, and its strikes a minute with the pauses after goals counted in."""
    lineup = {
        role: [APP.brains[brain.manifest.kind](APP, SCENES["red"], role, brain)]
        for role, brain in (("red", red), ("blue", blue))
    }
    states, labels, strikes, seconds, side = [], [], 0, 0.0, "red"
    for point in itertools.count():
        with Match(APP, SCENES[side], lineup, game_seed(seed, point)) as match:
            actor, action_set = match.get("red", Actor), action_set_of(match, "red")
            while match.outcome is None and len(labels) < rows:
                match.step()
                strikes += sum((e.name, e.actor) == ("strike", "red") for e in match.events)
                if match.tick % 6 == 1:
                    now = match.history[0]
                    states.append(view_of("red", ("red", "ball", "blue"), now, now))
                    labels.append(action_set.label(actor.intent, (0, 0)))
            seconds += match.seconds + match.scene.aftermath * (match.outcome in SCENES)
            side = "blue" if match.outcome == "red" else "red"
        if len(labels) >= rows:
            break
    return Rows(
        40 * np.array(states), np.array(labels), np.zeros(rows, bool)
    ), 60 * strikes / seconds
