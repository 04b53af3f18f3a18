"""One actor's seat, as Gymnasium has it: in one match, or in many at once."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from touchline.engine.agent_observations import Observation
from touchline.engine.env.game import Info
from touchline.engine.env.parallel import MatchEnv, Where
from touchline.engine.env.rendering import RENDER_METADATA
from touchline.engine.env.reset_options import checked_seed
from touchline.engine.env.vector import Seeds, VectorMatchEnv
from touchline.engine.errors import InputError


class SeatEnv(gymnasium.Env[NDArray[Any], Any]):
    """One actor's view. The others are the bundled clones, or whom `brains` and `seats` name."""

    metadata = RENDER_METADATA.copy()

    def __init__(
        self,
        scene: Where = "football",
        agent: str = "offence",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._all = MatchEnv(scene, agents=[agent], render_mode=render_mode, **options)
        self._agent, self.render_mode = agent, render_mode
        self.observation_space = self._all.observation_space(agent)
        self.action_space = self._all.action_space(agent)

    @property
    def state_space(self) -> Box:
        return self._all.state_space

    def action_names(self) -> list[str]:
        return self._all.action_names(self._agent)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=None if seed is None else abs(checked_seed(seed)))
        observations, infos = self._all.reset(seed, options)
        return observations[self._agent], infos[self._agent]

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        agent = self._agent
        seen, rewards, ended, cut_short, infos = self._all.step({agent: action})
        return seen[agent], rewards[agent], ended[agent], cut_short[agent], infos[agent]

    def state(self) -> Observation:
        return self._all.state()

    def render(self) -> Any:
        return self._all.render()

    def close(self) -> None:
        self._all.close()


class SeatVectorEnv(VectorEnv[Any, Any, Any]):
    """That view of many matches. With `SAME_STEP`, one that ends starts afresh in that step."""

    def __init__(
        self,
        scene: Where = "football",
        agent: str = "offence",
        matches: int = 64,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        modes = AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP
        mode = next((each for each in modes if autoreset_mode in (each, each.value)), None)
        if mode is None:
            raise InputError(f"autoreset_mode={autoreset_mode!r}: give 'NextStep' or 'SameStep'")
        self._all = VectorMatchEnv(scene, matches=matches, agents=[agent], **options)
        self._agent, self.num_envs = agent, self._all.matches
        self.metadata = {"autoreset_mode": mode, **RENDER_METADATA}
        self.render_mode = self._all.render_mode
        self.single_observation_space = self._all.observation_space(agent)
        self.single_action_space = self._all.action_space(agent)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @property
    def state_space(self) -> Box:
        """Of one match."""
        return self._all.state_space

    def action_names(self) -> list[str]:
        return self._all.action_names(self._agent)

    def reset(
        self, *, seed: Seeds | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        observations, _ = self._all.reset(seed, options)
        super().reset(seed=None if seed is None else abs(int(np.ravel(seed)[0])))
        return observations[self._agent], {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        *results, infos = self._all.step({self._agent: actions})
        seen, rewards, ended, cut_short = (each[self._agent] for each in results)
        over = ended | cut_short
        infos = {"outcome": infos["outcome"], "_outcome": over} if over.any() else {}
        if self.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP and over.any():
            last = np.full(self.num_envs, None)
            for match in over.nonzero()[0]:
                last[match] = seen[match]
            infos = {
                "final_obs": last,
                "_final_obs": over,
                "final_info": infos,
                "_final_info": over,
            }
            seen = self._all.restart_ended()[self._agent]
        return seen, rewards, ended, cut_short, infos

    def state(self) -> Observation:
        return self._all.state()

    def render(self) -> Any:
        return self._all.render()

    def close_extras(self, **_: Any) -> None:
        self._all.close()


def make_vector(num_envs: int, **options: Any) -> SeatVectorEnv:
    """For `gymnasium.make_vec`."""
    return SeatVectorEnv(matches=num_envs, **options)
