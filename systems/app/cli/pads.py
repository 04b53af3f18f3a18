"""`touchline pads`."""

from typing import Annotated

import typer

from touchline.systems.app.cli.windowed import PadMappings


def pads(
    seconds: Annotated[
        float | None, typer.Option(min=0, metavar="S", help="Stop after this long.")
    ] = None,
    pad_mappings: PadMappings = None,
) -> None:
    """List pads and show their input live, until Ctrl-C. Into a pipe, it only lists them."""
    from touchline.systems.app.devices.monitor import monitor

    monitor(pad_mappings, seconds)
