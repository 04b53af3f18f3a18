"""`touchline play`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.systems.app.cli import options
from touchline.systems.app.cli.scene_options import SceneOptions
from touchline.systems.app.cli.windowed import PadMappings, show_scene


@options.grouped
def play(
    given: SceneOptions,
    scene: options.SceneName = "football",
    drills: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Start rounds from the situations that `compare` found."),
    ] = None,
    pad_mappings: PadMappings = None,
) -> None:
    """Play with pads or the keyboard. Every round is recorded."""
    from touchline.engine.players.drilling import drills_for

    run = given.prepare(scene)
    show_scene(
        run, pad_mappings, lobby=True, drills=drills_for(run.scene, drills) if drills else ()
    )
