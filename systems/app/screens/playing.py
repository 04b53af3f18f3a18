"""Rounds in the window, and the people who play them."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial

from touchline.engine.errors import TouchlineError
from touchline.engine.events import Event
from touchline.engine.formats.drills import Drill
from touchline.engine.players.archive import drop
from touchline.engine.runs.memory_log import MemoryLog, fits_a_memory_log
from touchline.engine.runs.playback import Playback
from touchline.engine.schedule import TICK_RATE
from touchline.engine.seats import Lineup, role_of
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.learning import LearningScreen, watch_clones
from touchline.systems.app.screens.lineup import LineupScreen
from touchline.systems.app.screens.match_menus import FullTimeScreen, PauseScreen
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.methods import method_item
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.reconnecting import ReconnectScreen
from touchline.systems.app.screens.recordings import RecordingsScreen
from touchline.systems.app.screens.replaying import ReplayScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.settings_screen import settings_item
from touchline.systems.app.screens.widgets import Item
from touchline.systems.app.session.rounds import Rounds
from touchline.systems.app.session.seat_choices import (
    starting_actors,
    teachable_brain_of,
    with_own_seats,
)
from touchline.systems.input.controls import Controls
from touchline.systems.input.latching import Person, person_seat

_READY_SECONDS = 0.8
_ROUNDS_FOR_A_CLONE = 20
_FELT_SPEED = 0.5  # m/s; a gentler contact is neither heard nor felt
_BARELY_BEGUN = TICK_RATE // 2  # ticks; a pause this early in a round is about the last one
_NOTHING_RECORDED = "Nothing is recorded yet. Play a match first."
_UNATTENDED = "Nobody moved, so that round was left out. Recorded rounds can restore it."


class MatchScreen(SessionScreen):
    sets_up_pads = False
    notice_seconds = 8.0

    def __init__(
        self,
        window: GameWindow,
        session: PlaySession,
        lineup: Lineup,
        people: Mapping[str, Person] | None = None,
    ) -> None:
        super().__init__(window, session)
        self.scene = session.run.scene
        self.lineup = lineup  # of the seats that no person has
        self.people = dict(people or {})  # by line-up key
        self.title = "Playing" if self.people else "Watching"
        self.actors = starting_actors(self.scene, {*lineup, *self.people})
        self.rounds = Rounds(
            session.next_series(),
            self.seated(),
            session.logs if self.people else session.run.options.logs,
            _READY_SECONDS if self.people else 0.0,
            drills=session.drills if self.people else (),
            rewindable=True,
        )
        self.match_view = MatchView(window.renderer, window.canvas, self.rounds)
        self.rounds.on_kick_off = self.kick_off
        self.rounds.on_tick = self._after_tick
        self.rounds.on_outcome = self.announce
        self.rounds.between_rounds = self._between_rounds
        if self.people:
            self.rounds.on_full_time = self._full_time
        self._attended = False  # whether a person has touched their controls in this round
        self._was_unattended = False  # whether nobody did in the last
        self._known_pads = list(window.pads.connected)

    def seated(self) -> Lineup:
        people = {self.actors[key]: [person_seat(one)] for key, one in self.people.items()}
        return with_own_seats(self.scene, self.lineup, people)

    def update_lineup(self) -> None:
        """Bring in whatever the clones have learned."""
        latest = self.session.seat_choices.latest
        self.lineup = {key: latest(key, seats) for key, seats in self.lineup.items()}
        self.rounds.lineup = self.seated()

    def update(self, seconds: float) -> None:
        self.window.keyboard.sole = self.sole_typist()
        if not all(person.controls.connected for person in self.people.values()):
            pitch = self.match_view.draw_pitch
            self._cover(ReconnectScreen(self.window, self.people, self._known_pads, pitch))
            return
        self._known_pads[:] = self.window.pads.connected
        trainer = self.session.trainer
        trainer.poll()
        if trainer.error:
            self.tell(trainer.error)
            trainer.error = None
        self.rounds.advance(seconds)
        if self._was_unattended:
            self._was_unattended = False
            self._pause(_UNATTENDED)

    def sole_typist(self) -> Controls | None:
        typists = [p.controls for p in self.people.values() if p.controls.source == "keyboard"]
        return typists[0] if len(typists) == 1 else None

    def draw(self, seconds: float) -> None:
        devices = {self.actors[key]: one.controls.label for key, one in self.people.items()}
        self.match_view.draw(seconds, devices)
        widgets.notice(self.canvas, self.notice)
        hud.draw_learning(self.canvas, self.session.trainer)
        self.draw_hints()

    def draw_hints(self) -> None:
        pairs = [
            (person.controls.legend(action.buttons[0]), hud.spoken(name))
            for key, person in self.people.items()
            for name, action in self.session.role(key).actions.items()
            if action.buttons
        ]
        pairs.append(("{start} / Esc", "Menu"))
        self.canvas.hotspot(widgets.corner_hints(self.canvas, pairs), self.on_back)

    def on_press(self, controls: Controls, button: str) -> None:
        if button == "start" or (not self.people and widgets.is_back(controls, button)):
            self.on_back()
        elif any(person.controls is controls for person in self.people.values()):
            self._attended = True

    def on_back(self) -> None:
        self._pause()

    def pause_items(self) -> list[Item]:
        rounds = len(self.session.recorded)
        about = f"{rounds} recorded so far. About two minutes of play make good clones."
        return [
            Item("Watch our clones", self._watch_clones, about),
            *self.why_items(),
            Item("Recorded rounds", self._list_rounds, "See a round again, or drop a bad one."),
            method_item(self.window, self.session),
            *self._drill_items(),
        ]

    def come_back(self) -> None:
        """Close whatever is open over the match."""
        while self.window.screens[-1] is not self:
            self.window.pop()

    def why_items(self) -> list[Item]:
        others = [seats for key, seats in self.lineup.items() if key not in self.people]
        if not len(self.memory_log()) or not any(map(teachable_brain_of, others)):
            return []
        about = "The odds of each motion, the moments it learned from, and its decision map."
        return [Item("Why did it do that?", self.ask_why, about)]

    def memory_log(self) -> MemoryLog:
        """Of the round that someone who pauses now has in mind."""
        earlier, current = self.rounds.memory_logs[0], self.rounds.memory_logs[-1]
        return earlier if len(current) < _BARELY_BEGUN <= len(earlier) else current

    def review(self) -> ReplayScreen:
        """That round, stopped at its latest tick."""
        playback = Playback(self.session.run.app, self.memory_log().log())
        screen = ReplayScreen(self.window, playback, self.lineup)
        screen.stop_at(len(self.memory_log()))
        return screen

    def ask_why(self) -> None:
        screen = self.review()
        screen.ask_why()
        self.window.push(screen)

    def on_blur(self) -> None:
        if any(person.controls.source == "keyboard" for person in self.people.values()):
            self.on_back()

    def on_return(self) -> None:
        self.rounds.hold()

    def close(self) -> None:
        self.window.keyboard.sole = None
        self.rounds.close()
        if self.rounds.match.outcome is None:
            self._leave_out_if_unattended()

    def kick_off(self) -> None:
        self.window.sounds.play("whistle")
        for person in self.people.values():
            person.controls.forget_taps()

    def announce(self, outcome: str) -> None:
        if declared := self.scene.outcomes.get(outcome):
            self.window.sounds.play(declared.sound)
        self._leave_out_if_unattended()
        if self.people and self._attended and self.rounds.log and not self.rounds.log.failure:
            self.session.recorded.append(self.rounds.log.path)
            if self.rounds.winner or not self.scene.first_to:  # which spares a match's frames
                self.session.trainer.refresh()
            if len(self.session.recorded) == _ROUNDS_FOR_A_CLONE and not self.scene.first_to:
                self.tell("That is enough for good clones: open the menu to watch them.")

    def _between_rounds(self) -> None:
        played_out = self.rounds.match.outcome is not None
        if not played_out:
            self._leave_out_if_unattended()
        self._was_unattended = bool(self.people) and played_out and not self._attended
        self._attended = False
        self.update_lineup()

    def _leave_out_if_unattended(self) -> None:
        """Or people who have walked away would teach their clones to stand still."""
        log = self.rounds.log
        if self.people and not self._attended and log and log.path.is_file():
            with self.telling_errors():
                drop(log.path)
                self.rounds.recorded = [path for path in self.rounds.recorded if path != log.path]
                self.tell(_UNATTENDED)

    def _pause(self, reason: str = "") -> None:
        leave = "Leave the match" if self.people else "Stop watching"
        settings = settings_item(self.window, self.session.backdrop)
        items = [Item("Resume", self.window.pop), *self.pause_items(), settings]
        items.append(Item(leave, self._leave))
        self._cover(screen := PauseScreen(self.window, self.session, self.match_view, items))
        screen.tell(reason)

    def _full_time(self) -> None:
        if self.window.screens[-1] is not self:  # a frame may hold several ticks
            return
        self.window.sounds.play("whistle")
        others = [key for key in self.lineup if key not in self.people]
        items = [Item("Rematch", self._rematch, "The same players again.")]
        if len(self.people) == len(others) == 1:
            about = "It learns from every match that you have played. The more, the more like you."
            meet = partial(self._meet_clone, others[0])
            items.insert(0, Item("Play against your own clone", meet, about))
        if others:
            about = "A real person's clone, a friend's or a script."
            items.append(Item("Another opponent", partial(self._change_opponents, others), about))
        items += [
            Item("Watch our clones", self._watch_clones, "See them play by themselves."),
            Item("Leave", self._leave),
        ]
        self._cover(screen := FullTimeScreen(self.window, self.session, self.match_view, items))
        screen.names = self._names_by_side()

    def _names_by_side(self) -> dict[str, str]:
        players = [(key, hud.who(seats[-1])) for key, seats in self.lineup.items() if seats]
        players += [(key, person.name) for key, person in self.people.items()]
        return {
            outcome.side: name
            for key, name in players
            for outcome in self.scene.outcomes.values()
            if outcome.side and outcome.rewards.get(role_of(self.scene, key), 0) > 0
        }

    def _rematch(self) -> None:
        self.come_back()
        self.rounds.next_match()
        self._was_unattended = False

    def _meet_clone(self, key: str) -> None:
        (person,) = self.people.values()

        def begin() -> None:
            if not (seats := self.session.seat_choices.clone(person.name, key)):
                advice = self.session.trainer.advice.get(person.name, {})
                raise TouchlineError(advice.get(role_of(self.scene, key), _NOTHING_RECORDED))
            self.lineup = {**self.lineup, key: seats}
            self._rematch()

        self.window.push(LearningScreen(self.window, self.session, [person.name], begin))

    def _change_opponents(self, keys: Sequence[str]) -> None:
        self.lineup = lineup = dict(self.lineup)
        self.window.push(LineupScreen(self.window, self.session, lineup, keys, self._rematch))

    def _leave(self) -> None:
        self.come_back()
        self.window.pop()

    def _cover(self, screen: Screen) -> None:
        self.window.keyboard.sole = None
        self.window.push(screen)

    def _watch_clones(self) -> None:
        """Over the pause menu, so that nobody comes back to a round that is under way."""
        self.window.push(watch_clones(self.window, self.session))

    def _drill_items(self) -> list[Item]:
        if self.rounds.drills:
            return [Item("Stop the drills", partial(self._drill, ()), "Start rounds as usual.")]
        about = "Start rounds from the situations that yours cover worst."
        possible = self.scene.drills and fits_a_memory_log(self.scene)
        return [Item("Drill weak spots", self._find_drills, about)] * possible

    def _find_drills(self) -> None:
        trainer = self.session.trainer
        players = {self.actors[key]: person.name for key, person in self.people.items()}

        def begin() -> None:
            if not trainer.drills:
                raise TouchlineError("No weak spot was found. Play some more rounds first.")
            self._drill(trainer.drills)

        owners = list(players.values())
        self.window.push(LearningScreen(self.window, self.session, owners, begin, players))

    def _drill(self, drills: Sequence[Drill]) -> None:
        self.rounds.drills = deque(drills)
        self.rounds.next_round()
        self.come_back()

    def _list_rounds(self) -> None:
        log = self.rounds.log
        under_way = log.path if log and not self.rounds.match.outcome else None
        self.window.push(RecordingsScreen(self.window, self.session, without=under_way))

    def _after_tick(self) -> None:
        controls = (person.controls for person in self.people.values())
        self._attended |= any(any(each.held_direction) or each.values.buttons for each in controls)
        match = self.rounds.match
        for event in match.events:
            if event.name != "contact" or event.strength > _FELT_SPEED:
                self.window.sounds.play(match.scene.view.sounds.get(event.name))
                self._rumble(event)

    def _rumble(self, event: Event) -> None:
        for key, person in self.people.items():
            if event.strength and self.actors[key] in (event.actor, event.other):
                person.controls.rumble(min(1.0, 0.3 + event.strength / 12), 0.15)
