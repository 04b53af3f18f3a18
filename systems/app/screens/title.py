"""The main menu, in front of an autonomous match."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import EntryPoint, entry_points

from touchline.engine.players import football_rules
from touchline.engine.players.football_rules import ARCADE, PAPER
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import MUTED
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.guessing import open_guessing
from touchline.systems.app.screens.learning import watch_clones
from touchline.systems.app.screens.lobby import LobbyScreen
from touchline.systems.app.screens.methods import method_item
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.recordings import RecordingsScreen
from touchline.systems.app.screens.roster import RosterScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.settings_screen import settings_item
from touchline.systems.app.screens.side_menu import SideMenu
from touchline.systems.app.screens.watching import WatchScreen
from touchline.systems.app.screens.widgets import ROW, Item, cycled
from touchline.systems.input.controls import Controls

_HEADINGS = "CLONES", "MORE TO PLAY"
_HEAD, _GAP = 38, 10
_RULES = {
    ARCADE: (
        "Rules: arcade",
        "Sprint, lunge and dive. Choose this for the plainer rules of the original paper.",
    ),
    PAPER: (
        "Rules: the paper’s",
        "The game as first published, with buttons only for shots. Choose this for arcade rules.",
    ),
}


class TitleScreen(SideMenu):
    title = "Menu"
    heading = "TOUCHLINE"
    width = 560
    idle_after = 15.0
    motto = "Play a little. Your clones do the rest."
    keys = (("↑ ↓ ← →", "Move"), ("{a} / {enter}", "Choose"), ("F11", "Full screen"))

    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window)
        self._first = session
        self._offer_for(session)

    def _offer_for(self, session: PlaySession) -> None:
        window, scene = self.window, session.run.scene.name
        self.session, self.backdrop = session, session.backdrop

        def item(
            label: str,
            screen: Callable[[GameWindow, PlaySession], Screen],
            about: str,
            of: Callable[[], PlaySession] = lambda: session,
        ) -> Item:
            return Item(label, lambda: window.push(screen(window, of())), about)

        def played() -> PlaySession:
            """So that nobody's rounds seem lost because they were played by the other rules."""
            if scene not in _RULES or session.rounds():
                return session
            return self._first.of_scene(window, football_rules.rules_played(scene))

        label, about = _RULES.get(scene, ("", ""))
        rules = [Item(label, self._change_rules, about)] if label else []
        entries = sorted(entry_points(group="touchline.menu"), key=lambda entry: entry.name)
        self._on_the_right = len(entries) + 1  # items, with Quit
        self._beside_play = len(rules)
        self.offer(
            item(
                "Play",
                LobbyScreen,
                "Football for one to three people. Your clone learns as you play.",
            ),
            item(
                "Watch our clones",
                watch_clones,
                "Learn from the recorded rounds, then see them play by themselves.",
                played,
            ),
            item(
                "Watch a match",
                WatchScreen,
                "The bundled brains, which learned from scripts. Move a stick to take one over.",
            ),
            item(
                "Recorded rounds",
                RecordingsScreen,
                "See a round again, cut out bad play, or add rounds from elsewhere.",
                played,
            ),
            item("Roster", RosterScreen, "Every clone’s card and rating, and sharing.", played),
            item("Person or clone?", open_guessing, "Two replays. Can you tell which is which?"),
            method_item(window, session),
            settings_item(window, session.backdrop),
            *map(self._item, entries),
            Item("Quit", window.pop),
            *rules,
        )

    def _change_rules(self) -> None:
        with self.telling_errors():
            scene, selected = (
                football_rules.other_rules(self.session.run.scene.name),
                self.menu.selected,
            )
            self._offer_for(self._first.of_scene(self.window, scene))
            self.menu.selected = selected
            football_rules.choose_rules(scene)

    def draw_menu(self, area: Box) -> None:
        """Play and its rules are above two columns, which end level with Settings and Quit."""
        width = (area.width - _GAP) / 2
        boxes = [Box(area.x, area.y, width if self._beside_play else area.width, ROW)]
        top, bottom = area.y + ROW + _HEAD, area.y + area.height
        row = min(ROW, (bottom - top - _GAP) / max(map(len, self._columns)))
        for x, heading, column in zip(
            (area.x, area.x + width + _GAP), _HEADINGS, self._columns, strict=True
        ):
            self.canvas.text(heading, x + 2, top - 14, 15, MUTED, weight="Bold")
            tops = [*(top + row * number for number in range(len(column) - 1)), bottom - row]
            boxes += [Box(x, y, width, row - 5) for y in tops]
        boxes += [Box(area.x + width + _GAP, area.y, width, ROW)] * self._beside_play
        self.menu.draw_in(self.canvas, boxes, Box(area.x, bottom, area.width, 54))

    def on_button(self, controls: Controls, button: str) -> None:
        now, (left, right) = self.menu.selected, self._columns
        rules = right.stop if self._beside_play else 0
        if button in ("left", "right"):
            here, there = (left, right) if button == "right" else (right, left)
            if now in (0, rules):
                self.menu.select(rules if button == "right" else 0)
            elif now in here:
                last = now == here[-1]
                self.menu.select(there[-1 if last else min(here.index(now), len(there) - 1)])
        elif button in ("up", "down"):
            below_rules = rules and (now == rules or (now, button) == (right[0], "up"))
            order = (rules, *right) if below_rules else range(right.stop)
            self.menu.select(cycled(order, now, 1 if button == "down" else -1))
        else:
            super().on_button(controls, button)

    @property
    def _columns(self) -> tuple[range, range]:
        count = len(self.menu.items) - self._beside_play
        return range(1, count - self._on_the_right), range(count - self._on_the_right, count)

    def on_back(self) -> None:
        self.menu.selected = self._columns[1][-1]

    def _item(self, entry: EntryPoint) -> Item:
        """An entry names a function from the window to a screen, whose docstring describes it."""
        try:
            open_screen = entry.load()
        except Exception as error:  # one package's fault must not close the game
            fault = f"{entry.value} raised {type(error).__name__}: {error}. Mend or uninstall it."
            return Item(entry.name, partial(self.tell, fault), "It cannot be opened.")
        about = (open_screen.__doc__ or "").strip().partition("\n")[0]
        return Item(entry.name, partial(self.open, partial(open_screen, self.window)), about)
