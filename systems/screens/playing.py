"""Rounds in the window, and the people who play them."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial

from touchline.engine.errors import TouchlineError
from touchline.engine.events import Event
from touchline.engine.formats.drills import Drill
from touchline.engine.replays.rewinding import Tape, fits_a_tape
from touchline.engine.schedule import TICK_RATE
from touchline.engine.seats import Lineup
from touchline.engine.teaching.archive import drop
from touchline.systems.casting import first_actors, teachable_brain_of
from touchline.systems.devices.controls import Controls
from touchline.systems.devices.latching import Person, person_seat
from touchline.systems.render.canvas import Box
from touchline.systems.render.palette import NIGHT
from touchline.systems.rounds import Rounds
from touchline.systems.screens import hud, widgets
from touchline.systems.screens.broadcast import Broadcast
from touchline.systems.screens.full_time import FullTimeScreen
from touchline.systems.screens.learning import LearningScreen, watch_clones
from touchline.systems.screens.lineup import LineupScreen
from touchline.systems.screens.methods import method_item
from touchline.systems.screens.pausing import PauseScreen
from touchline.systems.screens.reconnecting import ReconnectScreen
from touchline.systems.screens.recordings import RecordingsScreen
from touchline.systems.screens.replaying import ReplayScreen
from touchline.systems.screens.screen import Screen
from touchline.systems.screens.shell import Shell
from touchline.systems.screens.sitting import Sitting
from touchline.systems.screens.widgets import Item

_READY_SECONDS = 0.8
_NOTICE_SECONDS = 8.0
_ROUNDS_FOR_A_CLONE = 20
_FELT_SPEED = 0.5  # m/s; a gentler contact is neither heard nor felt
_BARELY_BEGUN = TICK_RATE // 2  # ticks; a pause this early in a round is about the last one
_UNATTENDED = "Nobody moved, so that round was left out. Recorded rounds can restore it."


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
        self.scene = sitting.setup.scene
        self.lineup = lineup  # of the seats that no person has
        self.people = dict(people or {})
        self.title = "Playing" if self.people else "Watching"
        self.actors = first_actors(self.scene)
        self.rounds = Rounds(
            sitting.next_series(),
            self.seated(),
            sitting.logs if self.people else sitting.setup.recipe.logs,
            _READY_SECONDS if self.people else 0.0,
            drills=sitting.drills if self.people else (),
            taped=True,
        )
        self.broadcast = Broadcast(shell.renderer, shell.canvas, self.rounds)
        self.rounds.on_kick_off = self.kick_off
        self.rounds.on_tick = self._after_tick
        self.rounds.on_outcome = self.announce
        self.rounds.between_rounds = self._between_rounds
        if self.people:
            self.rounds.on_full_time = self._full_time
        self._attended = False  # whether a person has touched their controls in this round
        self._deserted = False  # whether nobody did in the last
        self._known_pads = list(shell.pads.connected)
        self.tell(notice)

    def seated(self) -> Lineup:
        people = {self.actors[role]: [person_seat(one)] for role, one in self.people.items()}
        return {**self.lineup, **people}

    def recast(self) -> None:
        """Bring in whatever the clones have learned."""
        latest = self.sitting.casting.latest
        self.lineup = {role: latest(role, seats) for role, seats in self.lineup.items()}
        self.rounds.lineup = self.seated()

    def tell(self, notice: str) -> None:
        self._notice, self._notice_left = notice, _NOTICE_SECONDS

    def update(self, seconds: float) -> None:
        self.shell.keyboard.sole = self.sole_typist()
        if not all(person.controls.connected for person in self.people.values()):
            pitch = self.broadcast.draw_pitch
            self._cover(ReconnectScreen(self.shell, self.people, self._known_pads, pitch))
            return
        self._known_pads[:] = self.shell.pads.connected
        workshop = self.sitting.workshop
        workshop.poll()
        if workshop.error:
            self.tell(workshop.error)
            workshop.error = None
        self.rounds.advance(seconds)
        self._notice_left -= seconds
        if self._deserted:
            self._deserted = False
            self._pause(_UNATTENDED)

    def sole_typist(self) -> Controls | None:
        typists = [p.controls for p in self.people.values() if p.controls.source == "keyboard"]
        return typists[0] if len(typists) == 1 else None

    def draw(self, seconds: float) -> None:
        devices = {self.actors[role]: one.controls.label for role, one in self.people.items()}
        self.broadcast.draw(seconds, devices)
        if self._notice and self._notice_left > 0:
            hud.draw_notice(self.canvas, self._notice)
        if self.sitting.workshop.busy:
            hud.draw_learning(self.canvas, self.sitting.workshop.share)
        self.draw_hints()

    def draw_hints(self) -> None:
        canvas = self.canvas
        pairs = [
            (person.controls.legend(action.buttons[0]), hud.spoken(name))
            for role, person in self.people.items()
            for name, action in self.scene.roles[role].actions.items()
            if action.buttons
        ]
        pairs.append(("Start / Esc", "Menu"))
        width = widgets.hints_width(canvas, pairs) + 24
        box = Box(canvas.width - 16 - width, canvas.height - 50, width, 34)
        canvas.panel(box, NIGHT, 0.8)
        widgets.hints(canvas, pairs, box.x + 12, box.y + 17)
        canvas.hotspot(box, self.on_back)

    def on_press(self, controls: Controls, button: str) -> None:
        if button == "start" or (not self.people and widgets.is_back(controls, button)):
            self.on_back()
        elif any(person.controls is controls for person in self.people.values()):
            self._attended = True

    def on_back(self) -> None:
        self._pause()

    def pause_items(self) -> list[Item]:
        rounds = len(self.sitting.recorded)
        about = f"{rounds} recorded so far. About two minutes of play make good clones."
        return [
            Item("Watch our clones", self._watch_clones, about),
            *self.why_items(),
            Item("Recorded rounds", self._list_rounds, "See a round again, or drop a bad one."),
            method_item(self.shell, self.sitting),
            *self._drill_items(),
        ]

    def come_back(self) -> None:
        """Close whatever is open over the match."""
        while self.shell.screens[-1] is not self:
            self.shell.pop()

    def why_items(self) -> list[Item]:
        machines = [seats for role, seats in self.lineup.items() if role not in self.people]
        if not len(self.tape()) or not any(map(teachable_brain_of, machines)):
            return []
        about = "The odds of each motion, the moments it learned from, and its decision map."
        return [Item("Why did it do that?", self.ask_why, about)]

    def tape(self) -> Tape:
        """Of the round that someone who pauses now has in mind."""
        earlier, current = self.rounds.tapes[0], self.rounds.tapes[-1]
        return earlier if len(current) < _BARELY_BEGUN <= len(earlier) else current

    def review(self) -> ReplayScreen:
        """That round, stopped at its latest tick."""
        screen = ReplayScreen.of(self.shell, self.sitting.setup.app, self.tape().log(), self.lineup)
        screen.stop_at(len(self.tape()))
        return screen

    def ask_why(self) -> None:
        screen = self.review()
        screen.ask_why()
        self.shell.push(screen)

    def on_blur(self) -> None:
        if any(person.controls.source == "keyboard" for person in self.people.values()):
            self.on_back()

    def on_return(self) -> None:
        self.rounds.hold()

    def close(self) -> None:
        self.shell.keyboard.sole = None
        self.rounds.close()
        if self.rounds.match.outcome is None:
            self._leave_out_if_unattended()

    def kick_off(self) -> None:
        self.shell.sounds.play("whistle")
        for person in self.people.values():
            person.controls.forget_taps()

    def announce(self, outcome: str) -> None:
        if declared := self.scene.outcomes.get(outcome):
            self.shell.sounds.play(declared.sound)
        self._leave_out_if_unattended()
        if self.people and self._attended and self.rounds.log and not self.rounds.log.failure:
            self.sitting.recorded.append(self.rounds.log.path)
            if self.rounds.winner or not self.scene.first_to:  # which spares a match's frames
                self.sitting.workshop.refresh()
            if len(self.sitting.recorded) == _ROUNDS_FOR_A_CLONE and not self.scene.first_to:
                self.tell("That is enough for good clones: open the menu to watch them.")

    def _between_rounds(self) -> None:
        played_out = self.rounds.match.outcome is not None
        if not played_out:
            self._leave_out_if_unattended()
        self._deserted = bool(self.people) and played_out and not self._attended
        self._attended = False
        self.recast()

    def _leave_out_if_unattended(self) -> None:
        """Or people who have walked away would teach their clones to stand still."""
        log = self.rounds.log
        if self.people and not self._attended and log and log.path.is_file():
            try:
                drop(log.path)
            except TouchlineError as error:
                self.tell(str(error))
                return
            self.rounds.recorded[:] = [path for path in self.rounds.recorded if path != log.path]
            self.tell(_UNATTENDED)

    def _pause(self, reason: str = "") -> None:
        leave = "Leave the match" if self.people else "Stop watching"
        items = [Item("Resume", self.shell.pop), *self.pause_items(), Item(leave, self._leave)]
        self._cover(PauseScreen(self.shell, items, self.sitting, self.broadcast, reason))

    def _full_time(self) -> None:
        if self.shell.screens[-1] is not self:  # a frame may hold several ticks
            return
        self.shell.sounds.play("whistle")
        names = {}
        for role, seats in self.rounds.match.seats.items():
            outcome = next(
                (o for o in self.scene.outcomes.values() if o.rewards.get(role, 0) > 0), None
            )
            if outcome and outcome.side and seats:
                names[outcome.side] = hud.who(seats[-1])
        others = [role for role in self.scene.roles if role not in self.people]
        items = [Item("Rematch", self._rematch, "The same players again.")]
        if len(self.people) == len(others) == 1:
            about = "It learns from every match that you have played. The more, the more like you."
            items.insert(
                0, Item("Play against your own clone", partial(self._meet_clone, others[0]), about)
            )
        if others:
            items.append(
                Item(
                    "Another opponent",
                    partial(self._change_opponents, others),
                    "A real person's clone, a friend's or a script.",
                )
            )
        items += [
            Item("Watch our clones", self._watch_clones, "See them play by themselves."),
            Item("Leave", self._leave),
        ]
        self._cover(FullTimeScreen(self.shell, self.sitting, self.broadcast, names, items))

    def _rematch(self) -> None:
        self.come_back()
        self.rounds.next_match()
        self._deserted = False

    def _meet_clone(self, role: str) -> None:
        (person,) = self.people.values()

        def begin() -> None:
            if not (seats := self.sitting.casting.clone(person.name, role)):
                advice = self.sitting.workshop.advice.get(person.name, {})
                raise TouchlineError(
                    advice.get(role, "Nothing is recorded yet. Play a match first.")
                )
            self.lineup = {**self.lineup, role: seats}
            self._rematch()

        self.shell.push(LearningScreen(self.shell, self.sitting, [person.name], begin))

    def _change_opponents(self, roles: Sequence[str]) -> None:
        self.lineup = lineup = dict(self.lineup)
        self.shell.push(LineupScreen(self.shell, self.sitting, lineup, roles, self._rematch))

    def _leave(self) -> None:
        self.come_back()
        self.shell.pop()

    def _cover(self, screen: Screen) -> None:
        self.shell.keyboard.sole = None
        self.shell.push(screen)

    def _watch_clones(self) -> None:
        """Over the pause menu, so that nobody comes back to a round that is under way."""
        self.shell.push(watch_clones(self.shell, self.sitting))

    def _drill_items(self) -> list[Item]:
        if self.rounds.drills:
            return [Item("Stop the drills", partial(self._drill, ()), "Start rounds as usual.")]
        about = "Start rounds from the situations that yours cover worst."
        possible = self.scene.drills and fits_a_tape(self.scene)
        return [Item("Drill weak spots", self._find_drills, about)] * possible

    def _find_drills(self) -> None:
        workshop, players = self.sitting.workshop, {r: p.name for r, p in self.people.items()}

        def begin() -> None:
            if not workshop.drills:
                raise TouchlineError("No weak spot was found. Play some more rounds first.")
            self._drill(workshop.drills)

        self.shell.push(
            LearningScreen(self.shell, self.sitting, [*players.values()], begin, players)
        )

    def _drill(self, drills: Sequence[Drill]) -> None:
        self.rounds.drills = deque(drills)
        self.rounds.next_round()
        self.come_back()

    def _list_rounds(self) -> None:
        under_way = (
            self.rounds.log.path if self.rounds.log and not self.rounds.match.outcome else None
        )
        self.shell.push(RecordingsScreen(self.shell, self.sitting, without=under_way))

    def _after_tick(self) -> None:
        hands = (person.controls for person in self.people.values())
        self._attended |= any(any(each.held_direction) or each.values.buttons for each in hands)
        match = self.rounds.match
        for event in match.events:
            if event.name != "contact" or event.strength > _FELT_SPEED:
                self.shell.sounds.play(match.scene.view.sounds.get(event.name))
                self._rumble(event)

    def _rumble(self, event: Event) -> None:
        for role, person in self.people.items():
            if event.strength and self.actors[role] in (event.actor, event.other):
                person.controls.rumble(min(1.0, 0.3 + event.strength / 12), 0.15)
