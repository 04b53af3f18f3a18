"""A live table of the pads and what is pressed on them."""

import math
import time
from contextlib import closing, suppress
from pathlib import Path

import pyglet
from rich import box
from rich.console import Console
from rich.live import Live
from rich.table import Table

from touchline.components.values import Point
from touchline.engine.players.home import home
from touchline.systems.app.devices.pad import Pad
from touchline.systems.app.devices.pads import Pads
from touchline.systems.app.devices.sdl_mapping import MAPPINGS_FILE

_ARROWS = {(0, 0): "·", (1, 0): "→", (1, 1): "↗", (0, 1): "↑", (-1, 1): "↖"}
_ARROWS |= {(-1, 0): "←", (-1, -1): "↙", (0, -1): "↓", (1, -1): "↘"}


def monitor(mappings: Path | None, seconds: float | None) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    with closing(
        Pads(lambda pad, button: console.print(f"{pad.label}: {button}"), mappings)
    ) as pads:
        for line in pads.advice():
            console.print(line)
        if not pads.connected:
            console.print("No pads were found. The keyboard can fill all three seats.")
        if any(pad.guessed for pad in pads.connected):
            console.print(f"To correct a guessed pad, put its SDL line in {home() / MAPPINGS_FILE}")
        if seconds is None:
            seconds = math.inf if console.is_terminal and pads.connected else 0
        if pads.connected or seconds:
            _watch(console, pads, time.monotonic() + seconds)


def _watch(console: Console, pads: Pads, until: float) -> None:
    loop = pyglet.app.platform_event_loop
    with (
        Live(_table(pads), console=console, auto_refresh=False) as live,
        suppress(KeyboardInterrupt),
    ):
        while time.monotonic() < until:
            loop.step(0.05)
            loop.dispatch_posted_events()
            pyglet.clock.tick()  # some platforms poll their devices by the clock
            pads.update(searching=True)
            live.update(_table(pads), refresh=True)


def _table(pads: Pads) -> Table:
    table = Table(
        "pad", "left stick", "right stick", "runs", "triggers", "held", box=box.SIMPLE_HEAD
    )
    table.columns[0].min_width = 32
    for pad in pads.connected:
        table.add_row(*_row(pad))
    return table


def _row(pad: Pad) -> tuple[str, ...]:
    def pair(values: Point) -> str:
        return f"x {values[0] + 0.0:+.2f}\ny {values[1] + 0.0:+.2f}"

    return (
        f"{pad.number}: {pad.controller.name}{' (guessed)' * pad.guessed}\n{pad.guid}",
        pair(pad.values.stick),
        pair(pad.right_stick),
        _ARROWS[pad.held_direction],
        "\n".join(f"{value:.2f}" for value in pad.triggers.values()),
        " ".join(pad.values.buttons),
    )
