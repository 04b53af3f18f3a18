"""Train a football keeper with Stable-Baselines3, against the bundled attacker and defender."""

import sys
from collections import Counter

import gymnasium
import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

from touchline.engine.env import single_vector_env

STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else 400_000
TRIALS, TRIAL_SEED = 1000, 1_000_000  # training starts from the seeds 0 to 255


def keeper_env(matches):
    envs = single_vector_env("football", "keeper", matches, autoreset_mode="SameStep")
    space = envs.single_observation_space
    middle, half = (space.high + space.low) / 2, (space.high - space.low) / 2
    return envs, lambda seen: 4 * (seen - middle) / half


class Matches(VecEnv):
    """Stable-Baselines3 has a vector interface of its own."""

    def __init__(self, matches):
        self.envs, self.scaled = keeper_env(matches)
        space = gymnasium.spaces.Box(-4, 4, self.envs.single_observation_space.shape)
        super().__init__(matches, space, self.envs.single_action_space)

    def reset(self):
        return self.scaled(self.envs.reset(seed=0)[0])

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        seen, rewards, terminated, truncated, _ = self.envs.step(self.actions)
        # The time limit is a rule of the game, so a timeout is as final as any other end.
        return self.scaled(seen), rewards, terminated | truncated, [{} for _ in seen]

    def close(self):
        self.envs.close()

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    set_attr = env_method = env_is_wrapped = None  # PPO needs none of these


def judge(label, model):
    """On the first game of each trial seed."""
    envs, scaled = keeper_env(TRIALS)
    seen, _ = envs.reset(seed=TRIAL_SEED)
    outcomes = np.full(TRIALS, "", object)
    while not all(outcomes):
        seen, *_, infos = envs.step(model.predict(scaled(seen))[0])
        if "final_info" in infos:
            outcomes = np.where(outcomes == "", infos["final_info"]["outcome"], outcomes)
    envs.close()
    counts = Counter(outcomes)
    share = counts["saved"] / (counts["saved"] + counts["goal"])
    print(f"{label}: it saved {share:.0%} of the shots on goal; {dict(counts.most_common())}")


model = PPO(
    "MlpPolicy", Matches(256), n_steps=16, batch_size=512, n_epochs=4, learning_rate=2e-3, seed=0
)
judge("Before", model)
for tenth in range(1, 11):
    model.learn(STEPS // 10, reset_num_timesteps=False)
    print(f"{tenth}0%", end=" " if tenth < 10 else "\n", file=sys.stderr, flush=True)
judge("After", model)
model.save("keeper.zip")
