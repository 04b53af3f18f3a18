"""Joining: each person presses A, then picks a role and a name. Scripts or clones fill the rest."""

from functools import partial

from touchline.engine.support.wording import counted
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, MUTED, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.hud import who
from touchline.systems.app.screens.lineup import LineupScreen, next_choice
from touchline.systems.app.screens.naming import NameScreen, known_names, remember_names
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.playing import MatchScreen
from touchline.systems.app.screens.screen import Shortcuts
from touchline.systems.app.screens.widgets import fitted
from touchline.systems.app.session.seat_choices import starting_actors
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person


class LobbyScreen(SessionScreen):
    title = "Players"

    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window, session)
        self.people = session.people
        keys = [key for key in {**session.lineup, **self.people} if session.role(key).actions]
        playable = starting_actors(session.run.scene, keys)
        self.keys = [key for key in keys if key in playable]  # of the line-up, each with a card
        self.ready: set[str] = set()  # keys
        self.stand_ins = {key: session.seat_choices.choices(key)[0] for key in keys}
        self._names = known_names()
        if session.logs.is_dir():
            session.trainer.refresh()  # the game may have closed before it had learned them all

    def update(self, seconds: float) -> None:
        for key, person in list(self.people.items()):
            if not person.controls.connected:
                self._leave(key)
        if self.ready == set(self.people):
            self._kick_off()

    def on_return(self) -> None:
        self.ready.clear()

    def on_press(self, controls: Controls, button: str) -> None:
        key = next((r for r, person in self.people.items() if person.controls is controls), None)
        if button == "y":
            self._change_stand_ins()
        elif key is None:
            if button in ("a", "start"):
                self._join(controls)
            elif widgets.is_back(controls, button) and not self.people:
                self.on_back()
        elif button == "b" and key in self.ready:
            self.ready.remove(key)
        elif button == "b":
            self._leave(key)
        elif button in ("a", "start"):
            self.ready.add(key)
            self.window.sounds.play("click")
        elif key not in self.ready:
            self._choose(key, button)

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        return {"TAB": self._change_stand_ins}

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.draw_heading(seconds, 0.72, "Who is playing?", 76)
        pitch = min(380.0, (canvas.width - 60) / max(1, len(self.keys)))
        for index, key in enumerate(self.keys):
            x = middle + (index - len(self.keys) / 2) * pitch + 10
            self._draw_card(key, Box(x, 136, pitch - 20, 390))
        free = [(seat.legend("a"), f"joins on {seat.label}") for seat in self._free_keyboards()]
        widgets.hints(canvas, [("{a}", "joins on a pad"), *free], middle, 560, "centre")
        pads = len(self.window.pads.connected)
        found = f"{counted(pads, 'pad') if pads else 'No pads'} found. Plug one in at any time."
        trouble = [] if pads else self.window.pads.problems
        text = widgets.fitted(canvas, trouble[-1] if trouble else found, 17, canvas.width - 40)
        canvas.centred(text, middle, 596, 17, ALERT if trouble else MUTED)
        widgets.button(canvas, Box(middle - 230, 632, 180, 48), "Back", self.on_back)
        box = Box(middle - 30, 632, 260, 48)
        widgets.button(canvas, box, "Kick off", self._kick_off, primary=bool(self.people))

    def _draw_card(self, key: str, box: Box) -> None:
        canvas, middle = self.canvas, box.x + box.width / 2
        colour, person = self.session.colour_of(key), self.people.get(key)
        canvas.panel(box, PANEL, 0.96, 0)
        canvas.panel(box._replace(height=6), colour, 1, 0)
        canvas.centred(key.upper(), middle, box.y + 44, 32, colour, weight="BlackIt")
        about = self.session.role(key).about
        canvas.centred(about, middle, box.y + 78, 18, MUTED)
        if person is None:
            canvas.hotspot(box, partial(self._join_by_mouse, key))
            canvas.centred(f"Press {self._join_legend()} to join", middle, box.y + 172, 28)
            canvas.centred("or click here for the keyboard", middle, box.y + 206, 17, MUTED)
            seats = self.stand_ins[key]
            canvas.centred("Otherwise played by", middle, box.y + 276, 17, MUTED)
            name = fitted(canvas, who(seats[0]), 21, box.width - 70) if seats else "Nobody"
            button = Box(box.x + 30, box.y + 296, box.width - 60, 38)
            widgets.button(canvas, button, name, partial(self._change_stand_in, key))
            widgets.hints(
                canvas, [("{y} / Tab", "Scripts and clones")], middle, box.y + 360, "centre"
            )
            return
        controls = person.controls
        canvas.panel(Box(box.x, box.y + 116, box.width, 112), colour, 0.18, 0)
        canvas.centred(person.name, middle, box.y + 160, 42, weight="Bold")
        canvas.hotspot(Box(box.x, box.y + 130, box.width, 60), partial(self._rename, key))
        canvas.text(controls.label, middle, box.y + 204, 19, MUTED, align="centre", room=box.width)
        corner = Box(box.x + box.width - 42, box.y + 12, 30, 30)
        widgets.button(canvas, corner, "×", partial(self._leave, key))
        if key in self.ready:
            canvas.centred("READY", middle, box.y + 296, 40, ACCENT, weight="BlackIt")
            return
        legend = controls.legend
        lines = (
            [("← →", "Role"), ("↑ ↓", "Name")],
            [(legend("x"), "Spell a name"), (legend("b"), "Leave")],
            [(legend("a"), "Ready")],
        )
        for number, line in enumerate(lines):
            widgets.hints(canvas, line, middle, box.y + 272 + 40 * number, "centre", box.width - 16)

    def _join_legend(self) -> str:
        """With no pad plugged in, "A" would be taken for the key of that name."""
        free = [] if self.window.pads.connected else self._free_keyboards()
        return free[0].legend("a") if free else self.canvas.with_legends("{a}")

    def _free_keyboards(self) -> list[Controls]:
        taken = [person.controls for person in self.people.values()]
        return [controls for controls in self.window.keyboard.seats if controls not in taken]

    def _free_names(self) -> list[str]:
        taken = {person.name for person in self.people.values()}
        return [name for name in self._names if name not in taken]

    def _join(self, controls: Controls, key: str | None = None) -> None:
        key = key or next((each for each in self.keys if each not in self.people), None)
        if key is not None:
            self.people[key] = Person([*self._free_names(), controls.label][0], controls)
            controls.rumble(0.6, 0.15)  # so that the holder of one of two identical pads knows
            self.window.sounds.play("click")

    def _join_by_mouse(self, key: str) -> None:
        if free := self._free_keyboards():
            self._join(free[0], key)

    def _leave(self, key: str) -> None:
        del self.people[key]
        self.ready.discard(key)

    def _rename(self, key: str) -> None:
        self.window.push(NameScreen(self.window, self.session, self.people[key]))

    def _choose(self, key: str, button: str) -> None:
        step = 1 if button in ("right", "down") else -1
        if button in ("left", "right"):
            # Moving onto someone who is still choosing swaps with them, or a full table is stuck.
            open_keys = [each for each in self.keys if each not in self.ready]
            other = widgets.cycled(open_keys, key, step)
            mover, displaced = self.people.pop(key), self.people.pop(other, None)
            self.people[other] = mover
            if displaced is not None:
                self.people[key] = displaced
        elif button in ("up", "down"):
            person = self.people[key]
            if person.name not in self._names:
                self._names.insert(0, person.name)
            names = [n for n in self._names if n == person.name or n in self._free_names()]
            person.name = widgets.cycled(names, person.name, step)
        elif button == "x":
            self._rename(key)

    def _change_stand_in(self, key: str) -> None:
        self.stand_ins[key] = next_choice(self.session, key, self.stand_ins[key], 1)

    def _change_stand_ins(self) -> None:
        if open_keys := [key for key in self.stand_ins if key not in self.people]:
            self.window.push(LineupScreen(self.window, self.session, self.stand_ins, open_keys))

    def _kick_off(self) -> None:
        if self.people:
            remember_names([person.name for person in self.people.values()])
            latest = self.session.seat_choices.latest
            chosen = {**self.session.lineup, **self.stand_ins}
            lineup = {key: latest(key, seats) for key, seats in chosen.items()}
            self.window.push(MatchScreen(self.window, self.session, lineup, self.people))
