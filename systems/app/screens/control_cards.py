"""Cards that tell each person their role and its buttons, on the device that they hold."""

from collections import Counter
from collections.abc import Mapping, Sequence

from touchline.components.values import Point
from touchline.engine.players.clones import clone_file
from touchline.engine.scenes.scene import Role
from touchline.engine.seats import role_of
from touchline.systems.app.devices.keyboard import KeyboardSeat
from touchline.systems.app.render.canvas import Box, Canvas
from touchline.systems.app.render.palette import MUTED, NIGHT
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person

_FIRST_ROUNDS = 3  # in a role that is new to someone, for which their card stays
_TO_READ, _TO_FIND = 4.0, 2.2  # s before a round: in a role that is new, and in another role
_MOST_CARDS = 4
_WIDTH, _HEAD, _LINE, _PAD = 344, 62, 30, 14


def button_labels(role: Role, controls: Controls) -> dict[str, str]:
    """What each button does. Of an action's buttons, only the first that the device has."""
    sharing: dict[str, list[str]] = {}
    for name, action in role.actions.items():
        usable = [
            button
            for button in action.buttons
            if not isinstance(controls, KeyboardSeat) or button in controls.keys
        ]
        if usable:
            sharing.setdefault(usable[0], []).append(name)
    labels = {}
    for button, (name, *others) in sharing.items():
        action = role.actions[name]
        label = hud.spoken((action.act or name) if others else name)  # the stick picks among them
        labels[button] = f"{label} (hold)" if action.held else label
    return labels


class ControlCards:
    """Someone's card is shown in the first round of each turn, and for longer in a new role."""

    def __init__(self, canvas: Canvas, session: PlaySession) -> None:
        self.due: dict[str, Person] = {}  # by key
        self.has_newcomers = False  # to a role, for which they had no clone
        self._canvas, self._session = canvas, session
        self._seated: dict[str, Person] = {}
        self._left: Counter[tuple[str, str]] = Counter()  # first rounds, by name and role

    def begin_round(self, people: Mapping[str, Person]) -> float:
        """Returns the seconds that people need before it."""
        scene, wait, self.due = self._session.run.scene, 0.0, {}
        for key, person in people.items():
            part = person.name, role_of(scene, key)
            if part not in self._left and not clone_file(scene, *part).exists():
                self._left[part], wait = _FIRST_ROUNDS, _TO_READ
                self.has_newcomers = True
            moved = self._seated.get(key) is not person
            if moved or self._left[part] > 0:
                self.due[key] = person
            wait = max(wait, _TO_FIND * moved)
        self._seated = dict(people)
        return wait

    def count_round(self) -> None:
        scene = self._session.run.scene
        self._left.subtract((one.name, role_of(scene, key)) for key, one in self._seated.items())

    def draw(self, people: Mapping[str, Person], in_play: Sequence[Point] = ()) -> None:
        """In the bottom corners, or the right one for one. A card fades over what is `in_play`."""
        canvas = self._canvas
        columns = [[16.0, canvas.height - 16], [canvas.width - 16 - _WIDTH, canvas.height - 56]]
        if len(people) > _MOST_CARDS:  # then one will do for all who have the same buttons
            alike = {str(self._lines(key, people[key].controls)): key for key in [*people][::-1]}
            people = {key: people[key] for key in people if key in alike.values()}
        for number, (key, person) in enumerate(people.items(), len(people) == 1):
            column, lines = columns[number % 2], self._lines(key, person.controls)
            height = _HEAD + _LINE * len(lines) + 6
            column[1] -= height
            with canvas.revealing(in_play, box := Box(column[0], column[1], _WIDTH, height)):
                self._draw_card(key, person, lines, box)
            column[1] -= 6

    def _lines(self, key: str, controls: Controls) -> list[list[widgets.Hint]]:
        role = self._session.role(key)
        hints = [(controls.legend(b), label) for b, label in button_labels(role, controls).items()]
        if any(action.direction for action in role.actions.values()):
            hints.insert(0, ("Stick" if controls.source == "pad" else controls.label, "Move"))
        lines: list[list[widgets.Hint]] = []
        for hint in hints:
            if lines and widgets.hints_width(self._canvas, [*lines[-1], hint]) < _WIDTH - 2 * _PAD:
                lines[-1].append(hint)
            else:
                lines.append([hint])
        return lines

    def _draw_card(
        self, key: str, person: Person, lines: list[list[widgets.Hint]], box: Box
    ) -> None:
        canvas, colour, controls = self._canvas, self._session.colour_of(key), person.controls
        x, room = box.x + _PAD, _WIDTH - 2 * _PAD
        canvas.panel(box, NIGHT, 0.88)
        canvas.panel(Box(box.x, box.y + 10, 5, box.height - 20), colour, 1, 2)
        role, y = hud.spoken(key).upper(), box.y + 21
        taken = canvas.text(role, x + room, y, 17, colour, weight="Bold", align="right", room=130)
        canvas.text(person.name, x, y, 22, weight="Bold", room=room - taken - 10)
        canvas.text(self._session.role(key).about, x, box.y + 45, 17, MUTED, room=room)
        down = {controls.legend(button) for button in controls.values.buttons}
        down |= {"Stick", controls.label} if any(controls.held_direction) else set()
        for number, line in enumerate(lines):
            widgets.hints(canvas, line, x, box.y + _HEAD + 14 + _LINE * number, room=room, lit=down)
