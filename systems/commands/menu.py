"""`touchline` with no command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from touchline.engine.cli import options
from touchline.engine.cli.output import warn
from touchline.engine.cli.scene_options import SceneOptions
from touchline.systems.commands.windowed import PadMappings, show

if TYPE_CHECKING:
    from touchline.systems.screens.screen import Screen
    from touchline.systems.screens.shell import Shell


def menu(scene: options.SceneName = "football", pad_mappings: PadMappings = None) -> None:
    """Open the game on its menu. This is the default command."""
    from touchline.systems.display import NoDisplayError

    setup = SceneOptions().prepare(scene)

    def title(shell: Shell) -> Screen:
        from touchline.systems.screens.sitting import Sitting
        from touchline.systems.screens.title import TitleScreen

        return TitleScreen(shell, Sitting(shell, setup))

    try:
        show(title, pad_mappings)
    except NoDisplayError as reason:
        from touchline.systems.terminal import play_in_terminal

        warn(f"{reason}.")
        play_in_terminal(setup)
