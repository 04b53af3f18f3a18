"""Clones playing by themselves, until someone moves a stick and takes one over."""

import math
from functools import partial

from touchline.components.values import Point
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.control_log import Log
from touchline.engine.schedule import to_ticks
from touchline.engine.seats import Lineup
from touchline.engine.support.wording import counted
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import INK, NIGHT, rgba
from touchline.systems.app.render.sketch import Sketch
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.contrasting import BeforeAndAfterScreen
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.learning import LearningScreen
from touchline.systems.app.screens.lineup import LineupScreen
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.playing import MatchScreen
from touchline.systems.app.screens.replaying import ReplayScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.widgets import Item
from touchline.systems.app.session.takeover import Corrections, TakeoverControls
from touchline.systems.input.controls import Controls

_REWIND = to_ticks(3.0)
_ARRIVED = 0.4  # m from the pointer


class WatchScreen(MatchScreen):
    seeks_pads = True

    def __init__(
        self, window: GameWindow, session: PlaySession, lineup: Lineup, notice: str = ""
    ) -> None:
        self.takeover = TakeoverControls(session.run.scene, session.people)
        super().__init__(window, session, lineup, notice=notice)
        self.corrections = Corrections(self.scene, session.seat_choices, lineup, session.logs)
        self.match_view.decorate = self._ring_the_chosen
        self._mouse = Controls("mouse", "Mouse")
        self._pointer: Point | None = None  # in canvas units, while the button is down
        self._forget_taps()

    def seated(self) -> Lineup:
        return self.takeover.seat(self.lineup)

    def recast(self) -> None:
        self.lineup = self.corrections.after()
        self.rounds.lineup = self.seated()
        self._forget_taps()

    def sole_typist(self) -> Controls | None:
        typists = [p for p in self.session.people.values() if p.controls.source == "keyboard"]
        if len(typists) > 1:
            return None
        return typists[0].controls if typists else self.window.keyboard.seats[0]

    def update(self, seconds: float) -> None:
        self._steer_to_the_pointer()
        super().update(seconds)

    def draw_hints(self) -> None:
        if not self.takeover.holders:
            super().draw_hints()
            return
        takeover, canvas = self.takeover, self.canvas
        on_a_pad = takeover.last.source == "pad" and self.window.pads.connected
        legend = (takeover.last if on_a_pad else self.window.keyboard.seats[0]).legend
        acts: list[hud.Hint] = [
            (legend(action.buttons[0]), hud.spoken(name), partial(self._tap, action.buttons[0]))
            for name, action in self.scene.roles[takeover.chosen].actions.items()
            if action.buttons
        ]
        lines: list[list[hud.Hint]] = [
            [
                ("Stick / WASD / Drag", f"Take over {takeover.chosen}", takeover.choose_next),
                ("Back / Tab", "Switch", takeover.choose_next),
                ("Start / Esc", "Rewind, why…", self.on_back),
            ],
            acts or [(f"Hold {legend('a')}", "Stand still", partial(self._tap, "a"))],
        ]
        for number, line in enumerate(lines):
            width = widgets.hints_width(canvas, [hint[:2] for hint in line]) + 24
            box = Box(canvas.width - 16 - width, canvas.height - 50 - 38 * number, width, 34)
            canvas.panel(box, NIGHT, 0.8)
            hud.draw_clickable_hints(canvas, line, box.x + 12, box.y + 17)

    def on_press(self, controls: Controls, button: str) -> None:
        if not self.takeover.holders or button == "start":
            super().on_press(controls, button)
        elif button == "back":
            self.takeover.choose_next(controls)
            controls.forget_taps()
        else:
            self.takeover.reach(controls)

    def on_key(self, key: str, modifiers: frozenset[str]) -> bool:
        if key == "TAB":
            self.takeover.choose_next(self.sole_typist())
        return key == "TAB"

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        """Pressing on a character chooses it; the chosen one runs to the pointer."""
        if not self.takeover.holders:
            return
        self._pointer = None if phase == "release" else (x, y)
        if phase == "press":
            roles = {self.actors[role]: role for role in self.takeover.holders}
            under = hud.actor_at(self.canvas, self.match_view.picture, roles, x, y)
            self.takeover.choose(roles[under] if under else self.takeover.chosen, self._mouse)

    def pause_items(self) -> list[Item]:
        items = self.why_items()
        if self.takeover.holders and len(self.memory_log()):
            about = "Go back a few seconds, and show it what to do."
            items.insert(0, Item("Rewind and take over", self._rewind, about))
        if made := len(self.corrections.made):
            count = f"{counted(made, 'corrected round')} so far."
            items += [
                Item("Before and after", self._contrast, "Both brains, from the same moment."),
                Item("Undo the last correction", self._undo, count),
            ]
        return [*items, Item("Change the line-up", self._change_lineup, "Any clone, in any seat.")]

    def review(self) -> ReplayScreen:
        screen = super().review()
        if self.takeover.holders:
            roles = (self.takeover.chosen, *self.takeover.holders)
            screen.offer_takeover([self.actors[role] for role in roles], self._take_over)
        return screen

    def on_return(self) -> None:
        self._pointer = None
        self._forget_taps()

    def kick_off(self) -> None:
        super().kick_off()
        self._forget_taps()

    def announce(self, outcome: str) -> None:
        super().announce(outcome)
        self._keep()

    def close(self) -> None:
        self._abandon()
        super().close()

    def _keep(self, ticks: int | None = None) -> None:
        """Save this round, or its first ticks, if someone took over."""
        recorded = self.rounds.log.path if self.rounds.log else None
        try:
            if self.corrections.keep(self.rounds.tapes[-1].log(ticks), recorded):
                self.session.trainer.refresh()
                self.tell("Correction saved. It is learned between rounds; the menu can undo it.")
        except TouchlineError as error:
            self.tell(str(error))

    def _abandon(self, ticks: int | None = None) -> None:
        if self.rounds.match.outcome is None:
            self.rounds.close()
            self._keep(ticks)

    def _rewind(self) -> None:
        screen = self.review()
        screen.stop_at(len(self.memory_log()) - _REWIND)
        self.window.push(screen)

    def _take_over(self, log: Log, tick: int, actor: str, controls: Controls | None) -> None:
        # Corrections after the tick are taken back; those before it would be lost in the replay.
        self._abandon(tick if self.memory_log() is self.rounds.tapes[-1] else None)
        for role in self.takeover.holders:
            if self.actors[role] == actor:
                self.takeover.choose(role, controls)
        self.rounds.rewind(log, tick)
        self.come_back()

    def _contrast(self) -> None:
        def both() -> Screen:
            return BeforeAndAfterScreen(self.window, self.session.run.app, self.corrections)

        owners = [holder.name for holder in self.takeover.holders.values()]
        self.window.push(LearningScreen(self.window, self.session, owners, both))

    def _undo(self) -> None:
        try:
            self.corrections.undo()
            self.session.trainer.refresh()
            self.tell("Undone. The list of recorded rounds can restore it.")
        except TouchlineError as error:
            self.tell(str(error))
        self.come_back()

    def _change_lineup(self) -> None:
        lineup = dict(self.lineup)

        def begin_again() -> None:
            if lineup != self.lineup:
                self._abandon()
                seat_choices, logs = self.session.seat_choices, self.session.logs
                self.corrections = Corrections(self.scene, seat_choices, lineup, logs)
                self.rounds.next_round()
                self.come_back()

        self.window.push(
            LineupScreen(self.window, self.session, lineup, list(self.scene.roles), begin_again)
        )

    def _tap(self, button: str) -> None:
        self.takeover.choose(self.takeover.chosen, self._mouse)
        self._mouse.press(button)
        self._mouse.release(button)

    def _steer_to_the_pointer(self) -> None:
        picture, scale = self.match_view.picture, self.canvas.scale
        at = picture.places.get(self.actors.get(self.takeover.chosen, ""))
        right = up = 0.0
        if self._pointer and at:
            x, y = picture.camera.to_ground(self._pointer[0] * scale, self._pointer[1] * scale)
            if math.dist((x, y), at[:2]) > _ARRIVED:
                bearing = math.atan2(y - at[1], x - at[0]) - self.scene.view.yaw
                right, up = -math.sin(bearing), math.cos(bearing)
        self._mouse.move_stick(right, up)

    def _ring_the_chosen(self, sketch: Sketch) -> None:
        if self.takeover.holders:
            place = self.match_view.picture.places[self.actors[self.takeover.chosen]]
            sketch.ring(place[:2], 0.5, 0.05, rgba(INK, 0.7))

    def _forget_taps(self) -> None:
        """What was pressed in a menu must not be played, and learned, as a correction."""
        for controls in (*self.window.keyboard.seats, *self.window.pads.connected):
            controls.forget_taps()
            for button in controls.values.buttons:
                controls.release(button)
