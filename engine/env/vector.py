"""Many matches at once, with an array for each agent and a row for each match."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from touchline.components.columnar import row_of
from touchline.components.intent import Actor
from touchline.engine.agent_orders import give_orders
from touchline.engine.column_store import Column, Index
from touchline.engine.env.parallel import STEP, Info, MatchEnv, Observation, Where
from touchline.engine.errors import InputError, TouchlineError, suggest
from touchline.engine.match import Match, can_play_together, game_seed, play_together
from touchline.engine.match_batch import MatchBatch
from touchline.engine.runs.memory_log import MemoryLog, fits_a_memory_log
from touchline.engine.runs.rewinding import save
from touchline.engine.schedule import to_ticks

MAX_MATCHES = 16_384
_MAX_ENTITIES = 1_000_000  # in all the matches

ByAgent = dict[str, NDArray[Any]]


@dataclass(slots=True)
class _Results:
    """The first index is the agent's, and the second the match's."""

    seen: Observation
    rewards: Column
    gone: Column  # its actor has been deleted
    outcomes: Column  # by match alone


class VectorMatchEnv:
    """Match i plays as `parallel_env` does after `reset(seed=seed + i)`, and takes its keywords.

    A match that has ended starts afresh on the next step, which ignores its actions.
    """

    def __init__(
        self,
        scene: Where = "football",
        logs: Where | None = None,
        *,
        matches: int = 64,
        **options: Any,
    ) -> None:
        self._one = one = MatchEnv(scene, logs, **options)
        most = min(MAX_MATCHES, _MAX_ENTITIES // max(1, len(one.scene.blueprints)))
        if not isinstance(matches, int | np.integer) or not 1 <= matches <= most:
            raise InputError(f"matches={matches!r}: give a whole number from 1 to {most}")
        if not one.possible_agents:
            raise InputError(f"'{one.scene.name}' starts with no agent; name some in `agents`")
        self.matches, self.scene = int(matches), one.scene
        self.possible_agents = self.agents = one.possible_agents.copy()
        self.batched = (
            matches > 1
            and {each.name for each in one.scene.blueprints}.issuperset(self.agents)
            and (logs is None or fits_a_memory_log(one.scene))
            and can_play_together(one.run.app, one.scene, one.batched_lineup())
        )
        """Whether the matches share one world. If not, they are played in turn."""
        self._games = (
            _Together(one, self.matches)
            if self.batched
            else _InTurn([MatchEnv(scene, logs, **options) for _ in range(matches)], self.agents)
        )
        self._seeds = [one.run.options.seed + match for match in range(self.matches)]
        self._ended = np.zeros(self.matches, bool)
        self._seen: Observation | None = None

    def observation_space(self, agent: str) -> Box:
        """Of one match."""
        return self._one.observation_space(agent)

    def action_space(self, agent: str) -> "Discrete[Any]":
        """Of one match."""
        return self._one.action_space(agent)

    def action_names(self, agent: str) -> list[str]:
        return self._one.action_names(agent)

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[ByAgent, Info]:
        if seed is not None:
            self._seeds = [operator.index(seed) + match for match in range(self.matches)]
        if seed is not None or self._seen is None:
            self._games.reseed(self._seeds)
        self._ended[:] = False
        self._seen = self._games.start(np.arange(self.matches))
        return self._by_agent(self._seen.copy()), {"outcome": np.full(self.matches, "", object)}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, Info]:
        """An agent that is left out of `actions` carries on."""
        if self._seen is None:
            raise TouchlineError("no match is under way; call reset() first")
        checked = {agent: self._checked(agent, each) for agent, each in actions.items()}
        results = self._games.step(checked, ~self._ended)
        self._seen = results.seen
        seen = self.restart_ended()
        timed_out, over = results.outcomes == "timeout", results.outcomes != ""
        self._ended = over | results.gone.all(axis=0)
        return (
            seen,
            self._by_agent(results.rewards),
            self._by_agent(results.gone | (over & ~timed_out)),
            self._by_agent(~results.gone & timed_out),
            {"outcome": results.outcomes},
        )

    def restart_ended(self) -> ByAgent:
        """Start afresh now, and not on the next step. Returns the observations of every match."""
        assert self._seen is not None
        if len(ended := self._ended.nonzero()[0]):
            self._seen[:, ended], self._ended[:] = self._games.start(ended), False
        return self._by_agent(self._seen.copy())

    def close(self) -> None:
        self._seen = None
        self._games.close()

    def _by_agent(self, arrays: NDArray[Any]) -> ByAgent:
        return dict(zip(self.agents, arrays, strict=True))

    def _checked(self, agent: str, actions: Any) -> Index:
        if agent not in self.agents:
            raise InputError(f"there is no agent '{agent}'; {suggest(str(agent), self.agents)}")
        count, given = int(self.action_space(agent).n), np.asarray(actions)
        if given.shape not in ((self.matches,), (self.matches, 1)) or given.dtype.kind not in "iuf":
            raise InputError(
                f"{agent}: the actions have the shape {given.shape} and the type {given.dtype}; "
                f"give {self.matches} whole numbers, one for each match"
            )
        given = given.ravel()
        if len(wrong := (~((given >= 0) & (given < count) & (given == given // 1))).nonzero()[0]):
            raise InputError(
                f"{agent}, match {wrong[0]}: {given[wrong[0]]} is not an action; "
                f"give a whole number from 0 to {count - 1}"
            )
        return given.astype(np.intp)


class _Together:
    """The matches as rows of one world."""

    def __init__(self, one: MatchEnv, matches: int) -> None:
        self._one, self._agents, self._count = one, one.possible_agents, matches
        self._places = {agent: place for place, agent in enumerate(self._agents)}
        self._lasting = {agent: np.array(one.lasting(agent)) for agent in self._agents}
        self._payouts = {
            name: [outcome.rewards.get(one.roles[agent], 0.0) for agent in self._agents]
            for name, outcome in one.scene.outcomes.items()
        }
        self._batch: MatchBatch | None = None

    def reseed(self, seeds: list[int]) -> None:
        self._seeds, self._games = seeds, [0] * self._count

    def start(self, matches: Index) -> Observation:
        run, games = self._one.run, []
        for match in matches.tolist():
            seed = game_seed(self._seeds[match], self._games[match])
            games.append((match, seed, MemoryLog() if run.options.logs else None))
            self._games[match] += 1
        if self._batch is None:
            lineup = self._one.batched_lineup()
            self._batch = play_together(run.app, run.scene, [(lineup, *it[1:]) for it in games])
            self._rows = np.array(
                [
                    [row_of(it.get(name, Actor)) for it in self._batch.matches]
                    for name in self._agents
                ]
            )
        else:
            own = [(self._batch.matches[match], seed, log) for match, seed, log in games]
            for match, _, _ in own if run.options.logs else ():
                self._save_log(match)
            self._batch.restart(own)
        return self._observe(self._batch, matches)

    def step(self, actions: Mapping[str, Index], playing: Column) -> _Results:
        batch, shape = self._batch, self._rows.shape
        assert batch is not None
        for agent, given in actions.items():
            rows = self._rows[self._places[agent]]
            give_orders(batch.world, rows, given, self._lasting[agent].take(given))
        rewards, outcomes, last_seen = np.zeros(shape), np.full(self._count, "", object), []
        for _ in range(to_ticks(STEP)):
            batch.step()
            for match in [each for each in batch.matches if each.events]:
                for event in match.events:  # in a crowd, outcomes come to a few and play goes on
                    if event.name in self._payouts and playing[match.index]:
                        for place in map(self._places.get, {event.actor, event.other}):
                            if place is not None:
                                rewards[place, match.index] += self._payouts[event.name][place]
            if len(ended := (playing & ~batch.in_play).nonzero()[0]):
                playing = playing & batch.in_play
                last_seen.append((ended, self._observe(batch, ended)))
                for match in map(batch.matches.__getitem__, ended.tolist()):
                    outcomes[match.index] = outcome = str(match.outcome)
                    rewards[:, match.index] += self._payouts.get(outcome, 0.0)
                    self._save_log(match)
        seen = self._observe(batch, np.arange(self._count))
        for ended, last in last_seen:
            seen[:, ended] = last
        return _Results(seen, rewards, np.zeros(shape, bool), outcomes)

    def close(self) -> None:
        batch, self._batch = self._batch, None
        if batch is not None:
            with batch:
                for match in batch.matches:
                    self._save_log(match)

    def _observe(self, batch: MatchBatch, matches: Index) -> Observation:
        seen, _ = self._one.observe(batch, self._rows.take(matches, axis=1).ravel())
        return seen.reshape(len(self._agents), len(matches), -1)

    def _save_log(self, match: Match) -> None:
        log, match.journal = match.journal, None
        if isinstance(log, MemoryLog) and len(log) and (folder := self._one.run.options.logs):
            save(log.log(), folder)


class _InTurn:
    """A world for each match, where a system or a seat goes entity by entity."""

    def __init__(self, envs: list[MatchEnv], agents: list[str]) -> None:
        self._envs, self._agents = envs, agents
        width = len(envs[0].scene.columns)
        self._seen = np.zeros((len(agents), len(envs), width), np.float32)
        self._gone = np.zeros(self._seen.shape[:2], bool)
        self._seeds: dict[int, int] = {}  # by match, until they are used

    def reseed(self, seeds: list[int]) -> None:
        self._seeds = dict(enumerate(seeds))

    def start(self, matches: Index) -> Observation:
        self._seen[:, matches], self._gone[:, matches] = 0.0, False
        for match in matches.tolist():
            self._keep(match, self._envs[match].reset(self._seeds.pop(match, None))[0])
        return self._seen[:, matches]

    def step(self, actions: Mapping[str, Index], playing: Column) -> _Results:
        rewards, outcomes = np.zeros(self._gone.shape), np.full(len(playing), "", object)
        for match in playing.nonzero()[0].tolist():
            env, own = self._envs[match], {agent: each[match] for agent, each in actions.items()}
            seen, earned, ended, _, infos = env.step(own)
            self._keep(match, seen)
            outcomes[match] = next((it["outcome"] for it in infos.values() if "outcome" in it), "")
            for place, agent in enumerate(self._agents):
                rewards[place, match] = earned.get(agent, 0.0)
                self._gone[place, match] |= ended.get(agent, not env.agents) and not outcomes[match]
        return _Results(self._seen.copy(), rewards, self._gone & playing, outcomes)

    def close(self) -> None:
        for env in self._envs:
            env.close()

    def _keep(self, match: int, seen: Mapping[str, Observation]) -> None:
        for place, agent in enumerate(self._agents):
            if agent in seen:
                self._seen[place, match] = seen[agent]
