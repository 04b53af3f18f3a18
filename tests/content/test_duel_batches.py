"""The duel and the team game over columns: the same games in a batch, alone, and as released."""

import numpy as np
import pytest

from support.playing import advance
from touchline.components.spatial import Spatial
from touchline.engine.env import parallel_env, vector_env
from touchline.engine.runs.run import RunOptions
from touchline.engine.seats import Seat, action_set_of

SCRAMBLE = 500  # ticks
RELEASED = {
    1: [-8.88196107, -3.37150503, -8.2099196, -3.73704617, -8.81820543, -4.0],
    3: [6.79064705, 2.91762939, 5.29090092, 2.51750905, 9.73298272, -1.33371585],  # in off a post
}
"""By seed: x and y of red, blue and the ball after a scramble, under the released physics."""


def scrambler(match, actor):
    """It runs roughly at the ball, with the kick held or not, and sometimes anywhere."""
    random, actions = match.random(actor), action_set_of(match, actor, interrupts=True)
    ball, at, chosen = match.get("ball", Spatial), match.get(actor, Spatial), 0

    def decide():
        nonlocal chosen
        if not match.tick % 12:
            way = ball.x - at.x + random.uniform(-1, 1), ball.y - at.y + random.uniform(-1, 1)
            chosen = actions.toward(*way) + 9 * (random.random() < 0.5)
        return actions.intents[chosen]

    return decide


@pytest.mark.parametrize("seed", RELEASED)
def test_the_duel_is_the_game_that_its_clones_learned(seed):
    lineup = dict.fromkeys(("red", "blue"), (Seat("agent", "scrambler", scrambler),))
    with RunOptions("duel", seed).prepare().match(lineup, 0, None) as match:
        advance(match, SCRAMBLE)
        places = [match.get(name, Spatial) for name in ("red", "blue", "ball")]
        assert [v for at in places for v in (at.x, at.y)] == pytest.approx(RELEASED[seed], abs=1e-6)


@pytest.mark.parametrize(("scene", "settings"), [("duel", {}), ("teams", {"side": 2})])
def test_a_batch_plays_the_games_of_single_matches_and_starts_them_again(scene, settings):
    """Red's first player is the agent, among chasers who crowd the ball."""
    agent, steps = "red" if scene == "duel" else "red_1", 60
    seats = {"red": "scripted:chaser", "blue": "scripted:chaser"}
    options = {"agents": [agent], "seats": seats, "settings": settings, "seconds": 4.5}
    envs = vector_env(scene, matches=6, **options)  # enough for kernels to take whole columns
    assert envs.batched
    held = np.arange(1, len(envs.action_names(agent)), 9)  # east, with each button or none
    actions = np.random.default_rng(0).choice([*held, *held, 2, 8], (steps, 6))
    together = [envs.reset(seed=7)[0][agent], *(envs.step({agent: it})[0][agent] for it in actions)]
    envs.close()
    env = parallel_env(scene, **options)
    for match in (0, 5):
        alone = [env.reset(seed=7 + match)[0][agent]]
        for action in actions[:, match]:
            alone.append((env.step({agent: action}) if env.agents else env.reset())[0][agent])
        assert np.array_equal(alone, np.array(together)[:, match])
        assert np.ptp(np.array(alone)[:, 8]) > 1  # the ball has moved
    env.close()
