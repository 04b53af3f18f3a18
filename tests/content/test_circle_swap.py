import numpy as np
import pytest

from support.walking import play, start
from touchline.systems.perception.sight import Sight


def test_twenty_four_cross_in_time_and_keep_apart(app):
    swap = play(app, "circle_swap", seed=7, agents=24)
    assert (swap.outcome, swap.contacts) == ("arrived", 0)
    assert swap.seconds < 15
    assert swap.closest > 0.51
    circle = 5 * np.exp(2j * np.pi * np.arange(24) / 24)
    jitter = np.random.default_rng(7).uniform(-0.05, 0.05, (24, 2)) @ (1, 1j)
    assert swap.tracks[0] == pytest.approx(circle + jitter)


@pytest.mark.parametrize(
    "settings", [{"jitter": 0.0}, {"pattern": "random"}, {"pattern": "streams"}]
)
def test_the_same_brain_handles_symmetry_random_goals_and_streams(app, settings):
    swap = play(app, "circle_swap", agents=8, **settings)
    assert swap.outcome == "arrived"
    assert swap.closest > 0.51


def test_the_blindfolded_collide(app):
    swap = play(app, "circle_swap", agents=4, blindfolded=True)
    assert swap.contacts > 0
    assert swap.closest < 0.5


def test_side_and_personal_space_show_when_two_cross(app):
    right = play(app, "circle_swap", agents=2, jitter=0.0)
    left = play(app, "circle_swap", agents=2, jitter=0.0, side="left", personal_space=1.0)
    assert right.tracks[len(right.tracks) // 2, 0].imag > 0.2  # it walks toward -x
    assert left.tracks[len(left.tracks) // 2, 0].imag < -0.2
    assert left.closest > right.closest + 0.3


def test_looks_are_staggered_at_ten_a_second(app):
    with start(app, "circle_swap", agents=12) as match:
        sights, looks = [sight for (sight,) in match.world.query(Sight)], []
        for _ in range(60):
            before = [sight.senses for sight in sights]
            match.step()
            looks.append(
                [sight.senses is not old for sight, old in zip(sights, before, strict=True)]
            )
    assert set(np.sum(looks, axis=0)) == {10}
    assert set(np.sum(looks, axis=1)) == {2}
