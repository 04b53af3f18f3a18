"""`touchline watch`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.cli import options
from touchline.engine.cli.output import progress_bar
from touchline.engine.errors import InputError
from touchline.systems.commands.windowed import PadMappings, show_scene


def watch(
    scene: options.SceneName = "football",
    screenshot: Annotated[
        Path | None, typer.Option(metavar="F.png", help="Save one picture; needs no display.")
    ] = None,
    at: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="When to take it.")] = 3.0,
    video: Annotated[
        Path | None, typer.Option(metavar="F", help="Save a .gif or .mp4; needs no display.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.05, metavar="S", help="Its length; by default one round.")
    ] = None,
    seed: options.Seed = None,
    logs: options.Logs = None,
    brains: options.Brains = None,
    seat: options.Seats = None,
    body: options.Body = None,
    settings: options.Settings = None,
    pad_mappings: PadMappings = None,
) -> None:
    """Watch autonomous matches."""
    setup = options.read_setup(scene, seed, logs, brains, seat, body, settings)
    if screenshot is None and video is None:
        show_scene(setup, pad_mappings, lobby=False)
        return

    from touchline.engine.frames.scene import MAX_SECONDS
    from touchline.systems.display import open_hidden_window
    from touchline.systems.render.video import check_picture_name, frame_rate

    if not at + (seconds or 0) <= MAX_SECONDS:
        raise InputError("--at and --seconds are too large; give at most a million seconds")
    if screenshot:
        check_picture_name(screenshot)
    if video:
        frame_rate(video)
    with open_hidden_window(), progress_bar() as report:
        from touchline.systems.screens import filming

        if screenshot:
            filming.photograph(setup, screenshot, at)
        if video:
            filming.film_match(setup, video, seconds, report)
    for path in filter(None, (screenshot, video)):
        print(f"Wrote {path}")
