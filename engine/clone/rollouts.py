"""How a clone plays, judged without its game.

From many recorded moments, the clone takes over for a few seconds. It feeds on its own actions, and
its own body answers them by a linear law that is fitted to the table. All else moves as recorded.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from touchline.engine.clone.samples import TableArrays
from touchline.engine.models.arrays import Floats, Singles
from touchline.engine.models.network import Network
from touchline.engine.models.schema import SELF, Schema

ROWS = 20  # of each take-over
_MOST_STARTS = 600
_FITTED = 50_000  # rows, for the body's law


class Rollouts(NamedTuple):
    """Indexed [rollout, row, column]."""

    inputs: Singles
    last: Floats
    done: Floats


class Gaps(NamedTuple):
    """How far a clone's rollouts are from the person's. Both are 0 for a perfect copy."""

    places: float  # in how far off it keeps other things
    choices: float  # in what it does where


class RolloutScorer:
    """`taught` is above 0 for the person's own rows, and a rollout covers only such rows."""

    def __init__(
        self, network: Network, play: TableArrays, taught: Floats, rows: int = ROWS
    ) -> None:
        self._play = play
        self._apart = [
            " from self" in it.name and it.name.endswith("length") for it in network.encoder.inputs
        ]
        spans = [(each.start, each.stop) for each in play.segments]
        rows = min(rows, max(1, int(np.median(np.diff(spans))) // 2))
        starts = np.concatenate([np.arange(start, stop - rows + 1) for start, stop in spans])
        starts = starts[(taught[starts[:, None] + np.arange(rows)] > 0).all(axis=1)]
        starts = starts[:: 1 + len(starts) // _MOST_STARTS]
        self.rows = starts[:, None] + np.arange(rows)
        self._memory = np.zeros((len(starts), network.encoder.memory_size))
        rollouts = np.full(len(play.state), -1)
        rollouts[starts] = np.arange(len(starts))
        for walked, memory, _ in play.walk(network.encoder):
            begun = rollouts[walked] >= 0
            self._memory[rollouts[walked[begun]]] = memory[begun]
        self._body = _OwnMotionModel(network.schema, play)
        self.person = self._roll_out(network, None)

    def clone(self, network: Network, seed: int) -> Rollouts:
        return self._roll_out(network, np.random.default_rng(seed))

    def gaps(self, network: Network, seed: int) -> Gaps:
        """The network must scale its inputs as the first did."""
        if not len(self.rows):
            return Gaps(0.0, 0.0)
        person, clone = self._person_summary, self._summary(self.clone(network, seed))
        return Gaps(*(float(np.linalg.norm(a - b)) for a, b in zip(person, clone, strict=True)))

    @cached_property
    def _person_summary(self) -> tuple[Singles, Singles]:
        return self._summary(self.person)

    def _summary(self, rollouts: Rollouts) -> tuple[Singles, Singles]:
        inputs = rollouts.inputs.reshape(-1, rollouts.inputs.shape[2])
        done = self._body.controls(rollouts.done.reshape(len(inputs), -1)).astype(np.float32)
        return inputs[:, self._apart].mean(axis=0), inputs.T.dot(done) / len(inputs)

    def _roll_out(self, network: Network, random: np.random.Generator | None) -> Rollouts:
        play, body, memory = self._play, self._body, self._memory
        last, astray = play.last[self.rows[:, 0]], np.zeros((len(memory), len(body.columns)))
        seen = []
        for rows in self.rows.T:
            state, done = play.state[rows], play.done[rows]
            state[:, body.columns] += astray
            inputs, memory = network.encode(state, last, memory)
            if random is not None:
                done = network.draw(network.outputs(inputs), last, random.random((*last.shape, 3)))
                change = body.controls(done, last) - body.controls(play.done[rows], play.last[rows])
                astray = astray.dot(body.carry) + change.dot(body.answer)
            seen.append((inputs, last, done))
            last = done
        return Rollouts(*(np.stack(each, axis=1) for each in zip(*seen, strict=True)))


class _OwnMotionModel:
    """How far the player's own columns end up from the recorded ones, when other keys are held."""

    def __init__(self, schema: Schema, play: TableArrays) -> None:
        self._schema = schema
        own = schema.thing(SELF)
        places, speeds = map(schema.indices, (own.place, own.velocity) if own else ((), ()))
        self.columns = places + speeds
        rows = np.flatnonzero(~np.isnan(play.last).all(axis=1))[:_FITTED]
        before, after = (play.state[each][:, self.columns] for each in (rows - 1, rows))
        controls = self.controls(play.done[rows - 1], play.last[rows - 1])
        causes = np.column_stack([before[:, len(places) :], controls, np.ones(len(rows))])
        change = after - before
        sizes = np.linalg.norm(change[:, : len(places)], axis=1)
        usable = sizes <= 5 * schema.pace * schema.stride  # or it was put back, as at a kick-off
        usable &= np.isfinite(causes).all(axis=1) & np.isfinite(change).all(axis=1)
        law = np.linalg.lstsq(causes[usable], change[usable], rcond=1e-6)[0]
        self.carry = np.eye(len(self.columns))
        self.carry[len(places) :] += law[: len(speeds)]
        self.carry /= np.abs(np.linalg.eigvals(self.carry)).max(initial=1)
        self.answer = law[len(speeds) : -1]

    def controls(self, *actions: Floats) -> Floats:
        """As numbers. The law also takes the action before: a key may go down late in its row."""
        parts = []
        for values in actions:
            for action, column in zip(self._schema.actions, values.T, strict=True):
                if action.amount is None:
                    parts.append(column[:, None] == np.arange(len(action.values)))
                elif period := action.amount.period:
                    parts.append(np.cos(2 * np.pi * (column[:, None] / period - [0, 0.25])))
                else:
                    parts.append(column[:, None])
        controls: Floats = np.nan_to_num(np.hstack(parts).astype(float))
        return controls
