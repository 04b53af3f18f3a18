"""`touchline` with no command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from touchline.systems.app.cli import options
from touchline.systems.app.cli.output import warn
from touchline.systems.app.cli.scene_options import SceneOptions
from touchline.systems.app.cli.windowed import PadMappings, show

if TYPE_CHECKING:
    from touchline.systems.app.screens.game_window import GameWindow
    from touchline.systems.app.screens.screen import Screen


def menu(scene: options.SceneName = "football", pad_mappings: PadMappings = None) -> None:
    """Open the game on its menu. This is the default command."""
    from touchline.systems.app.devices.display import NoDisplayError

    run = SceneOptions().prepare(scene)

    def title(window: GameWindow) -> Screen:
        from touchline.systems.app.screens.play_session import PlaySession
        from touchline.systems.app.screens.title import TitleScreen

        return TitleScreen(window, PlaySession(window, run))

    try:
        show(title, pad_mappings)
    except NoDisplayError as reason:
        from touchline.systems.app.cli.terminal import play_in_terminal

        warn(f"{reason}.")
        play_in_terminal(run)
