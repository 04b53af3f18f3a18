"""One match, with every seat open to an agent, as PettingZoo has it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from pettingzoo import ParallelEnv

from touchline.engine.agent_observations import Observation
from touchline.engine.env.agent_run import AgentRun, box_of
from touchline.engine.env.game import AgentGame, Info
from touchline.engine.env.rendering import RENDER_METADATA, Frame, Rendering
from touchline.engine.env.reset_options import ResetOptions, checked_seed
from touchline.engine.errors import InputError, TouchlineError, suggest
from touchline.engine.match import game_seed
from touchline.engine.runs.run import RunOptions, fresh_seed
from touchline.engine.scenes.scene import Scene

Where = str | PathLike[str]

NOT_RESET = "no match is under way; call reset() first"


class MatchEnv(ParallelEnv):  # type: ignore[misc]
    """Each actor whose role has actions is an agent, unless `agents` or `seats` say otherwise.

    One that is spawned joins `agents`, and one that is deleted is terminated and leaves.

    `seats`, `brains`, `body`, `settings` and `seconds` are the options of `touchline simulate`.
    `name` is the agents' name in the logs, for `touchline train --player`.
    """

    metadata = {"name": "touchline_v0", "is_parallelizable": True, **RENDER_METADATA}  # noqa: RUF012

    def __init__(
        self,
        scene: Where = "football",
        logs: Where | None = None,
        *,
        agents: Sequence[str] | None = None,
        seats: Mapping[str, Where] | None = None,
        brains: Where | None = None,
        body: str | None = None,
        settings: Mapping[str, Any] | None = None,
        seconds: float | None = None,
        name: str = "agent",
        render_mode: str | None = None,
    ) -> None:
        self.render_mode, self.rendering = render_mode, Rendering(render_mode)
        options = RunOptions(
            fspath(scene),
            logs=None if logs is None else Path(logs),
            brains=None if brains is None else Path(brains),
            seats={role: fspath(who) for role, who in (seats or {}).items()},
            body=body,
            settings=dict(settings or {}),
            seconds=seconds,
        )
        self.run = AgentRun(options, agents, str(name))
        self.possible_agents: list[str] = []
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Box] = {}
        self.action_spaces: dict[str, Discrete[Any]] = {}
        self._roles: dict[str, str] = {}
        self._admit(self.run.roles)
        self._game: AgentGame | None = None
        self._seed: int | None = None  # drawn late, so that copies made before then differ
        self._played = 0  # games since the seed

    @property
    def scene(self) -> Scene:
        return self.run.scene

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[Any]":
        return self.action_spaces[agent]

    @cached_property
    def state_space(self) -> Box:
        return box_of(self.run.state.bounds)

    def action_names(self, agent: str) -> list[str]:
        return list(self.scene.roles[self._roles[agent]].actions)

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        """After `seed`, the games are those of `touchline simulate --seed`, in order."""
        self.run.scene_for(start := ResetOptions.of(options))  # a refusal leaves the game as it is
        if seed is not None or self._seed is None:
            self._seed, self._played = fresh_seed() if seed is None else checked_seed(seed), 0
            self.np_random = np.random.default_rng(abs(self._seed))  # for SuperSuit's wrappers
        last, self._game, self.agents = self._game, None, []
        seed, posed = game_seed(self._seed, self._played), self.render_mode is not None
        self._played += 1
        if last is None:
            self._game = game = AgentGame(self.run, start, seed, self._roles, posed)
        else:
            self._game = game = last.following(start, seed, self._roles, posed)
        self._admit(game.roles)
        self.agents = game.agents.copy()
        if self.rendering.watcher:
            self.rendering.watcher(game.match)
        return game.observe(game.agents)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[
        dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        """An agent that is left out of `actions` carries on."""
        if (game := self._game) is None or game.over:
            if game and not actions:  # SuperSuit's `black_death` learns of the end only from this
                return {}, {}, {}, {}, {}
            raise TouchlineError(NOT_RESET)
        checked = {agent: self._checked(agent, action) for agent, action in actions.items()}
        rewards = game.step(checked, self.rendering.watcher)
        self._admit(game.roles)
        self.agents = [] if game.over else game.agents.copy()
        (observations, infos), outcome, gone = game.observe(rewards), game.match.outcome, game.gone
        if game.failure:
            self._end_game()
        return (
            observations,
            rewards,
            {agent: agent in gone or outcome not in (None, "timeout") for agent in rewards},
            {agent: agent not in gone and outcome == "timeout" for agent in rewards},
            {agent: infos[agent] | ({"outcome": outcome} if outcome else {}) for agent in rewards},
        )

    def state(self) -> Observation:
        if self._game is None:
            raise TouchlineError(NOT_RESET)
        return self._game.state()

    def render(self) -> Frame | None:
        frames = self.rendering.render([self._game.match] if self._game else [])
        return frames[0] if frames else None

    def close(self) -> None:
        self.rendering.close()
        self._end_game()

    def _end_game(self) -> None:
        game, self._game, self.agents = self._game, None, []
        if game is not None:
            game.close()

    def _admit(self, roles: Mapping[str, str]) -> None:
        for agent in list(roles)[len(self._roles) :] if len(roles) > len(self._roles) else ():
            self._roles[agent] = roles[agent]
            self.possible_agents.append(agent)
            self.observation_spaces[agent] = box_of(self.run.bounds)
            self.action_spaces[agent] = self.run.action_space(roles[agent])

    def _checked(self, agent: str, action: Any) -> int:
        if agent not in self._roles:
            raise InputError(f"there is no agent '{agent}'; {suggest(str(agent), self._roles)}")
        count, value = int(self.action_spaces[agent].n), np.asarray(action)
        if value.size != 1 or value.item() not in range(count):
            raise InputError(
                f"{agent}: {action!r} is not an action; give a whole number from 0 to {count - 1}"
            )
        return int(value.item())
