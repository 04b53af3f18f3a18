"""The replay's controls in the real window, judged by where the handle of its bar is."""

import time

import numpy as np
import pytest

from support.desktop import wait_for

BAR_LEFT, BAR_WIDTH, BAR_Y = 360, 730, 44


def share_played(game):
    row = np.asarray(game.screenshot("replay").convert("RGB"))[
        BAR_Y, BAR_LEFT : BAR_LEFT + BAR_WIDTH
    ]
    return (np.abs(row.astype(int) - (198, 242, 78)).sum(axis=1) < 20).mean()


@pytest.mark.slow
def test_pause_scrub_step_and_speed(launch, one_log):
    game = launch("replay", one_log)
    game.wait_until_on("Replay")
    game.keys("Right")  # a step also pauses

    game.do("mousemove", BAR_LEFT + 50, BAR_Y, "mousedown", 1)
    game.do("mousemove", BAR_LEFT + BAR_WIDTH // 2, BAR_Y, "mouseup", 1)
    wait_for(lambda: 0.47 < share_played(game) < 0.5, "the scrub to the middle")
    paused_at = share_played(game)
    time.sleep(0.3)
    assert share_played(game) == paused_at

    game.keys("Left", "Left", "Left")
    wait_for(lambda: paused_at - 0.1 < share_played(game) < paused_at, "three steps back")
    label = game.screenshot("replay").crop((290, 30, 350, 58))
    game.keys("Up", "Up")
    wait_for(lambda: game.screenshot("replay").crop((290, 30, 350, 58)) != label, "more speed")
    game.keys("space")
    wait_for(lambda: share_played(game) > 0.97, "the end")
    game.keys("Escape")
    game.finish()
