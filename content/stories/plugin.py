"""What `matchday` adds to football."""

from touchline.content.stories import matchday
from touchline.engine.plugins import App
from touchline.engine.schedule import FIRST, LAST, Stage


def register(app: App) -> None:
    app.add_components(matchday.KickOff)
    app.add_system(Stage.DECIDE, matchday.hold_players, when=matchday.KickOff, order=LAST + 1)
    app.add_system(Stage.RULES, matchday.keep_time, when=matchday.KickOff, order=1)
    app.add_system(Stage.POSE, matchday.show_the_play, when=matchday.KickOff, order=FIRST - 1)
