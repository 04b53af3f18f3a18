"""Which screen, or which picture for a film, suits a scene.

Each imports its own when called: screens need a display, and films must do without one.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from touchline.engine.formats.drills import Drill
    from touchline.engine.setup import Setup
    from touchline.systems.render.canvas import Canvas
    from touchline.systems.screens.broadcast import Broadcast
    from touchline.systems.screens.screen import Screen
    from touchline.systems.screens.shell import Shell


def screen_for(shell: Shell, setup: Setup, drills: Sequence[Drill], *, lobby: bool) -> Screen:
    """Straight to the match if `--seat` has placed people, or if no lobby is wanted."""
    from touchline.systems.bipeds.sprint_screen import SprintScreen
    from touchline.systems.bipeds.sprinting import has_a_sprinter
    from touchline.systems.navigation.broadcast import is_sighted
    from touchline.systems.navigation.screen import SightScreen
    from touchline.systems.screens.lobby import LobbyScreen
    from touchline.systems.screens.playing import MatchScreen
    from touchline.systems.screens.sitting import Sitting
    from touchline.systems.screens.watching import WatchScreen

    sitting = Sitting(shell, setup, drills)
    if sitting.people:
        return MatchScreen(shell, sitting, sitting.machines, sitting.people)
    if has_a_sprinter(setup.scene):
        return SprintScreen(shell, setup)
    if lobby:
        return LobbyScreen(shell, sitting)
    if is_sighted(sitting.machines):
        return SightScreen(shell, setup)
    return WatchScreen(shell, sitting, sitting.machines)


def broadcast_of(setup: Setup, canvas: Canvas) -> Broadcast:
    from touchline.systems.navigation.broadcast import SightBroadcast, is_sighted
    from touchline.systems.render.renderer import Renderer
    from touchline.systems.rounds import Rounds
    from touchline.systems.screens.broadcast import Broadcast

    lineup = setup.lineup()
    kind = SightBroadcast if is_sighted(lineup) else Broadcast
    return kind(Renderer(), canvas, Rounds(setup, lineup, setup.recipe.logs))
