"""A live table of the pads and what is pressed on them."""

import math
import time
from contextlib import closing, suppress
from pathlib import Path

from rich import box
from rich.console import Console
from rich.live import Live
from rich.table import Table

from touchline.components.values import Point
from touchline.engine.support.wording import printable
from touchline.systems.app.devices.pad import Pad
from touchline.systems.app.devices.pads import Pads
from touchline.systems.app.devices.settings import load_settings

_ARROWS = {(0, 0): "·", (1, 0): "→", (1, 1): "↗", (0, 1): "↑", (-1, 1): "↖"}
_ARROWS |= {(-1, 0): "←", (-1, -1): "↙", (0, -1): "↓", (1, -1): "↘"}


def monitor(mappings: Path | None, seconds: float | None) -> None:
    console = Console(markup=False, highlight=False, emoji=False)

    def tell(line: str) -> None:
        console.print(printable(line))

    settings = load_settings(tell)
    pads = Pads(lambda pad, button: tell(f"{pad.label}: {button}"), settings, mappings)
    with closing(pads):
        for problem in pads.problems:
            tell(problem)
        if not (found := pads.connected or pads.unmapped):
            console.print("No pads were found. The keyboard can fill all three seats.")
        if pads.unmapped:
            console.print("To set up an unknown pad, press one of its buttons in the game's menu.")
        if seconds is None:
            seconds = math.inf if console.is_terminal and found else 0
        if found or seconds:
            _watch(console, pads, time.monotonic() + seconds)


def _watch(console: Console, pads: Pads, until: float) -> None:
    with (
        Live(_table(pads), console=console, auto_refresh=False) as live,
        suppress(KeyboardInterrupt),
    ):
        while time.monotonic() < until:
            time.sleep(0.05)
            pads.update()
            live.update(_table(pads), refresh=True)


def _table(pads: Pads) -> Table:
    table = Table(
        "pad", "left stick", "right stick", "runs", "triggers", "held", box=box.SIMPLE_HEAD
    )
    table.columns[0].min_width = 32
    for pad in pads.connected:
        table.add_row(*_row(pad))
    for unmapped in pads.unmapped:
        table.add_row(f"{printable(unmapped.name)} (unknown)\n{unmapped.guid}")
    return table


def _row(pad: Pad) -> tuple[str, ...]:
    def pair(values: Point) -> str:
        return f"x {values[0] + 0.0:+.2f}\ny {values[1] + 0.0:+.2f}"

    return (
        f"{pad.number}: {printable(pad.name)}\n{pad.guid}",
        pair(pad.values.stick),
        pair(pad.right_stick),
        _ARROWS[pad.held_direction],
        "\n".join(f"{pad.axes[side + 'trigger']:.2f}" for side in ("left", "right")),
        " ".join(pad.values.buttons),
    )
