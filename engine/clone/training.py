"""From a table to a network: how long to fit it, and how decisive to make it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from touchline.engine.clone import beginnings
from touchline.engine.clone.descent import Descent, Plan, losses
from touchline.engine.clone.key_table import KeyTable
from touchline.engine.clone.rehearsal import Rehearsal
from touchline.engine.clone.samples import Play, Samples
from touchline.engine.clone.survey import survey
from touchline.engine.formats.play_table import PlayTable, Rows
from touchline.engine.models.inputs import Encoder
from touchline.engine.models.network import Network

Progress = Callable[[float], None]

PLENTY = 60_000  # rows, from which one long fit needs no trials
_PASSES, _MOST_STEPS = 18, 36_000  # of such a fit
_HELD_OUT = 4  # one part in this many
_PART = 150  # rows; a longer spell is held out in pieces

_STYLE = Plan(steps=80, batch=256, rate=0, style_rate=0.08, style_pull=8)
_HABITS = Plan(steps=150, batch=384, rate=0, habit_rate=6e-3)
_AFRESH = ((6, 1.0), (16, 0.5), (50, 0.15))  # passes, and how far they are held back
_ADAPTING = ((4, 8e-5), (14, 3.5e-4), (45, 6e-4))  # passes and rate
_ROWS_A_PASS = 20  # with fewer, a longer fit is not tried, since a trial could not judge it
_MOST_TRIAL_STEPS = 1500
_MOST_LIKENESS_STEPS = 500

_LITTLE, _AMPLE = 150.0, 540.0  # s of play, between which likeness takes over from prediction
_ALLOWANCE = 0.06  # nats a row that ample play may give up for likeness
_SPENT = 0.3  # and the share of what adapting gained that any amount of play may
_SHARPNESSES = (1.0, 1.3, 1.6)
_STRESS, _MOST_LIKING = 0.5, 1.6  # the power to which a liking counts, and its limit
_STIRRING, _LULL = 0.25, 0.2  # of the usual speed; and the weight of a row with nothing faster


class Prior(Protocol):
    @property
    def network(self) -> Network: ...
    @property
    def key_table(self) -> KeyTable: ...


class Trained(NamedTuple):
    network: Network
    scores: dict[str, float]


class _Trial(NamedTuple):
    plan: Plan
    network: Network
    loss: float  # on the held-out rows


def train(
    table: PlayTable, prior: Prior | None, seed: int, progress: Progress, likeness_first: bool
) -> Trained:
    import scipy.linalg  # noqa: F401  # it has a BLAS of its own, which must be there to be limited

    with threadpool_limits(1):  # more threads gain nothing on these sizes, and make sums vary
        return _Training(table, prior, seed, progress, likeness_first).run()


class _Training:
    def __init__(
        self,
        table: PlayTable,
        prior: Prior | None,
        seed: int,
        progress: Progress,
        likeness_first: bool,
    ) -> None:
        self._table, self._seed, self._progress = table, seed, progress
        schema = survey(table, prior.network.schema if prior else None)
        self._play, encoder = Play.of(schema, table), Encoder(schema)
        if (
            prior
            and np.all(prior.network.scales)
            and prior.network.encoder.inputs == encoder.inputs
        ):
            scaling = prior.network.means, prior.network.scales
        else:
            scaling = self._play.scaling(encoder)
        if prior:
            self._start = self._anchor = beginnings.carried_over(prior.network, schema, scaling)
            scaling = self._start.means, self._start.scales
        self._samples = self._play.samples(table, encoder, *scaling)
        if not prior:
            self._anchor = beginnings.first_guess(schema, scaling, self._samples)
            self._start = beginnings.randomised(self._anchor, seed)
        self._adapting, self._likeness_first = prior is not None, likeness_first
        self._usual_keys = prior.key_table if prior else None
        self._rows = np.flatnonzero(table.weights)
        self._people = len(table.players)
        seconds = table.weights[self._rows].clip(max=1).sum() / table.rate
        self._licence = float(np.clip(math.log(seconds / _LITTLE, _AMPLE / _LITTLE), 0, 1))
        """From 0 to 1: how far there is play enough to prefer likeness to prediction."""

    def run(self) -> Trained:
        rehearsal = None
        if self._people == 1 and (self._licence or (self._adapting and not self._likeness_first)):
            rehearsal = Rehearsal(self._start, self._play, self._table.weights)
        if len(self._rows) < PLENTY:
            network, scores = self._by_trials(rehearsal)
        else:
            steps = min(_MOST_STEPS, _PASSES * len(self._rows) // 512)
            plan = Plan(steps=steps, batch=512, rate=1e-3 if self._adapting else 3e-3, decay=0.1)
            network, scores = self._fit(plan, self._rows, self._stage(0.05, 0.9)), {}
        if rehearsal and self._licence:
            scores["sharpness"], network = self._sharpened(network, rehearsal)
        self._progress(1.0)
        return Trained(network, scores)

    def _by_trials(self, rehearsal: Rehearsal | None) -> Trained:
        """Tries ever longer fits on most of the rows, and repeats the chosen one on them all."""
        known, held_out = self._split()
        asked, plans = self._samples.at(held_out), list(self._plans(len(known)))
        unadapted = _loss(self._start, asked)
        trials: list[_Trial] = []
        for number, plan in enumerate(plans):
            ends = 0.05 + 0.55 * np.array([number, number + 1]) / len(plans)
            network = self._fit(plan, known, self._stage(*ends))
            trials.append(_Trial(plan, network, _loss(network, asked)))
            best = min(trials, key=lambda trial: trial.loss)
            allowance = self._licence * _ALLOWANCE + _SPENT * max(0.0, unadapted - best.loss)
            allowance *= self._adapting
            if trials[-1].loss > best.loss + allowance / 5:  # so the next would be far beyond it
                break
        near = [trial for trial in trials if trial.loss <= best.loss + allowance]
        if rehearsal and len(near) > 1:
            best = min(near, key=lambda trial: rehearsal.gaps(trial.network, self._seed).choices)
        plan = replace(best.plan, steps=round(best.plan.steps * len(self._rows) / len(known)))
        return Trained(self._fit(plan, self._rows, self._stage(0.6, 0.9)), _scores(best, asked))

    def _split(self) -> tuple[Rows, Rows]:
        """Neighbouring rows are near-copies, so whole spells or long pieces are held out."""
        piece = min(_PART, max(1, len(self._rows) // (2 * _HELD_OUT)))
        parts = np.zeros(len(self._table), int)
        numbers: dict[tuple[str, str, int], int] = {}
        for game, player, start, stop in self._table.spells:
            for first in range(start, stop, piece):  # a game's mirror image goes with it
                part = numbers.setdefault((game, player, first - start), len(numbers))
                parts[first : min(stop, first + piece)] = part
        used = np.unique(parts[self._rows], return_inverse=True)[1]
        if used.max() == 0:
            used = np.arange(len(used)) // piece
        asked = used % _HELD_OUT == 1
        return self._rows[~asked], self._rows[asked]

    def _plans(self, rows: int) -> Iterator[Plan]:
        """People are erratic and need the gentle ones; a script is learned best by the last."""
        batch = 128 if rows > 2000 else 64
        if self._adapting and self._likeness_first:
            passes, rate = _ADAPTING[-1]
            yield Plan(
                steps=min(passes * -(-rows // batch), _MOST_LIKENESS_STEPS), batch=batch, rate=rate
            )
            return
        for passes, setting in _ADAPTING if self._adapting else _AFRESH:
            steps = min(
                passes * -(-(rows if self._adapting else max(rows, 1000)) // batch),
                _MOST_TRIAL_STEPS,
            )
            if self._adapting:
                yield Plan(steps=steps, batch=batch, rate=setting)
                if rows < _ROWS_A_PASS * passes:
                    return
            else:
                care = setting * min(1.0, math.sqrt(1000 / rows))
                yield Plan(
                    steps=steps,
                    batch=batch,
                    rate=4e-3,
                    dropout=0.3 * care,
                    noise=0.3 * care,
                    decay=care,
                    thinning=2.0,
                )

    def _sharpened(self, network: Network, rehearsal: Rehearsal) -> tuple[float, Network]:
        """A person follows a plan where a clone draws afresh, so a clone drifts from its place.

        Surer odds make up for that. Its habits are fitted again, so that it holds and uses each
        key as much as before.
        """
        candidates, stressed = {1.0: network}, self._stressed(network)
        for most in _SHARPNESSES[1:] if any(a.pushes for a in network.schema.actions) else ():
            sharpness = 1 + self._licence * (most - 1)
            sharper = beginnings.sharpened(network, sharpness)
            descent = Descent(sharper, sharper, 1, self._seed)
            descent.run(stressed, self._rows, _HABITS, lambda share: None)
            candidates[sharpness] = descent.network()
        return min(candidates.items(), key=lambda it: rehearsal.gaps(it[1], self._seed).places)

    def _stressed(self, network: Network) -> Samples:
        """Weighted against what play wears away.

        Among other players a clone's quirks fade by about a third, so they are stressed. And a
        clone waits for as long as its rival does, so rows in which nothing stirs count for less.
        """
        play, schema, weights = self._play, network.schema, self._samples.weights.copy()
        if self._usual_keys:
            own = KeyTable.of(schema, play.last[self._rows], play.done[self._rows])
            liking = own.liking(self._usual_keys, play.last, play.done)
            weights *= liking.clip(1 / _MOST_LIKING, _MOST_LIKING) ** (_STRESS * self._licence)
        names = [column.name for column in schema.columns]
        places = [names.index(name) for thing in schema.things for name in thing.place if name]
        moves = np.abs(np.diff(play.state[:, places], axis=0, prepend=np.inf))
        still = ~(moves > _STIRRING * schema.pace * schema.stride).any(axis=1)
        weights[still & (play.last == play.done).all(axis=1)] *= _LULL
        return self._samples._replace(weights=weights)

    def _fit(self, plan: Plan, rows: Rows, progress: Progress) -> Network:
        descent = Descent(self._start, self._anchor, self._people, self._seed)
        if self._people > 1:
            plan = replace(plan, style_rate=3e-3)
        elif self._adapting:
            descent.run(self._samples, rows, _STYLE, lambda share: None)
        descent.run(self._samples, rows, plan, progress)
        return descent.network()

    def _stage(self, start: float, end: float) -> Progress:
        return lambda share: self._progress(start + share * (end - start))


def _loss(network: Network, samples: Samples) -> float:
    return float(np.average(losses(network, samples), weights=samples.weights))


def _scores(trial: _Trial, asked: Samples) -> dict[str, float]:
    network = trial.network
    odds = network.odds(network.think(asked.inputs)[0], asked.last)
    right = [
        each.argmax(axis=1) == done
        for each, done, head in zip(odds, asked.done.T, network.heads, strict=True)
        if head.action.amount is None
    ]
    scores = {"log_loss": trial.loss}
    return scores | ({"accuracy": float(np.all(right, axis=0).mean())} if right else {})
