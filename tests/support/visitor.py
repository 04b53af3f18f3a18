"""The real window in a test's own child process, on a clock that the test winds."""

import os
import time
from pathlib import Path

from support.desktop import PATIENCE, wait_for
from support.virtual_pads import install
from touchline.systems.app.devices import display as displays


class Visitor:
    """Works a window by its keys, a tenth of a second at a time, and reads what it draws."""

    def __init__(self, options, bus=None):
        if bus:
            install(bus.folder)
        if not os.environ.get("TOUCHLINE_SHOTS"):
            displays.SIZE = 320, 180
        native = displays.open_window()
        from touchline.systems.app.screens.game_window import GameWindow
        from touchline.systems.app.screens.play_session import PlaySession
        from touchline.systems.app.screens.title import TitleScreen

        self.window, self.run = GameWindow(native), options.prepare()
        self.window.overlaps, self.words = False, []
        self.seconds = 0.0  # that `until_unseen` has let pass
        write = self.window.canvas.text
        self.window.canvas.text = lambda text, *a, **k: (
            self.words.append(text) or write(text, *a, **k)
        )
        self.session = PlaySession(self.window, self.run)
        self.window.push(TitleScreen(self.window, self.session))

    @property
    def screen(self):
        return self.window.screens[-1]

    def until(self, condition):
        wait_for(lambda: self.window.frame(0.1) or condition(), "the window")

    def until_unseen(self, condition):
        """As `until`, but quicker, for nothing is drawn."""
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting on {self.screen.title}"
            self.window._update(0.1)
            self.seconds += 0.1

    def tap(self, pad, *buttons):
        for button in buttons:
            pad.tap(button)
            self.window._update(0.0)

    def until_round_reaches(self, seconds):
        self.until(lambda: seconds <= self.screen.rounds.match.seconds < seconds + 0.2)

    def keys(self, *names):
        from pyglet.window import key

        for name in names:
            self.window.on_key_press(getattr(key, name), 0)
            self.window.on_key_release(getattr(key, name), 0)
            self.window.frame(0.0)

    def choose(self, label):
        self.screen.menu.selected = [item.label for item in self.screen.menu.items].index(label)
        self.keys("RETURN")

    def reads(self, name):
        """The text of a frame, which is kept as a picture if TOUCHLINE_SHOTS names a folder."""
        from touchline.systems.app.render.gpu import capture

        self.words.clear()
        image = capture(displays.SIZE, lambda: self.window.draw(0.1))
        if folder := os.environ.get("TOUCHLINE_SHOTS"):
            image.save(Path(folder, f"live-{name}.png"))
        return " ".join(self.words)
