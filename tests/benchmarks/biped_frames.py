"""Frames of `scrimmage` in the real window, with each simulated body and with posed figures.

uv run python tests/benchmarks/biped_frames.py
"""

import frame_time

from touchline.engine.runs.run import RunOptions
from touchline.systems.app.cli.output import print_table
from touchline.systems.app.devices.display import open_window


def main():
    native = open_window()
    from touchline.systems.app.screens.game_window import GameWindow
    from touchline.systems.app.screens.play_session import PlaySession
    from touchline.systems.app.screens.watching import WatchScreen

    native.set_vsync(False)
    window, rows, frame_time.FRAMES = GameWindow(native), [], 150
    for body in ("motion_tree", "hopper", "jointed"):
        session = PlaySession(window, RunOptions("scrimmage", body=body).prepare())
        window.push(WatchScreen(window, session, session.lineup))
        rows.append(frame_time.timed(body, lambda: window.frame(1 / 60)))
    columns = "body", "main thread ms", "median ms", "99th percentile", "a second", "in time"
    print_table(columns, rows)


if __name__ == "__main__":
    main()
