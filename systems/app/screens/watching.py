"""Clones playing by themselves, until someone moves a stick and takes one over."""

import math
from collections import deque
from collections.abc import Sequence
from functools import partial

from touchline.components.values import Point
from touchline.engine.errors import TouchlineError
from touchline.engine.formats.control_log import Log
from touchline.engine.runs.rewinding import corrections_in
from touchline.engine.schedule import to_ticks
from touchline.engine.seats import Lineup
from touchline.engine.support.wording import counted
from touchline.systems.app.render.palette import INK, rgba
from touchline.systems.app.render.sketch import Sketch
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.contrasting import BeforeAndAfterScreen
from touchline.systems.app.screens.control_cards import button_labels
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.learning import LearningScreen
from touchline.systems.app.screens.lineup import LineupScreen
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.playing import MatchScreen
from touchline.systems.app.screens.replaying import ReplayScreen
from touchline.systems.app.screens.screen import Screen, Shortcuts
from touchline.systems.app.screens.widgets import Item
from touchline.systems.app.session.seat_choices import starting_actors
from touchline.systems.app.session.takeover import Corrections, TakeoverControls
from touchline.systems.input.controls import Controls

_REWIND = to_ticks(3.0)
_ARRIVED = 0.4  # m from the pointer


class WatchScreen(MatchScreen):
    sets_up_pads = True
    leaving = "Stop watching"

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        lineup: Lineup | None = None,
        played: Sequence[Lineup] = (),
    ) -> None:
        """`played` are the line-ups in which the clones' owners played, with this one first."""
        self._played = deque(played)
        lineup = lineup or session.lineup
        self.takeover = TakeoverControls(session.run.scene, session.people)
        super().__init__(window, session, lineup)
        self.corrections = Corrections(self.scene, session.seat_choices, lineup, session.logs)
        self.takeover.follow_owners(session.people.values())
        self.match_view.decorate = self._ring_the_chosen
        self._mouse = Controls("mouse", "Mouse")
        self._pointer: Point | None = None  # in canvas units, while the button is down
        self._forget_taps()

    def seated(self) -> Lineup:
        return self.takeover.seat(self.lineup)

    def update_lineup(self) -> None:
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
        takeover = self.takeover
        pad = self.window.in_hand if takeover.last.source == "pad" else None
        shown = pad or self.window.keyboard.seats[0]
        legend, role = shown.legend, self.session.role(takeover.chosen)
        acts: list[widgets.Hint] = [
            (legend(button), label, partial(self._tap, button))
            for button, label in button_labels(role, shown).items()
        ]
        lines: list[list[widgets.Hint]] = [
            [
                (
                    "Stick / {keys} / Drag",
                    f"Take over {hud.in_words(takeover.chosen)}",
                    takeover.choose_next,
                ),
                ("{back} / Tab", "Switch", takeover.choose_next),
                ("{start} / Esc", "Rewind, why…", self.on_back),
            ],
            acts or [(f"Hold {legend('a')}", "Stand still", partial(self._tap, "a"))],
        ]
        for row, line in enumerate(lines):
            widgets.corner_hints(self.canvas, line, row)

    def on_press(self, controls: Controls, button: str) -> None:
        if not self.takeover.holders or button == "start":
            super().on_press(controls, button)
        elif button == "back":
            self.takeover.choose_next(controls)
            controls.forget_taps()
        else:
            self.takeover.reach(controls)

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        return {"TAB": lambda: self.takeover.choose_next(self.sole_typist())}

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        """Pressing on a character chooses it; the chosen one runs to the pointer."""
        if not self.takeover.holders:
            return
        self._pointer = None if phase == "release" else (x, y)
        if phase == "press":
            keys = {self.actors[key]: key for key in self.takeover.holders}
            under = hud.actor_at(self.canvas, self.match_view.picture, keys, (x, y))
            self.takeover.choose(keys[under] if under else self.takeover.chosen, self._mouse)

    def pause_items(self) -> list[Item]:
        items = self.why_items()
        if self._can_rewind() and len(self.memory_log()):
            about = "Go back a few seconds, and show it what to do."
            items.insert(0, Item("Rewind and take over", self._rewind, about))
        if made := self.corrections.rounds:
            count = f"{counted(made, 'corrected round')} so far."
            items += [
                Item("Before and after", self._contrast, "Both brains, from the same moment."),
                Item("Undo the last correction", self._undo, count),
            ]
        if len(self._played) > 1:
            about = "The next of the line-ups that you played in, each with its own opponents."
            items.append(Item("Swap roles", self._swap_roles, about))
        return [*items, Item("Change the line-up", self._change_lineup, "Any clone, in any seat.")]

    def review(self) -> ReplayScreen:
        screen = super().review()
        if self._can_rewind():
            keys = (self.takeover.chosen, *self.takeover.holders)
            screen.offer_takeover([self.actors[key] for key in keys], self._take_over)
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
        memory_log = self.rounds.memory_logs[-1]
        with self.telling_errors():
            if not memory_log.whole and corrections_in(memory_log.log()):
                raise TouchlineError("That round was too large to keep, so it corrects nothing.")
            if self.corrections.keep(memory_log.log(ticks), recorded):
                self.session.trainer.refresh()
                self.tell("Correction saved. It is learned between rounds; the menu can undo it.")

    def _can_rewind(self) -> bool:
        """A round is played again from its start, which one that spawns much may have lost."""
        return bool(self.takeover.holders) and self.memory_log().whole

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
        with self.telling_errors():
            if self.corrections.take_back(log, tick):
                self.session.trainer.refresh()
        self._abandon(tick if self.memory_log() is self.rounds.memory_logs[-1] else None)
        for key in self.takeover.holders:
            if self.actors[key] == actor:
                self.takeover.choose(key, controls)
        self.rounds.rewind(log, tick)
        self.come_back()

    def _contrast(self) -> None:
        def both() -> Screen:
            return BeforeAndAfterScreen(self.window, self.session.run.app, self.corrections)

        owners = [holder.name for holder in self.takeover.holders.values()]
        self.window.push(LearningScreen(self.window, self.session, owners, both))

    def _undo(self) -> None:
        with self.telling_errors():
            self.corrections.undo()
            self.session.trainer.refresh()
            self.tell("Undone. The list of recorded rounds can restore it.")
        self.come_back()

    def _change_lineup(self) -> None:
        lineup = dict(self.lineup)

        def begin_again() -> None:
            if lineup != self.lineup:
                self._begin_with(lineup)

        self.window.push(LineupScreen(self.window, self.session, lineup, [*lineup], begin_again))

    def _swap_roles(self) -> None:
        self._played.rotate(-1)
        self._begin_with(self._played[0])

    def _begin_with(self, lineup: Lineup) -> None:
        self._abandon()
        seat_choices, logs = self.session.seat_choices, self.session.logs
        self.corrections = Corrections(self.scene, seat_choices, lineup, logs)
        self.actors = starting_actors(self.scene, lineup)
        self.rounds.next_match()
        self.takeover.follow_owners(self.session.people.values())
        self.come_back()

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
        actor = self.actors.get(self.takeover.chosen, "")
        self.match_view.picture.ring(sketch, actor, 0.5, 0.05, rgba(INK, 0.7))

    def _forget_taps(self) -> None:
        """What was pressed in a menu must not be played, and learned, as a correction."""
        for controls in self.window.controls:
            controls.forget_taps()
            for button in controls.values.buttons:
                controls.release(button)
