"""Quaternions, tracks and their composition."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from touchline.engine.animation import compose
from touchline.engine.animation import quaternions as quat
from touchline.engine.animation.clip import Clip, Track
from touchline.engine.animation.compose import Mode
from touchline.engine.animation.gait import Gait
from touchline.engine.errors import InputError
from touchline.systems.app.editor.sources import game_body, open_motion

FRAME = 1 / 60


def gait_cycle(body, speed):
    """One cycle at a steady speed along x, as a clip."""
    phases = np.linspace(0, 1, 61)
    gait = Gait.at(np.full(len(phases), speed), body.leg)
    stance = gait.stance(body, phases)
    stance.points[..., 0] += (phases * gait.stride * body.leg)[:, None]
    return Clip.fitted(body.take_of(stance, 1 / 60 / gait.frequency[0]), 0.002, 0.0005)


def angles_between(a, b):
    return quat.length(quat.to_vector(quat.relative(a, b)))[..., 0]


@pytest.fixture
def kick_and_dive():
    return [Clip.fitted(open_motion(name).take) for name in ("kick", "dive")]


def test_quaternions_agree_with_scipy():
    vectors = np.random.default_rng(0).uniform(-1.8, 1.8, (2, 200, 3))
    (a, b), (first, second) = quat.from_vector(vectors), map(Rotation.from_rotvec, vectors)
    assert np.allclose(quat.to_matrix(quat.multiply(a, b)), (first * second).as_matrix())
    assert np.allclose(quat.rotate(a, vectors[1]), first.apply(vectors[1]))
    assert np.allclose(quat.to_vector(quat.from_matrix(first.as_matrix())), first.as_rotvec())


def test_a_track_passes_through_its_keys_smoothly_and_never_overshoots():
    times, values = np.array([0, 0.3, 1, 1.2]), np.array([[0, 1, 0], [1, 1, 2], [3, 1, 2], [0] * 3])
    track = Track.through(times, values.astype(float))
    dense = track.at(np.linspace(-0.1, 1.3, 14001))
    assert np.allclose(track.at(times), values)
    assert np.all((dense >= -1e-9) & (dense <= values.max(axis=0) + 1e-9))
    assert np.abs(np.diff(dense, 2, axis=0)).max() / 1e-4 < 0.1  # a kink would change speed by 1+


def test_rotations_take_the_short_way_whatever_the_signs_of_their_keys():
    keys = quat.about(quat.Z, [0.0, 1.0]) * [[1], [-1]]
    middle = Track.through(np.array([0.0, 1.0]), keys).at(np.array([0.5]))
    assert np.allclose(quat.to_vector(middle), [0, 0, 0.5])


@pytest.mark.parametrize(
    ("mode", "span"),
    [
        (Mode.AFTER, (2, 4.25)),
        (Mode.BEFORE, (4.15, 6.4)),
        (Mode.FIXED, (2, 6.4)),
        (Mode.ZERO, (0, 2.25)),
    ],
)
def test_concatenation_places_both_clips_and_changes_neither(kick_and_dive, mode, span):
    a, b = kick_and_dive
    joined = compose.concatenate(a.shifted(2), b.shifted(5), mode, gap=0.5)
    assert (joined.start, joined.end) == pytest.approx(span)
    for part, start in ((a, joined.start), (b, joined.end - b.duration)):
        times = np.linspace(0, part.duration, 37)
        assert angles_between(joined.at(start + times)[0], part.at(times)[0]).max() < 1e-6


def test_joining_a_clip_to_itself_n_times_makes_two_to_the_n_periods():
    cycle = clip = gait_cycle(game_body(), 1.3)
    for _ in range(3):
        clip = compose.concatenate(clip, clip)
    times = np.linspace(0.01, cycle.duration - 0.01, 20)
    assert clip.duration == pytest.approx(8 * cycle.duration)
    assert angles_between(clip.at(7 * cycle.duration + times)[0], cycle.at(times)[0]).max() < 1e-4


def test_overlapping_clips_cannot_be_concatenated(kick_and_dive):
    with pytest.raises(InputError, match="blend"):
        compose.concatenate(*kick_and_dive, Mode.FIXED)


@pytest.mark.parametrize("tolerance", [0.002, 0.02])
def test_a_blend_is_the_cubic_step_within_its_tolerance_in_fewer_keys(kick_and_dive, tolerance):
    a, b = compose.arranged(*kick_and_dive, gap=-0.2)
    blended = compose.blend(a, b, FRAME, tolerance, 0.001)
    take = blended.sampled(FRAME)
    x = np.clip((take.times - 0.15) / 0.2, 0, 1)[:, None]
    exact = quat.slerp(a.at(take.times)[0], b.at(take.times)[0], 3 * x**2 - 2 * x**3)
    assert angles_between(take.rotations, exact).max() <= tolerance
    assert blended.key_count < 0.3 * len(take) * len(blended.tracks)


def test_filtering_removes_jitter_and_does_not_lag():
    take = open_motion("stand").take
    noise = quat.from_vector(np.random.default_rng(0).normal(0, 0.02, take.translations.shape))
    noisy = take.changed(quat.multiply(take.rotations, noise), take.translations)
    calm = compose.filtered(noisy, 3.0)
    before, after = (
        angles_between(each.rotations, take.rotations).mean() for each in (noisy, calm)
    )
    assert after < 0.45 * before
    assert np.abs(calm.translations - take.translations).max() < 2e-4


def test_a_mirrored_kick_is_left_footed_and_mirrors_back():
    source = open_motion("kick")
    left = compose.mirrored(source.take, source.anatomy)
    heights = [source.anatomy.balls(take)[..., 2] for take in (source.take, left)]
    assert np.allclose(heights[1], heights[0][:, ::-1], atol=1e-6)
    assert np.allclose(compose.mirrored(left, source.anatomy).world[1], source.take.world[1])


def test_shipped_clips_keep_their_limits_and_stay_out_of_the_floor(app):
    body = game_body()
    least, most = body.skeleton.limits
    for name in app.library.names("clip"):
        take = open_motion(name).take
        turns = quat.to_vector(take.rotations)
        assert np.all((turns > least - 0.05) & (turns < most + 0.05)), name
        assert take.world[1][:, body.toes, 2].min() > -0.02, name
