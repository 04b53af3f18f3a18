import pytest

from touchline.engine.schedule import TICK, TICK_RATE
from touchline.systems.app.pacer import Pacer


@pytest.mark.parametrize("frame_rate", [15, 30, 60, 75, 144, 1000])
@pytest.mark.parametrize("speed", [0.1, 1, 4, -2])
def test_ticks_keep_up_with_real_time_at_any_frame_rate(frame_rate, speed):
    pacer = Pacer()
    ticks = sum(pacer.due(1 / frame_rate, speed) for _ in range(10 * frame_rate))
    assert ticks + pacer.blend == pytest.approx(10 * TICK_RATE * speed)
    assert 0 <= pacer.blend <= 1


def test_time_short_of_a_tick_is_kept_as_the_blend():
    pacer = Pacer()
    assert (pacer.due(0.75 * TICK), pacer.blend) == (0, pytest.approx(0.75))
    assert (pacer.due(0.75 * TICK), pacer.blend) == (1, pytest.approx(0.5))


def test_a_stall_slows_the_game_instead_of_jumping():
    pacer = Pacer()
    assert [pacer.due(5.0), pacer.due(TICK)] == [6, 1]
