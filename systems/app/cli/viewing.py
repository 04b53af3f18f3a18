"""Which screen, or which picture for a film, suits a scene.

Each imports its own when called: screens need a display, and films must do without one.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from touchline.engine.formats.drills import Drill
    from touchline.engine.runs.run import Run
    from touchline.systems.app.render.canvas import Canvas
    from touchline.systems.app.screens.game_window import GameWindow
    from touchline.systems.app.screens.match_view import MatchView
    from touchline.systems.app.screens.screen import Screen


def screen_for(window: GameWindow, run: Run, drills: Sequence[Drill], *, lobby: bool) -> Screen:
    """Straight to the match if `--seat` has placed people, or if no lobby is wanted."""
    from touchline.systems.app.screens.bipeds.sprint_screen import SprintScreen
    from touchline.systems.app.screens.lobby import LobbyScreen
    from touchline.systems.app.screens.navigation.screen import SightScreen
    from touchline.systems.app.screens.navigation.sight_view import is_sighted
    from touchline.systems.app.screens.play_session import PlaySession
    from touchline.systems.app.screens.playing import MatchScreen
    from touchline.systems.app.screens.watching import WatchScreen
    from touchline.systems.bipeds.sprinting import has_a_sprinter

    session = PlaySession(window, run, drills)
    if session.people:
        return MatchScreen(window, session, session.machines, session.people)
    if has_a_sprinter(run.scene):
        return SprintScreen(window, run)
    if lobby:
        return LobbyScreen(window, session)
    if is_sighted(session.machines):
        return SightScreen(window, run)
    return WatchScreen(window, session, session.machines)


def match_view_of(run: Run, canvas: Canvas) -> MatchView:
    from touchline.systems.app.render.renderer import Renderer
    from touchline.systems.app.screens.match_view import MatchView
    from touchline.systems.app.screens.navigation.sight_view import SightView, is_sighted
    from touchline.systems.app.session.rounds import Rounds

    lineup = run.lineup()
    kind = SightView if is_sighted(lineup) else MatchView
    return kind(Renderer(), canvas, Rounds(run, lineup, run.options.logs))
