"""Window commands that end by themselves, and tell what they wrote on the screen.

It changes the process that calls it, so call it in a child.
"""

import functools
import io
import os
from contextlib import redirect_stderr, redirect_stdout

import pyglet

from support.caching import load_each_thing_once
from support.playing import Ran
from touchline.systems.app.cli.main import main
from touchline.systems.app.devices import display

SHOWN = []
"""The text of the latest frame."""


def close_after(enough):
    """Every window closes after the first frame at which `enough(window)` holds."""
    opener = display.open_window

    @functools.cache
    def watch_the_frames():
        from touchline.systems.app.render.canvas import Canvas
        from touchline.systems.app.screens.game_window import GameWindow

        write, draw = Canvas.text, GameWindow.frame

        def text(canvas, words, *arguments, **options):
            SHOWN.append(words)
            return write(canvas, words, *arguments, **options)

        def frame(window, seconds):
            SHOWN.clear()
            window.overlaps = False  # or the text would be a frame behind the match
            draw(window, 0.1)  # s: the longest step that a screen takes
            if enough(window):
                pyglet.app.exit()

        Canvas.text, GameWindow.frame = text, frame

    def open_window():
        native = opener()
        watch_the_frames()  # screens can be imported only once there is a window
        return native

    display.SIZE, display.open_window = (640, 360), open_window


def prepare(screen):
    """Commands then share one window and its shaders, which take longer to make than a frame."""
    os.environ["DISPLAY"] = screen
    load_each_thing_once()
    close_after(lambda window: True)
    opener = display.open_window

    @functools.cache
    def open_window():
        native = opener()
        from touchline.systems.app.screens import game_window

        game_window.Renderer, game_window.Canvas = map(
            functools.cache, (game_window.Renderer, game_window.Canvas)
        )
        native.close = lambda: None
        return native

    display.open_window = open_window


def run(folder, words):
    """A command, or with a string for `words` a Python listing, in `folder`."""
    os.chdir(folder)
    os.environ["TOUCHLINE_HOME"] = str(folder / "home")
    SHOWN.clear()
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            exec(words, {"__name__": "listing"}) if isinstance(words, str) else main(words)
        except SystemExit as ending:
            return Ran(ending.code or 0, out.getvalue() + "\n".join(SHOWN), err.getvalue())
    return Ran(0, out.getvalue(), err.getvalue())
