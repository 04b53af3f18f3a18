"""Rounds in the window, played or watched, with their pause menu."""

from collections.abc import Mapping

from touchline.components.intent import Actor
from touchline.engine.events import Event
from touchline.engine.seats import Lineup
from touchline.systems.devices.controls import Controls
from touchline.systems.devices.latching import Person, person_seat
from touchline.systems.render.canvas import Box
from touchline.systems.render.palette import NIGHT
from touchline.systems.rounds import Rounds
from touchline.systems.screens import hud, widgets
from touchline.systems.screens.broadcast import Broadcast
from touchline.systems.screens.reconnecting import ReconnectScreen
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.sitting import Sitting
from touchline.systems.screens.widgets import Item, Menu

_READY_SECONDS = 0.8
_NOTICE_SECONDS = 8.0
_ROUNDS_FOR_A_CLONE = 20
_FELT_SPEED = 0.5  # m/s; a gentler contact is neither heard nor felt


class MatchScreen(Screen):
    seeks_pads = False

    def __init__(
        self,
        shell: Shell,
        sitting: Sitting,
        lineup: Lineup,
        people: Mapping[str, Person] | None = None,
        notice: str = "",
    ) -> None:
        super().__init__(shell)
        self.sitting = sitting
        self.people = dict(people or {})
        self.title = "Playing" if self.people else "Watching"
        self.rounds = Rounds(
            sitting.next_series(),
            {**lineup, **{role: [person_seat(person)] for role, person in self.people.items()}},
            sitting.logs if self.people else sitting.setup.recipe.logs,
            _READY_SECONDS if self.people else 0.0,
        )
        self.broadcast = Broadcast(shell.renderer, shell.canvas, self.rounds)
        self.rounds.on_kick_off = self._kick_off
        self.rounds.on_tick = self._feel_events
        self.rounds.on_outcome = self._announce
        self._notice, self._notice_left = notice, _NOTICE_SECONDS

    def update(self, seconds: float) -> None:
        typists = [p.controls for p in self.people.values() if p.controls.source == "keyboard"]
        self.shell.keyboard.sole = typists[0] if len(typists) == 1 else None
        if not all(person.controls.connected for person in self.people.values()):
            self._cover(ReconnectScreen(self.shell, self.people, self.broadcast.draw_pitch))
            return
        self.rounds.advance(seconds)
        self._notice_left -= seconds

    def draw(self, seconds: float) -> None:
        self.broadcast.draw(
            seconds, {role: person.controls.label for role, person in self.people.items()}
        )
        if self._notice and self._notice_left > 0:
            hud.draw_notice(self.canvas, self._notice)
        self._draw_hints()

    def on_press(self, controls: Controls, button: str) -> None:
        if button == "start" or (not self.people and widgets.is_back(controls, button)):
            self.on_back()

    def on_back(self) -> None:
        self._cover(PauseScreen(self.shell, self))

    def on_blur(self) -> None:
        if any(person.controls.source == "keyboard" for person in self.people.values()):
            self.on_back()

    def on_return(self) -> None:
        self.rounds.hold()

    def close(self) -> None:
        self.shell.keyboard.sole = None
        self.rounds.close()

    def _cover(self, screen: Screen) -> None:
        self.shell.keyboard.sole = None
        self.shell.push(screen)

    def _draw_hints(self) -> None:
        canvas = self.canvas
        pairs = [
            (person.controls.legend(action.buttons[0]), name.replace("_", " ").capitalize())
            for role, person in self.people.items()
            for name, action in self.sitting.setup.scene.roles[role].actions.items()
            if action.buttons
        ]
        pairs.append(("Start / Esc", "Menu"))
        width = widgets.hints_width(canvas, pairs) + 24
        box = Box(canvas.width - 16 - width, canvas.height - 50, width, 34)
        canvas.panel(box, NIGHT, 0.8)
        widgets.hints(canvas, pairs, box.x + 12, box.y + 17)
        canvas.hotspot(box, self.on_back)

    def _kick_off(self) -> None:
        self.shell.sounds.play("whistle")
        for person in self.people.values():
            person.controls.forget_taps()

    def _feel_events(self) -> None:
        match = self.rounds.match
        for event in match.events:
            if event.name != "contact" or event.strength > _FELT_SPEED:
                self.shell.sounds.play(match.scene.view.sounds.get(event.name))
                self._rumble(event)

    def _rumble(self, event: Event) -> None:
        match = self.rounds.match
        for name in {event.actor, event.other} & match.seats.keys():
            if event.strength and (person := self.people.get(match.get(name, Actor).role)):
                person.controls.rumble(min(1.0, 0.3 + event.strength / 12), 0.15)

    def _announce(self, outcome: str) -> None:
        if declared := self.sitting.setup.scene.outcomes.get(outcome):
            self.shell.sounds.play(declared.sound)
        if self.people and self.rounds.log and not self.rounds.log.failure:
            self.sitting.recorded.append(self.rounds.log.path)
            if len(self.sitting.recorded) == _ROUNDS_FOR_A_CLONE:
                self._notice = "That is enough for good clones: open the menu to watch them."
                self._notice_left = _NOTICE_SECONDS


class PauseScreen(Screen):
    title = "Paused"

    def __init__(self, shell: Shell, playing: MatchScreen) -> None:
        super().__init__(shell)
        self.playing = playing
        items = [Item("Resume", shell.pop)]
        if playing.people:
            rounds = len(playing.sitting.recorded)
            about = (
                f"{rounds} recorded so far. About {_ROUNDS_FOR_A_CLONE} rounds make good clones."
            )
            items.append(Item("Watch our clones", self._watch_clones, about))
        self.menu = Menu([*items, Item("Leave the match", self._leave)], shell.sounds.play)

    def draw(self, seconds: float) -> None:
        self.playing.broadcast.draw_pitch(seconds)
        widgets.dim(self.canvas)
        widgets.heading(self.canvas, "Paused", 210)
        self.menu.draw(self.canvas, self.canvas.width / 2 - 190, 270, 380)

    def on_press(self, controls: Controls, button: str) -> None:
        if button == "start" or widgets.is_back(controls, button):
            self.on_back()
        else:
            self.menu.on_press(button)

    def _watch_clones(self) -> None:
        from touchline.systems.screens.learning import LearningScreen  # which opens a MatchScreen

        self.shell.replace(LearningScreen(self.shell, self.playing.sitting))

    def _leave(self) -> None:
        self.shell.pop()
        self.shell.pop()
