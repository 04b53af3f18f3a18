"""Which screen suits a scene."""

from collections.abc import Sequence

from touchline.engine.formats.drills import Drill
from touchline.engine.runs.run import Run
from touchline.systems.app.screens.bipeds.sprint_screen import SprintScreen
from touchline.systems.app.screens.competing import ContestScreen
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.lobby import LobbyScreen
from touchline.systems.app.screens.navigation.screen import SightScreen
from touchline.systems.app.screens.navigation.sight_view import is_sighted
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.playing import MatchScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.watching import WatchScreen
from touchline.systems.app.session.contest import contest_of
from touchline.systems.bipeds.sprinting import has_a_sprinter


def screen_for(window: GameWindow, run: Run, drills: Sequence[Drill], *, lobby: bool) -> Screen:
    """Straight to the match if `--seat` has placed people, or if no lobby is wanted."""
    session = PlaySession(window, run, drills)
    if session.people:
        keys = [*session.lineup]
        # Roles that were given on the command line do not rotate.
        if contest := contest_of(run.scene, keys, (), session.people):
            return ContestScreen(window, session, session.lineup, session.people, contest)
        return MatchScreen(window, session, session.lineup, session.people)
    if has_a_sprinter(run.scene):
        return SprintScreen(window, run)
    if lobby:
        return LobbyScreen(window, session)
    if is_sighted(session.lineup):
        return SightScreen(window, run)
    return WatchScreen(window, session, session.lineup)
