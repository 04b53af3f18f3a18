"""The two ways in which many games with agents are played: together in one world, or in turn."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from touchline.components.columnar import row_of
from touchline.components.intent import Actor
from touchline.engine.agent_observations import Observation
from touchline.engine.agent_orders import give_orders, take_orders
from touchline.engine.column_store import Column, Index
from touchline.engine.env.agent_run import SOURCE, STEP, AgentRun
from touchline.engine.env.copying import check_alike, close_dropped, close_when_dropped, positions
from touchline.engine.env.game import AgentGame, Watcher
from touchline.engine.env.reset_options import ResetOptions
from touchline.engine.match import Match, can_play_together, play_together
from touchline.engine.match_batch import MatchBatch
from touchline.engine.runs.memory_log import MemoryLog, fits_a_memory_log
from touchline.engine.runs.rewinding import save
from touchline.engine.schedule import to_ticks
from touchline.engine.seats import Lineup, Seat
from touchline.engine.subject_table import subject_table


@dataclass(slots=True)
class StepResults:
    """The first index is the agent's, and the second the match's."""

    seen: Observation
    rewards: Column
    gone: Column  # its actor has been deleted
    outcomes: Column  # by match alone


class GamesTogether:
    """The matches as rows of one world. A copy plays each one's actions again, unrecorded."""

    def __init__(self, run: AgentRun, options: ResetOptions, count: int) -> None:
        self._run, self._options, self._count = run, options, count
        self._scene = scene = run.scene_for(options)
        self._places = {agent: place for place, agent in enumerate(run.roles)}
        self._lasting = {agent: np.array(run.lasting[role]) for agent, role in run.roles.items()}
        self._payouts = {
            name: [outcome.rewards.get(role, 0.0) for role in run.roles.values()]
            for name, outcome in scene.outcomes.items()
        }
        self._batch: MatchBatch | None = None
        self._actions: deque[Mapping[str, Column]] = deque()  # back to the oldest game's start
        self._ages = np.zeros(count, np.intp)  # steps
        # Of matches at their outcomes, after which they run on to the end of the step.
        self._last_states = np.zeros((count, len(run.state.bounds.low)))

    @staticmethod
    def can_play(run: AgentRun, options: ResetOptions) -> bool:
        scene = run.scene_for(options)
        return (
            {each.name for each in scene.blueprints}.issuperset(run.roles)
            and (run.options.logs is None or fits_a_memory_log(scene))
            and can_play_together(run.app, scene, _lineup(run))
        )

    def __getstate__(self) -> tuple[Any, ...]:
        recipe, batch = (self._run, self._options, self._count), self._batch
        if batch is None:
            return recipe, None
        seeds = [match.seed for match in batch.matches]
        return recipe, (seeds, self._ages, self._actions, self._last_states, positions(batch))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        GamesTogether.__init__(self, *state[0])
        if state[1] is None:
            return
        seeds, ages, history, self._last_states, expected = state[1]
        self.start(np.arange(self._count), seeds)
        assert self._batch is not None
        for done, actions in enumerate(history, 1):
            self._order(self._batch, actions)
            for _ in range(to_ticks(STEP)):
                self._batch.step()
            if len(starting := (ages == len(history) - done).nonzero()[0]):
                self._forget_logs(self._batch)
                self.start(starting, [seeds[match] for match in starting])
        self._forget_logs(self._batch)
        self._ages, self._actions = ages, history
        check_alike(self._batch, expected)

    @property
    def matches(self) -> list[Match]:
        return self._batch.matches if self._batch else []

    def start(self, matches: Index, seeds: Sequence[int]) -> Observation:
        run = self._run
        games = [(seed, MemoryLog() if run.options.logs else None) for seed in seeds]
        if self._batch is None:
            close_dropped()
            lineup = _lineup(run)
            self._batch = play_together(run.app, self._scene, [(lineup, *it) for it in games])
            self._dropping = close_when_dropped(self, self._batch)
            self._rows = np.array(
                [[row_of(it.get(name, Actor)) for it in self.matches] for name in run.roles]
            )
        else:
            own = [*map(self._batch.matches.__getitem__, matches.tolist())]
            for match in own if run.options.logs else ():
                self._save_log(match)
            self._batch.restart([(match, *game) for match, game in zip(own, games, strict=True)])
        self._ages[matches] = 0
        for _ in range(len(self._actions) - self._ages.max()):
            self._actions.popleft()
        return run.bounds.apply(self._observe(self._batch, matches))

    def step(self, actions: Mapping[str, Index], playing: Column) -> StepResults:
        batch, shape = self._batch, self._rows.shape
        assert batch is not None
        self._order(batch, actions)
        self._actions.append({agent: each.astype(np.int16) for agent, each in actions.items()})
        self._ages += 1
        rewards, outcomes, last_seen = np.zeros(shape), np.full(self._count, "", object), []
        at_first = playing
        for _ in range(to_ticks(STEP)):
            batch.step()
            for match in batch.eventful:
                for event in match.events:  # in a crowd, outcomes come to a few and play goes on
                    if event.name in self._payouts and playing[match.index]:
                        for place in map(self._places.get, {event.actor, event.other}):
                            if place is not None:
                                rewards[place, match.index] += self._payouts[event.name][place]
            if len(ended := (playing & ~batch.in_play).nonzero()[0]):
                playing = playing & batch.in_play
                last_seen.append((ended, self._observe(batch, ended)))
                self._last_states[ended] = self._read_states(batch, ended)
                for match in map(batch.matches.__getitem__, ended.tolist()):
                    outcomes[match.index] = str(match.outcome)
                    self._save_log(match)
        over = (at_first > playing).nonzero()[0]
        nothing = [0.0] * len(rewards)
        payouts = [self._payouts.get(outcome, nothing) for outcome in outcomes[over].tolist()]
        rewards[:, over] += np.reshape(payouts, (-1, len(rewards))).T
        seen = self._observe(batch, np.arange(self._count))
        for ended, last in last_seen:
            seen[:, ended] = last
        return StepResults(self._run.bounds.apply(seen), rewards, np.zeros(shape, bool), outcomes)

    def states(self) -> Observation:
        assert self._batch is not None
        states = self._read_states(self._batch, np.arange(self._count))
        states = np.where(self._batch.in_play[:, None], states, self._last_states)
        return self._run.state.bounds.apply(states)

    def close(self) -> None:
        batch, self._batch = self._batch, None
        if batch is not None:
            self._dropping.detach()
            with batch:
                for match in batch.matches:
                    self._save_log(match)

    @cached_property
    def _state_rows(self) -> Index:
        return self._run.state.rows(self.matches)

    def _read_states(self, batch: MatchBatch, matches: Index) -> Column:
        return self._run.state.read(batch, self._state_rows[matches])

    def _order(self, batch: MatchBatch, actions: Mapping[str, Index]) -> None:
        for agent, given in actions.items():
            rows = self._rows[self._places[agent]]
            give_orders(batch.world, rows, given, self._lasting[agent].take(given))

    def _observe(self, batch: MatchBatch, matches: Index) -> Column:
        views, _ = subject_table(batch).views_now(self._rows.take(matches, axis=1).ravel())
        return views.reshape(len(self._rows), len(matches), -1)

    def _forget_logs(self, batch: MatchBatch) -> None:
        for match in batch.matches if self._run.options.logs else ():
            match.journal = None

    def _save_log(self, match: Match) -> None:
        log, match.journal = match.journal, None
        if isinstance(log, MemoryLog) and len(log) and (folder := self._run.options.logs):
            save(log.log(), folder)


