"""A quarter of the pixels, since software GL costs by the pixel."""

import os


def shrink(game):
    """Returns the scale of clicks. A window whose screenshots are kept stays as it is."""
    if os.environ.get("TOUCHLINE_SHOTS"):
        return 1
    game.do("windowsize", game.window, 640, 360)
    return 0.5
