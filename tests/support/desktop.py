"""The real window under Xvfb, driven by xdotool."""

import os
import subprocess
import sys
import time
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from PIL import ImageGrab

ROOT = Path(__file__).parents[2]
PATIENCE = 120  # s; only a hang should reach it


def unavailable(reason):
    """Skip on a user's machine. CI installs everything, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return result


class Game:
    """One run of the program. Set TOUCHLINE_SHOTS to a folder to keep its screenshots."""

    def __init__(self, display, arguments, pads=None):
        self.display = display
        self._env = {**os.environ, "DISPLAY": display}
        launcher = (
            [ROOT / "tests/support/virtual_pads.py", pads] if pads else [ROOT / "run_game.py"]
        )
        command = [sys.executable, "-P", *launcher, *arguments]
        self.process = subprocess.Popen(
            list(map(str, command)), env=self._env, stderr=subprocess.PIPE, text=True
        )
        self.window = wait_for(lambda: self._ask("search", "--name", "^Touchline - "), "a window")
        self.do("windowmove", self.window, 0, 0, "windowfocus", self.window, "mousemove", 1279, 0)

    def do(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self._env, check=True)

    def keys(self, *names):
        self.do("key", "--delay", 60, *names)

    def click(self, x, y):
        self.do("mousemove", x, y, "sleep", 0.1, "click", 1)

    def choose_entry(self, name):
        """One that a plugin adds to the main menu. They come in order of name, above Quit."""
        self.wait_until_on("Menu")
        entries = sorted(entry.name for entry in entry_points(group="touchline.menu"))
        self.keys(*["Up"] * (len(entries) - entries.index(name) + 1), "Return")

    def wait_until_on(self, title):
        wanted = f"Touchline - {title}"
        wait_for(lambda: self._ask("getwindowname", self.window) == wanted, wanted)

    def press_to_leave(self, title, key):
        """For a screen that ignores keys at first, for longer on a busy machine."""

        def has_left():
            self.do("key", key, "sleep", 0.5)
            return self._ask("getwindowname", self.window) != f"Touchline - {title}"

        wait_for(has_left, f"{key} to leave {title}")

    def screenshot(self, name):
        image = ImageGrab.grab(xdisplay=self.display)
        if folder := os.environ.get("TOUCHLINE_SHOTS"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            image.save(Path(folder) / f"{name}.png")
        return image

    def finish(self):
        """Wait for it to end by itself, cleanly."""
        _, errors = self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == 0, errors
        assert "Traceback" not in errors

    def _ask(self, *arguments):
        assert self.process.poll() is None, self.process.stderr.read()
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self._env, capture_output=True, text=True).stdout.strip()