def _lineup(run: AgentRun) -> Lineup:
    return run.lineup(Seat(SOURCE, run.name, take_orders, batched=True))


class GamesInTurn:
    """A world for each match, where a system or a seat goes entity by entity."""

    def __init__(
        self, run: AgentRun, options: ResetOptions, count: int, posed: bool, watcher: Watcher | None
    ) -> None:
        """`watcher` follows the first match."""
        self._run, self._options, self._posed, self._watcher = run, options, posed, watcher
        self._games: dict[int, AgentGame] = {}
        self._seen = np.zeros((len(run.roles), count, len(run.scene.columns)), np.float32)

    @property
    def matches(self) -> list[Match]:
        return [self._games[match].match for match in sorted(self._games)]

    def start(self, matches: Index, seeds: Sequence[int]) -> Observation:
        run = self._run
        self._seen[:, matches] = run.bounds.absent  # for an agent that is yet to be spawned
        for match, seed in zip(matches.tolist(), seeds, strict=True):
            if match in self._games:
                self._games.pop(match).close()
            self._games[match] = game = AgentGame(run, self._options, seed, run.roles, self._posed)
            self._observe(match)
            if self._watcher and match == 0:
                self._watcher(game.match)
        return self._seen[:, matches]

    def step(self, actions: Mapping[str, Index], playing: Column) -> StepResults:
        shape, agents = self._seen.shape[:2], self._run.roles
        rewards, gone = np.zeros(shape), np.zeros(shape, bool)
        outcomes = np.full(len(playing), "", object)
        for match in playing.nonzero()[0].tolist():
            game, own = self._games[match], {name: it[match] for name, it in actions.items()}
            earned = game.step(own, None if match else self._watcher)
            if game.failure:
                raise game.failure
            self._observe(match)
            outcomes[match] = game.match.outcome or ""
            rewards[:, match] = [earned.get(agent, 0.0) for agent in agents]
            gone[:, match] = [not game.agents or agent in game.gone for agent in agents]
        return StepResults(self._seen.copy(), rewards, gone, outcomes)

    def states(self) -> Observation:
        return np.array([self._games[match].state() for match in sorted(self._games)])

    def close(self) -> None:
        while self._games:
            self._games.popitem()[1].close()

    def _observe(self, match: int) -> None:
        game = self._games[match]
        seen, _ = game.observe(game.agents)
        for place, agent in enumerate(self._run.roles):
            if agent in seen:
                self._seen[place, match] = seen[agent]
