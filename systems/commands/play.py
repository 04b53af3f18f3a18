"""`touchline play`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.cli import options
from touchline.systems.commands.windowed import PadMappings, show_scene


def play(
    scene: options.SceneName = "football",
    drills: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Start rounds from the situations that `compare` found."),
    ] = None,
    seed: options.Seed = None,
    logs: options.Logs = None,
    brains: options.Brains = None,
    seat: options.Seats = None,
    body: options.Body = None,
    settings: options.Settings = None,
    pad_mappings: PadMappings = None,
) -> None:
    """Play with pads or the keyboard. Every round is recorded."""
    from touchline.engine.drilling import drills_for

    setup = options.read_setup(scene, seed, logs, brains, seat, body, settings)
    show_scene(
        setup, pad_mappings, lobby=True, drills=drills_for(setup.scene, drills) if drills else ()
    )
