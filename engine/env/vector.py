"""Many matches at once, with an array for each agent and a row for each match."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from touchline.engine.agent_observations import Observation
from touchline.engine.column_store import Index
from touchline.engine.env.game import Info
from touchline.engine.env.parallel import NOT_RESET, MatchEnv, Where
from touchline.engine.env.rendering import RENDER_METADATA, Frame
from touchline.engine.env.reset_options import ResetOptions, checked_seed
from touchline.engine.env.vector_games import GamesInTurn, GamesTogether
from touchline.engine.errors import InputError, TouchlineError, suggest
from touchline.engine.match import game_seed
from touchline.engine.runs.run import fresh_seed
from touchline.engine.scenes.scene import Scene

MAX_MATCHES = 16_384
_MAX_ENTITIES = 1_000_000  # in all the matches

ByAgent = dict[str, NDArray[Any]]
Seeds = int | Sequence[int] | NDArray[np.integer[Any]]


class VectorMatchEnv:
    """Match i plays as `parallel_env` does after `reset(seed=seed + i)`, and takes its keywords.

    A match that has ended starts afresh on the next step, which ignores its actions.
    """

    metadata = RENDER_METADATA

    def __init__(
        self,
        scene: Where = "football",
        logs: Where | None = None,
        *,
        matches: int = 64,
        **options: Any,
    ) -> None:
        self._one = one = MatchEnv(scene, logs, **options)  # for its spaces; it never plays
        most = min(MAX_MATCHES, _MAX_ENTITIES // max(1, len(one.scene.blueprints)))
        if not isinstance(matches, int | np.integer) or not 1 <= matches <= most:
            raise InputError(f"matches={matches!r}: give a whole number from 1 to {most}")
        if not one.possible_agents:
            raise InputError(f"'{one.scene.name}' starts with no agent; name some in `agents`")
        self.matches, self.render_mode = int(matches), one.render_mode
        self.possible_agents = self.agents = one.possible_agents.copy()
        self._options = ResetOptions()
        self._games = self._games_for(self._options)
        self._seeds: list[int] = []
        self._played: list[int] = []  # by match, games since its seed
        self._ended = np.zeros(self.matches, bool)
        self._seen: Observation | None = None

    @property
    def scene(self) -> Scene:
        return self._one.scene

    @property
    def batched(self) -> bool:
        """Whether the matches share one world. If not, they are played in turn."""
        return isinstance(self._games, GamesTogether)

    @property
    def state_space(self) -> Box:
        """Of one match."""
        return self._one.state_space

    def observation_space(self, agent: str) -> Box:
        """Of one match."""
        return self._one.observation_space(agent)

    def action_space(self, agent: str) -> "Discrete[Any]":
        """Of one match."""
        return self._one.action_space(agent)

    def action_names(self, agent: str) -> list[str]:
        return self._one.action_names(agent)

    def reset(self, seed: Seeds | None = None, options: Info | None = None) -> tuple[ByAgent, Info]:
        """The `options` hold for every match, and through restarts, until the next `reset`."""
        seeds = self._seeds if seed is None and self._seeds else self._seeds_from(seed)
        if (wanted := ResetOptions.of(options)) != self._options:
            games = self._games_for(wanted)
            self._close_games()
            self._games, self._options = games, wanted
        if seeds is not self._seeds:
            self._seeds, self._played = seeds, [0] * self.matches
        self._ended[:] = False
        self._seen = self._start(np.arange(self.matches))
        return self._by_agent(self._seen.copy()), {"outcome": np.full(self.matches, "", object)}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, Info]:
        """An agent that is left out of `actions` carries on."""
        if self._seen is None:
            raise TouchlineError(NOT_RESET)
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
            self._seen[:, ended], self._ended[:] = self._start(ended), False
        return self._by_agent(self._seen.copy())

    def state(self) -> Observation:
        if self._seen is None:
            raise TouchlineError(NOT_RESET)
        return self._games.states()

    def render(self) -> tuple[Frame, ...] | None:
        frames = self._one.rendering.render(self._games.matches)
        return tuple(frames) if frames else None

    def close(self) -> None:
        self._one.close()
        self._close_games()

    def _close_games(self) -> None:
        self._seen = None
        self._games.close()

    def _games_for(self, options: ResetOptions) -> GamesTogether | GamesInTurn:
        run, drawn = self._one.run, self.render_mode is not None
        if _actors(run.scene_for(options)) != _actors(run.scene):
            raise InputError(
                f"options['settings']: {', '.join(options.settings)} would change who plays; "
                "make another environment with those `settings`"
            )
        if self.matches > 1 and not drawn and GamesTogether.can_play(run, options):
            return GamesTogether(run, options, self.matches)
        return GamesInTurn(run, options, self.matches, drawn, self._one.rendering.watcher)

    def _seeds_from(self, seed: Any) -> list[int]:
        if not np.ndim(seed):
            first = fresh_seed() if seed is None else checked_seed(seed)
            return [first + match for match in range(self.matches)]
        if len(seed) != self.matches:
            raise InputError(f"there are {len(seed)} seeds; give one, or one for each match")
        return [*map(checked_seed, seed)]

    def _start(self, matches: Index) -> Observation:
        seeds = []
        for match in matches.tolist():
            seeds.append(game_seed(self._seeds[match], self._played[match]))
            self._played[match] += 1
        return self._games.start(matches, seeds)

    def _by_agent(self, arrays: NDArray[Any]) -> ByAgent:
        return dict(zip(self.agents, arrays, strict=True))

    def _checked(self, agent: str, actions: Any) -> Index:
        if agent not in self.agents:
            raise InputError(f"there is no agent '{agent}'; {suggest(str(agent), self.agents)}")
        count, given = int(self.action_space(agent).n), np.asarray(actions)
        shapes = (self.matches,), (self.matches, 1)
        if given.shape not in shapes or given.dtype.kind not in "biuf":
            raise InputError(
                f"{agent}: the actions have the shape {given.shape} and the type {given.dtype}; "
                f"give {self.matches} whole numbers, one for each match"
            )
        given = np.where(self._ended, 0, given.ravel())
        whole = given.dtype.kind != "f" or given == np.floor(given)
        if len(wrong := (~((given >= 0) & (given < count) & whole)).nonzero()[0]):
            raise InputError(
                f"{agent}, match {wrong[0]}: {given[wrong[0]]} is not an action; "
                f"give a whole number from 0 to {count - 1}"
            )
        return given.astype(np.intp)


def _actors(scene: Scene) -> set[str]:
    return {each.name for each in scene.blueprints if each.role}
