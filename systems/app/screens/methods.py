"""Choosing how clones are learned."""

from functools import partial

from touchline.engine.players import clones
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.side_menu import SideMenu
from touchline.systems.app.screens.widgets import Item

_ABOUT = {
    "network": "Starts from how everyone plays, and adapts to you. The most like a person.",
    "layered": "Oshita and Yoshiya's layered SVM, improved. It needs nobody else's play.",
    "paper": "The layered SVM exactly as published, for comparison.",
    "knn": "Metoyer and Hodgins's table: it does what you did in the nearest recorded moments.",
}


class MethodScreen(SideMenu):
    title = "Learning method"
    heading = "LEARNING"
    motto = "Every clone is learned again this way."

    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window)
        self.session, self.backdrop = session, session.backdrop
        methods, current = list(session.run.app.methods), clones.method_in_use(session.run.app)
        items = [
            Item(
                name.upper() if name == "knn" else name.capitalize(),
                partial(self._choose, name),
                "In use. " * (name == current) + _ABOUT.get(name, "Added by a plugin."),
            )
            for name in methods
        ]
        self.offer(*items, Item("Back", self.on_back))
        self.menu.selected = methods.index(current)

    def _choose(self, method: str) -> None:
        with self.telling_errors():
            clones.choose_method(method)
            self.session.trainer.refresh()
            self.window.pop()


def method_item(window: GameWindow, session: PlaySession) -> Item:
    about = "Have clones learned by the network, or by one of the papers' methods."
    return Item("Learning method", lambda: window.push(MethodScreen(window, session)), about)
