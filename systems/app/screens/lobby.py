"""Joining: each person presses A, then picks a role and a name. Scripts or clones fill the rest."""

from functools import partial

from touchline.engine.support.wording import counted
from touchline.systems.app.devices.pad import Pad
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, MUTED, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.hud import who
from touchline.systems.app.screens.lineup import LineupScreen, next_choice
from touchline.systems.app.screens.naming import NameScreen, known_names, remember_names
from touchline.systems.app.screens.play_session import PlaySession
from touchline.systems.app.screens.playing import MatchScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.widgets import fitted
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person


class LobbyScreen(Screen):
    title = "Players"

    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window)
        self.session = session
        self.people = session.people
        self.roles = [name for name, role in session.run.scene.roles.items() if role.actions]
        self.ready: set[str] = set()  # roles
        self.stand_ins = {role: session.seat_choices.choices(role)[0] for role in self.roles}
        self._names = known_names()
        self._advice = window.pads.advice()
        if session.logs.is_dir():
            session.trainer.refresh()  # the game may have closed before it had learned them all

    def update(self, seconds: float) -> None:
        for role, person in list(self.people.items()):
            if not person.controls.connected:
                self._leave(role)
        if self.ready == set(self.people):
            self._kick_off()

    def on_return(self) -> None:
        self.ready.clear()

    def on_press(self, controls: Controls, button: str) -> None:
        role = next((r for r, person in self.people.items() if person.controls is controls), None)
        if role is None:
            if button in ("a", "start"):
                self._join(controls)
            elif button == "y":
                self._change_stand_ins()
            elif widgets.is_back(controls, button) and not self.people:
                self.on_back()
        elif button == "b" and role in self.ready:
            self.ready.remove(role)
        elif button == "b":
            self._leave(role)
        elif button in ("a", "start"):
            self.ready.add(role)
            self.window.sounds.play("click")
        elif button == "y":
            self._change_stand_ins()
        elif role not in self.ready:
            self._choose(role, button)

    def on_key(self, key: str, modifiers: frozenset[str]) -> bool:
        if key == "TAB":
            self._change_stand_ins()
        return key == "TAB"

    def draw(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.session.draw_backdrop(seconds)
        widgets.dim(canvas, 0.72)
        widgets.heading(canvas, "Who is playing?", 76)
        pitch = min(380.0, (canvas.width - 60) / max(1, len(self.roles)))
        for index, role in enumerate(self.roles):
            x = middle + (index - len(self.roles) / 2) * pitch + 10
            self._draw_card(role, Box(x, 136, pitch - 20, 390))
        free = [(seat.legend("a"), f"joins on {seat.label}") for seat in self._free_keys()]
        widgets.hints(canvas, [("A", "joins on a pad"), *free], middle, 560, "centre")
        pads = len(self.window.pads.connected)
        found = f"{counted(pads, 'pad') if pads else 'No pads'} found. Plug one in at any time."
        trouble = [*self.window.pads.problems.values(), *self._advice]
        canvas.text(
            trouble[0] if trouble else found,
            middle,
            596,
            17,
            ALERT if trouble else MUTED,
            align="centre",
        )
        widgets.button(canvas, Box(middle - 230, 632, 180, 48), "Back", self.on_back)
        widgets.button(
            canvas,
            Box(middle - 30, 632, 260, 48),
            "Kick off",
            self._kick_off,
            primary=bool(self.people),
        )

    def _draw_card(self, role: str, box: Box) -> None:
        canvas, middle = self.canvas, box.x + box.width / 2
        colour, person = self.session.colour_of(role), self.people.get(role)
        canvas.panel(box, PANEL, 0.96, 0)
        canvas.panel(box._replace(height=6), colour, 1, 0)
        canvas.text(role.upper(), middle, box.y + 44, 32, colour, weight="BlackIt", align="centre")
        about = self.session.run.scene.roles[role].about
        canvas.text(about, middle, box.y + 78, 18, MUTED, align="centre")
        if person is None:
            canvas.hotspot(box, partial(self._join_by_mouse, role))
            canvas.text(
                f"Press {self._join_key()} to join", middle, box.y + 172, 28, align="centre"
            )
            canvas.text(
                "or click here for the keyboard", middle, box.y + 206, 17, MUTED, align="centre"
            )
            seats = self.stand_ins[role]
            canvas.text("Otherwise played by", middle, box.y + 276, 17, MUTED, align="centre")
            widgets.button(
                canvas,
                Box(box.x + 30, box.y + 296, box.width - 60, 38),
                fitted(canvas, who(seats[0]), 21, box.width - 70) if seats else "Nobody",
                partial(self._change_stand_in, role),
            )
            widgets.hints(
                canvas, [("Y / Tab", "Scripts and clones")], middle, box.y + 360, "centre"
            )
            return
        controls = person.controls
        canvas.panel(Box(box.x, box.y + 116, box.width, 112), colour, 0.18, 0)
        canvas.text(person.name, middle, box.y + 160, 42, weight="Bold", align="centre")
        canvas.hotspot(Box(box.x, box.y + 130, box.width, 60), partial(self._rename, role))
        guessed = isinstance(controls, Pad) and controls.guessed
        device = controls.label + " (buttons guessed)" * guessed
        canvas.text(device, middle, box.y + 204, 19, MUTED, align="centre")
        widgets.button(
            canvas, Box(box.x + box.width - 42, box.y + 12, 30, 30), "×", partial(self._leave, role)
        )
        if role in self.ready:
            canvas.text("READY", middle, box.y + 296, 40, ACCENT, weight="BlackIt", align="centre")
            return
        legend = controls.legend
        lines = (
            [("← →", "Role"), ("↑ ↓", "Name")],
            [(legend("x"), "Spell a name"), (legend("b"), "Leave")],
            [(legend("a"), "Ready")],
        )
        for number, line in enumerate(lines):
            widgets.hints(canvas, line, middle, box.y + 272 + 40 * number, "centre")

    def _join_key(self) -> str:
        """With no pad plugged in, "A" would be taken for the key of that name."""
        keys = [] if self.window.pads.connected else self._free_keys()
        return keys[0].legend("a") if keys else "A"

    def _free_keys(self) -> list[Controls]:
        taken = [person.controls for person in self.people.values()]
        return [controls for controls in self.window.keyboard.seats if controls not in taken]

    def _free_names(self) -> list[str]:
        taken = {person.name for person in self.people.values()}
        return [name for name in self._names if name not in taken]

    def _join(self, controls: Controls, role: str | None = None) -> None:
        role = role or next((each for each in self.roles if each not in self.people), None)
        if role is not None:
            self.people[role] = Person([*self._free_names(), controls.label][0], controls)
            controls.rumble(0.6, 0.15)  # so that the holder of one of two identical pads knows
            self.window.sounds.play("click")

    def _join_by_mouse(self, role: str) -> None:
        if free := self._free_keys():
            self._join(free[0], role)

    def _leave(self, role: str) -> None:
        del self.people[role]
        self.ready.discard(role)

    def _rename(self, role: str) -> None:
        self.window.push(NameScreen(self.window, self.people[role], self.session.draw_backdrop))

    def _choose(self, role: str, button: str) -> None:
        step = 1 if button in ("right", "down") else -1
        if button in ("left", "right"):
            # Moving onto someone who is still choosing swaps with them, or a full table is stuck.
            open_roles = [each for each in self.roles if each not in self.ready]
            other = open_roles[(open_roles.index(role) + step) % len(open_roles)]
            mover, displaced = self.people.pop(role), self.people.pop(other, None)
            self.people[other] = mover
            if displaced is not None:
                self.people[role] = displaced
        elif button in ("up", "down"):
            person = self.people[role]
            if person.name not in self._names:
                self._names.insert(0, person.name)
            names = [n for n in self._names if n == person.name or n in self._free_names()]
            person.name = names[(names.index(person.name) + step) % len(names)]
        elif button == "x":
            self._rename(role)

    def _change_stand_in(self, role: str) -> None:
        self.stand_ins[role] = next_choice(self.session, role, self.stand_ins[role], 1)

    def _change_stand_ins(self) -> None:
        if open_roles := [role for role in self.roles if role not in self.people]:
            self.window.push(LineupScreen(self.window, self.session, self.stand_ins, open_roles))

    def _kick_off(self) -> None:
        if self.people:
            remember_names([person.name for person in self.people.values()])
            latest = self.session.seat_choices.latest
            lineup = {
                role: latest(role, self.stand_ins.get(role, seats))
                for role, seats in self.session.machines.items()
            }
            self.window.push(MatchScreen(self.window, self.session, lineup, self.people))
