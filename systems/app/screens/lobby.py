"""Joining: each person presses A, then picks a role and a name. Scripts or clones fill the rest."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from touchline.engine.support.wording import counted
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, MUTED, PANEL
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.competing import ContestScreen
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.lineup import LineupScreen, change_seat, name_of_seat
from touchline.systems.app.screens.naming import (
    NameScreen,
    known_names,
    remember_names,
    unused_name,
)
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.playing import MatchScreen
from touchline.systems.app.screens.screen import Shortcuts
from touchline.systems.app.screens.widgets import fitted
from touchline.systems.app.session.contest import Contest, contest_of
from touchline.systems.app.session.seat_choices import starting_actors
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person

_PRACTICE = "Keep your roles, and play for as long as you like."
_SHOULDERS = ("leftshoulder", "rightshoulder")
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}


def _sign(controls: Controls, direction: str) -> str:
    """In the lobby the arrow keys are someone else's, so letters are shown as they are."""
    legend = controls.legend(direction) if controls.source == "keyboard" else direction
    return _ARROWS.get(legend.lower(), legend)


class LobbyScreen(SessionScreen):
    title = "Players"

    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window, session)
        self.people, scene = session.people, session.run.scene
        keys = [key for key in {**session.lineup, **self.people} if session.role(key).actions]
        playable = starting_actors(scene, keys)
        self._playable = [key for key in keys if key in playable]
        self._given = set(self.people)
        self.ready: set[str] = set()  # keys
        self.stand_ins = {key: session.seat_choices.choices(key)[0] for key in keys}
        self._has_matches = self._contest({}) is not None
        self.practice = bool(session.drills) or not self._has_matches
        self._names, self._counts = known_names(), session.history.counts()
        self._fresh: dict[Controls, str] = {}  # the name that each has, if new here
        if session.logs.is_dir():
            session.trainer.refresh()  # the game may have closed before it had learned them all

    @property
    def keys(self) -> list[str]:
        """Of the line-up, each with a card. A team has one for each person, and one to spare."""
        teams = self.session.teams.values()
        hidden = [key for team in teams for key in [k for k in team if k not in self.people][1:]]
        return [key for key in self._playable if key not in hidden]

    def update(self, seconds: float) -> None:
        for key, person in list(self.people.items()):
            if not person.controls.connected:
                self._leave(key)
        if self.ready == set(self.people):
            self._kick_off()

    def on_return(self) -> None:
        self.ready.clear()
        self._names, self._counts = known_names(), self.session.history.counts()
        for person in self.people.values():
            self._fresh_name(person.controls)

    def close(self) -> None:
        """Whoever comes next may be someone else. Seats that options gave are kept."""
        for key in self.people.keys() - self._given:
            self._leave(key)

    def on_press(self, controls: Controls, button: str) -> None:
        key = next((r for r, person in self.people.items() if person.controls is controls), None)
        if button == "y":
            self._change_stand_ins()
        elif button in _SHOULDERS:
            self._switch_mode()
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
        bound = any("P" in seat.keys.values() for seat in self.window.keyboard.seats)
        return {"TAB": self._change_stand_ins, "P": None if bound else self._switch_mode}

    def draw(self, seconds: float) -> None:
        canvas, middle, keys = self.canvas, self.canvas.width / 2, self.keys
        self.draw_heading(seconds, "Who is playing?", 50)
        self._draw_modes()
        pitch = min(380.0, (canvas.width - 60) / max(1, len(keys)))
        for index, key in enumerate(keys):
            x = middle + (index - len(keys) / 2) * pitch + 10
            self._draw_card(key, Box(x, 186, pitch - 20, 372))
        free = [(seat.legend("a"), f"joins on {seat.label}") for seat in self._free_keyboards()]
        widgets.hints(canvas, [("{a}", "joins on a pad"), *free], middle, 586, "centre")
        pads = len(self.window.pads.connected)
        found = f"{counted(pads, 'pad') if pads else 'No pads'} found. Plug one in at any time."
        trouble = [] if pads else self.window.pads.problems
        text = widgets.fitted(canvas, trouble[-1] if trouble else found, 17, canvas.width - 40)
        canvas.centred(text, middle, 618, 17, ALERT if trouble else MUTED)
        widgets.button(canvas, Box(middle - 230, 648, 180, 48), "Back", self.on_back)
        box = Box(middle - 30, 648, 260, 48)
        widgets.button(canvas, box, "Start", self._kick_off, primary=bool(self.people))

    def _draw_modes(self) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        contest = None if self.practice else self._contest(self.people)
        canvas.centred(contest.rules if contest else _PRACTICE, middle, 158, 19)
        if not self._has_matches:
            return
        for label, x, practice in (("Match", -184, False), ("Free practice", 4, True)):
            choose = partial(setattr, self, "practice", practice)
            box = Box(middle + x, 94, 180, 40)
            widgets.button(canvas, box, label, choose, primary=practice == self.practice)
        switch = ("{rightshoulder} / P", "Switch", self._switch_mode)
        widgets.hints(canvas, [switch], middle + 202, 114)

    def _draw_card(self, key: str, box: Box) -> None:
        canvas, middle, room = self.canvas, box.x + box.width / 2, box.width - 20
        line = partial(canvas.text, x=middle, align="centre", room=room)
        colour, person = self.session.colour_of(key), self.people.get(key)
        shared = self._shared_key(key)
        canvas.panel(box, PANEL, 0.96, 0)
        canvas.panel(box._replace(height=6), colour, 1, 0)
        heading = hud.in_words(shared).upper()
        line(heading, y=box.y + 40, size=32, colour=colour, weight="BlackIt", room=room - 64)
        line(self.session.role(key).about, y=box.y + 72, size=18, colour=MUTED)
        if person is None:
            canvas.hotspot(box, partial(self._join_by_mouse, key))
            line(f"Press {self._join_legend()} to join", y=box.y + 156, size=28)
            line("or click here for the keyboard", y=box.y + 190, size=17, colour=MUTED)
            line("Otherwise played by", y=box.y + 260, size=17, colour=MUTED)
            free = self.stand_ins.keys() - self.people.keys()
            name = name_of_seat(self.session, self.stand_ins, shared, free)
            name = fitted(canvas, name, 21, room - 20)
            button = Box(box.x + 14, box.y + 280, box.width - 28, 38)
            widgets.button(canvas, button, name, partial(self._change_stand_in, shared))
            hint = [("{y} / Tab", "Scripts and clones")]
            widgets.hints(canvas, hint, middle, box.y + 344, "centre", room)
            return
        controls, ready = person.controls, key in self.ready
        canvas.panel(Box(box.x, box.y + 124, box.width, 88), colour, 0.18, 0)
        line(person.name, y=box.y + 154, size=40, weight="Bold")
        canvas.hotspot(Box(box.x, box.y + 124, box.width, 88), partial(self._rename, key))
        line(f"{self._record_of(person)}  ·  {controls.label}", y=box.y + 193, size=18)
        corner = Box(box.x + box.width - 42, box.y + 14, 30, 30)
        widgets.button(canvas, corner, "×", partial(self._leave, key))
        if ready:
            line("READY", y=box.y + 292, size=40, colour=ACCENT, weight="BlackIt")
            return
        names = self._names_for(person)
        for way, step, y in (("down", 1, 234), ("up", -1, 104))[: len(names) - 1]:
            label = f"I am {widgets.cycled(names, person.name, step)}"
            other = _sign(controls, way), label, partial(self._change_name, person, step)
            widgets.hints(canvas, [other], middle, box.y + y, "centre", room)
        legend, choice = controls.legend, "Team" if self.session.teams else "Role"
        lines = (
            [(legend("x"), "Spell your name")],
            [
                (f"{_sign(controls, 'left')} {_sign(controls, 'right')}", choice),
                (legend("b"), "Leave"),
            ],
            [(legend("a"), "Ready")],
        )
        for number, hints in enumerate(lines):
            widgets.hints(canvas, hints, middle, box.y + 272 + 36 * number, "centre", room)

    def _record_of(self, person: Person) -> str:
        name = person.name.casefold()
        known = name in map(str.casefold, self._names)
        rounds = self._counts[name]
        return counted(rounds, "round") + " played" if rounds or known else "New player"

    def _shared_key(self, key: str) -> str:
        """A team's role, for one of its actors."""
        return next((role for role, team in self.session.teams.items() if key in team), key)

    def _contest(self, people: Mapping[str, Person]) -> Contest | None:
        return contest_of(self.session.run.scene, [*self.session.lineup], self._playable, people)

    def _switch_mode(self) -> None:
        self.practice = not (self.practice and self._has_matches)
        self.window.sounds.play("click")

    def _join_legend(self) -> str:
        """With no pad plugged in, "A" would be taken for the key of that name."""
        free = [] if self.window.pads.connected else self._free_keyboards()
        return free[0].legend("a") if free else self.canvas.with_legends("{a}")

    def _free_keyboards(self) -> list[Controls]:
        taken = [person.controls for person in self.people.values()]
        return [controls for controls in self.window.keyboard.seats if controls not in taken]

    def _names_for(self, person: Person) -> list[str]:
        """A name that nobody has had, and those of earlier players who have not joined."""
        others = {each.name.casefold() for each in self.people.values() if each is not person}
        fresh = self._fresh.get(person.controls, person.name)
        names = dict.fromkeys([fresh, *self._names, person.name])
        return [name for name in names if name == person.name or name.casefold() not in others]

    def _change_name(self, person: Person, step: int) -> None:
        names = self._names_for(person)
        if person.name not in self._names:  # one that was spelled can be come back to
            self._fresh[person.controls] = person.name
        person.name = widgets.cycled(names, person.name, step)

    def _join(self, controls: Controls, key: str | None = None) -> None:
        mates = Counter(map(self._shared_key, self.people))
        free = [each for each in self.keys if each not in self.people]
        key = key or min(free, key=lambda each: mates[self._shared_key(each)], default=None)
        if key is not None:
            self.people[key] = Person(self._fresh_name(controls), controls)
            controls.rumble(0.6, 0.15)  # so that the holder of one of two identical pads knows
            self.window.sounds.play("click")

    def _fresh_name(self, controls: Controls) -> str:
        taken = [*self._counts, *(person.name for person in self.people.values())]
        self._fresh[controls] = unused_name(taken)
        return self._fresh[controls]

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
            offers: dict[str, str] = {}  # of a team's cards, a free one if there is any
            for each in self.keys:
                shared = self._shared_key(each)
                if each not in self.ready and (shared not in offers or each not in self.people):
                    offers[shared] = each
            open_keys = [*(offers | {self._shared_key(key): key}).values()]
            other = widgets.cycled(open_keys, key, step)
            mover, displaced = self.people.pop(key), self.people.pop(other, None)
            self.people[other] = mover
            if displaced is not None:
                self.people[key] = displaced
        elif button in ("up", "down"):
            self._change_name(self.people[key], step)
        elif button == "x":
            self._rename(key)

    def _change_stand_in(self, key: str) -> None:
        change_seat(self.session, self.stand_ins, key, 1)

    def _change_stand_ins(self) -> None:
        contest = None if self.practice else self._contest(self.people)
        in_turn = contest.computer_keys if contest else ()
        if keys := [key for key in self.stand_ins if key not in self.people or key in in_turn]:
            self.window.push(LineupScreen(self.window, self.session, self.stand_ins, keys))

    def _kick_off(self) -> None:
        if not self.people:
            return
        remember_names([person.name for person in self.people.values()])
        latest = self.session.seat_choices.latest
        chosen = {**self.session.lineup, **self.stand_ins}
        lineup = {key: latest(key, seats) for key, seats in chosen.items()}
        people = {key: self.people[key] for key in self.keys if key in self.people}
        if contest := None if self.practice else self._contest(people):
            self.window.push(ContestScreen(self.window, self.session, lineup, people, contest))
        else:
            self.window.push(MatchScreen(self.window, self.session, lineup, people))
