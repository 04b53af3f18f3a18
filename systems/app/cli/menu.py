"""`touchline` with no command."""

from typing import Annotated

import typer

from touchline.systems.app.cli.output import warn
from touchline.systems.app.cli.scene_options import SceneOptions
from touchline.systems.app.cli.windowed import PadMappings, open_game_window


def menu(
    scene: Annotated[
        str | None,
        typer.Argument(metavar="SCENE", help="By default, football by the rules last chosen."),
    ] = None,
    pad_mappings: PadMappings = None,
) -> None:
    """Open the game on its menu. This is the default command."""
    from touchline.engine.players.football_rules import PAPER, chosen_rules
    from touchline.systems.app.devices.display import NoDisplayError

    run = SceneOptions().prepare(scene or chosen_rules())
    try:
        window = open_game_window(pad_mappings)
    except NoDisplayError as reason:
        from touchline.systems.app.cli.terminal import play_in_terminal

        warn(f"{reason}.")
        play_in_terminal(run if scene else SceneOptions().prepare(PAPER))
    else:
        from touchline.systems.app.screens.play_session import PlaySession
        from touchline.systems.app.screens.title import TitleScreen

        window.run(lambda window: TitleScreen(window, PlaySession(window, run)))
