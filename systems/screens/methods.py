"""Choosing how clones are learned."""

from functools import partial

from touchline.engine.errors import TouchlineError
from touchline.engine.teaching import clones
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.side_menu import SideMenu
from touchline.systems.screens.sitting import Sitting
from touchline.systems.screens.widgets import Item, Menu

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

    def __init__(self, shell: Shell, sitting: Sitting) -> None:
        super().__init__(shell)
        self.sitting = sitting
        methods, current = list(sitting.setup.app.methods), clones.method_in_use(sitting.setup.app)
        items = [
            Item(
                name.upper() if name == "knn" else name.capitalize(),
                partial(self._choose, name),
                "In use. " * (name == current) + _ABOUT.get(name, "Added by a plugin."),
            )
            for name in methods
        ]
        self.menu = Menu([*items, Item("Back", self.on_back)], shell.sounds.play)
        self.menu.selected = methods.index(current)

    def draw_backdrop(self, seconds: float, inset: float) -> None:
        self.sitting.draw_backdrop(seconds, inset)

    def _choose(self, method: str) -> None:
        try:
            clones.choose_method(method)
        except TouchlineError as error:
            self.problem = str(error)
            return
        self.sitting.workshop.refresh()
        self.shell.pop()


def method_item(shell: Shell, sitting: Sitting) -> Item:
    about = "Have clones learned by the network, or by one of the papers' methods."
    return Item("Learning method", lambda: shell.push(MethodScreen(shell, sitting)), about)
