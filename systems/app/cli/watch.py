"""`touchline watch`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.engine.errors import InputError
from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import progress_bar, say
from touchline.systems.app.cli.scene_options import SceneOptions
from touchline.systems.app.cli.windowed import PadMappings, show_scene


@options.grouped
def watch(
    given: SceneOptions,
    scene: options.SceneName = "football",
    screenshot: Annotated[
        Path | None, typer.Option(metavar="F.png", help="Save one picture; needs no display.")
    ] = None,
    at: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="When to take it.")] = 3.0,
    video: options.Video = None,
    seconds: Annotated[
        float | None,
        typer.Option(min=0.05, metavar="S", help="The video's length; by default one round."),
    ] = None,
    pad_mappings: PadMappings = None,
) -> None:
    """Watch autonomous matches."""
    run = given.prepare(scene)
    if screenshot is None and video is None:
        show_scene(run, pad_mappings, lobby=False)
        return

    from touchline.engine.scenes.scene import MAX_SECONDS
    from touchline.systems.app.devices.display import open_hidden_window
    from touchline.systems.app.render.video import check_picture_name, frame_rate

    if not at + (seconds or 0) <= MAX_SECONDS:
        raise InputError("--at and --seconds are too large; give at most a million seconds")
    if screenshot:
        check_picture_name(screenshot)
    if video:
        frame_rate(video)
    with open_hidden_window(), progress_bar() as report:
        from touchline.systems.app.render.canvas import Canvas
        from touchline.systems.app.render.renderer import Renderer
        from touchline.systems.app.screens import filming
        from touchline.systems.app.screens.match_view import MatchView
        from touchline.systems.app.screens.navigation.sight_view import SightView, is_sighted
        from touchline.systems.app.session.rounds import Rounds

        def new_view() -> MatchView:
            kind = SightView if is_sighted(lineup := run.lineup()) else MatchView
            return kind(Renderer(), canvas, Rounds(run, lineup, run.options.logs))

        canvas = Canvas()
        if screenshot:
            filming.photograph(canvas, new_view(), screenshot, at)
        if video:
            filming.film_match(canvas, new_view(), video, seconds, report)
    for path in filter(None, (screenshot, video)):
        say(f"Wrote {path}")
