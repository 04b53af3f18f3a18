"""The time of one frame of a watched match in the real window, beside an empty pyglet frame.

xvfb-run -s "-screen 0 1280x720x24" uv run python tests/benchmarks/frame_time.py
"""

import time

import numpy as np

from touchline.engine.cli.output import print_table
from touchline.engine.setup import Recipe
from touchline.systems.display import open_window

FRAMES = 1200
FRAME = 1 / 60


def timed(frame):
    from pyglet import gl

    times = []
    for _ in range(FRAMES):
        start = time.perf_counter()
        frame()
        gl.glFinish()
        times.append(time.perf_counter() - start)
    return np.array(times[30:])  # the first paint textures and compile shaders


def main():
    window = open_window()
    from pyglet.gl import gl_info

    from touchline.systems.screens.playing import MatchScreen
    from touchline.systems.screens.shell import Shell
    from touchline.systems.screens.sitting import Sitting
    from touchline.systems.screens.title import TitleScreen

    window.set_vsync(False)
    shell = Shell(window)
    sitting = Sitting(shell, Recipe().prepare())
    results = {"empty pyglet frame": timed(lambda: (window.clear(), window.flip()))}
    shell.push(TitleScreen(shell, sitting))
    results["menu"] = timed(lambda: shell.frame(FRAME))
    shell.push(MatchScreen(shell, sitting, sitting.machines))
    results["match"] = timed(lambda: shell.frame(FRAME))
    empty = np.median(results["empty pyglet frame"])
    print(gl_info.get_renderer())
    print_table(
        ("frame", "median ms", "99th percentile ms", "within 1/60 s", "against empty"),
        [
            (
                name,
                f"{1000 * np.median(times):.1f}",
                f"{1000 * np.percentile(times, 99):.1f}",
                f"{np.mean(times <= FRAME):.1%}",
                f"{np.median(times) / empty:.1f}×",
            )
            for name, times in results.items()
        ],
    )


if __name__ == "__main__":
    main()
