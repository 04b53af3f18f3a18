"""From a table to a network: how long to fit it, and how decisive to make it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from touchline.engine.clone import initial, plans, sharpening
from touchline.engine.clone.descent import Descent, FitPlan, Progress
from touchline.engine.clone.key_table import KeyTable
from touchline.engine.clone.losses import losses
from touchline.engine.clone.rollouts import RolloutScorer
from touchline.engine.clone.samples import EncodedRows, TableArrays
from touchline.engine.clone.schema_inference import infer_schema
from touchline.engine.formats.play_table import PlayTable, Rows
from touchline.engine.models.inputs import Encoder
from touchline.engine.models.network import Network

PLENTY = 60_000  # rows, from which one long fit needs no trials
_HELD_OUT = 4  # one part in this many
_PART = 150  # rows; a longer segment is held out in pieces

_LITTLE, _AMPLE = 150.0, 540.0  # s of play, between which likeness takes over from prediction
_ALLOWANCE = 0.06  # nats a row that ample play may give up for likeness
# Nats a row by which a deeper fit must win on little play. Held-out rows of the same game share
# its mood and its opponent, so they overrate it.
_DOUBT = 0.12


Fitted = tuple[Network, dict[str, float]]  # with its scores


class _HeldOutFit(NamedTuple):
    plan: FitPlan
    network: Network
    loss: float  # on the held-out rows, with any doubt added


class Training:
    def __init__(
        self,
        table: PlayTable,
        prior: Network | None,
        seed: int,
        progress: Progress,
        likeness_first: bool,
    ) -> None:
        self._table, self._seed, self._progress = table, seed, progress
        schema = infer_schema(table, prior.schema if prior else None)
        self.play = TableArrays.of(schema, table)
        scaling = self.play.scaling(Encoder(schema))
        if prior:
            self._start = self._anchor = initial.carried_over(prior, schema, scaling)
        else:
            self._anchor = initial.blank(schema, scaling)
        self._samples = self.play.samples(table, self._anchor)
        if prior:
            initial.credit_new_values(self._anchor, prior, self._samples)
        else:
            initial.make_first_guess(self._anchor, self._samples)
            self._start = initial.randomised(self._anchor, seed)
        self._adapting, self._likeness_first = prior is not None, likeness_first
        self._rows = np.flatnonzero(table.weights)
        self._people = len(table.players)
        seconds = table.weights[self._rows].clip(max=1).sum() / table.rate
        self._sufficiency = float(np.clip(math.log(seconds / _LITTLE, _AMPLE / _LITTLE), 0, 1))
        """From 0 to 1: how far there is play enough to prefer likeness to prediction."""

    def run(self, usual_keys: KeyTable | None, scored: bool) -> Fitted:
        """`usual_keys` are the prior's."""
        scorer = None
        if self._people == 1 and self._sufficiency:
            scorer = RolloutScorer(self._start, self.play, self._table.weights)
        if len(self._rows) < PLENTY:
            network, scores = self._by_trials(scorer, scored)
        else:
            plan = plans.for_plenty(len(self._rows), from_a_prior=self._adapting)
            network, scores = self._fit(plan, self._rows, self._stage(0.05, 0.9)), {}
        if scorer:
            sharper = sharpening.candidates(
                network, self.play, self._samples, usual_keys, self._sufficiency, self._seed
            )
            scores["sharpness"], network = min(
                sharper, key=lambda each: scorer.gaps(each[1], self._seed).places
            )
        self._progress(1.0)
        return network, scores

    def _by_trials(self, scorer: RolloutScorer | None, scored: bool) -> Fitted:
        """Tries ever longer fits on most of the rows, and repeats the chosen one on them all."""
        known, held_out = self._split()
        ladder = plans.adapting_in_full if self._likeness_first else plans.adapting
        tried = list((ladder if self._adapting else plans.afresh)(len(known)))

        def in_full(plan: FitPlan) -> Network:
            plan = replace(plan, steps=round(plan.steps * len(self._rows) / len(known)))
            return self._fit(plan, self._rows, self._stage(0.6, 0.9))

        if len(tried) == 1 and not scored:  # a trial would choose nothing
            return in_full(tried[0]), {}
        asked = self._samples.at(held_out)
        allowance = self._adapting * self._sufficiency * _ALLOWANCE
        doubt = self._adapting * (1 - self._sufficiency) * _DOUBT
        trials: list[_HeldOutFit] = []
        for number, plan in enumerate(tried):
            ends = 0.05 + 0.55 * np.array([number, number + 1]) / len(tried)
            network = self._fit(plan, known, self._stage(*ends))
            trials.append(_HeldOutFit(plan, network, _loss(network, asked) + doubt * bool(number)))
            best = min(trials, key=lambda trial: trial.loss)
            if trials[-1].loss > best.loss + allowance / 4:  # so the next would be far beyond it
                break
        near = [trial for trial in trials if trial.loss <= best.loss + allowance]
        if scorer and len(near) > 1:
            best = min(near, key=lambda trial: scorer.gaps(trial.network, self._seed).choices)
        return in_full(best.plan), held_out_scores(best.network, asked)

    def _split(self) -> tuple[Rows, Rows]:
        """Neighbouring rows are near-copies, so whole segments or long pieces are held out."""
        piece = min(_PART, max(1, len(self._rows) // (2 * _HELD_OUT)))
        parts = np.zeros(len(self._table), int)
        numbers: dict[tuple[str, str, int], int] = {}
        for game, player, start, stop in self._table.segments:
            for first in range(start, stop, piece):  # a game's mirror image goes with it
                part = numbers.setdefault((game, player, first - start), len(numbers))
                parts[first : min(stop, first + piece)] = part
        used = np.unique(parts[self._rows], return_inverse=True)[1]
        if used.max() == 0:
            used = np.arange(len(used)) // piece
        asked = used % _HELD_OUT == 1
        return self._rows[~asked], self._rows[asked]

    def _fit(self, plan: FitPlan, rows: Rows, progress: Progress) -> Network:
        descent = Descent(self._start, self._anchor, self._people, self._seed)
        if self._people > 1:
            plan = replace(plan, style_rate=3e-3)
        elif self._adapting:
            descent.fit_style(self._samples, rows, plans.STYLE)
        descent.run(self._samples, rows, plan, progress)
        return descent.network()

    def _stage(self, start: float, end: float) -> Progress:
        return lambda share: self._progress(start + share * (end - start))


def _loss(network: Network, samples: EncodedRows) -> float:
    return float(np.average(losses(network, samples), weights=samples.weights))


def held_out_scores(network: Network, asked: EncodedRows) -> dict[str, float]:
    odds = network.odds(network.outputs(asked.inputs), asked.last)
    right = [
        each.argmax(axis=1) == done
        for each, done, head in zip(odds, asked.done.T, network.heads, strict=True)
        if head.action.amount is None
    ]
    scores = {"log_loss": _loss(network, asked)}
    return scores | ({"accuracy": float(np.all(right, axis=0).mean())} if right else {})
