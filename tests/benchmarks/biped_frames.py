"""Frames of `scrimmage` in the real window, with each simulated body and with posed figures.

uv run python tests/benchmarks/biped_frames.py
"""

import frame_time

from touchline.engine.cli.output import print_table
from touchline.engine.setup import Recipe
from touchline.systems.display import open_window


def main():
    window = open_window()
    from touchline.systems.screens.shell import Shell
    from touchline.systems.screens.sitting import Sitting
    from touchline.systems.screens.watching import WatchScreen

    window.set_vsync(False)
    shell, rows, frame_time.FRAMES = Shell(window), [], 150
    for body in ("motion_tree", "hopper", "jointed"):
        sitting = Sitting(shell, Recipe("scrimmage", body=body).prepare())
        shell.push(WatchScreen(shell, sitting, sitting.machines))
        rows.append(frame_time.timed(body, lambda: shell.frame(1 / 60)))
    columns = "body", "main thread ms", "median ms", "99th percentile", "a second", "in time"
    print_table(columns, rows)


if __name__ == "__main__":
    main()
