"""Rounds in the window, and the people who play them."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from touchline.engine.errors import TouchlineError
from touchline.engine.events import Event
from touchline.engine.formats.control_log import Row
from touchline.engine.formats.drills import Drill
from touchline.engine.players.archive import drop
from touchline.engine.runs.memory_log import MemoryLog, fits_a_memory_log
from touchline.engine.runs.playback import Playback
from touchline.engine.schedule import TICK_RATE
from touchline.engine.seats import Lineup
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.control_cards import ControlCards
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.highlight import HighlightScreen, HighlightView
from touchline.systems.app.screens.learning import LearningScreen, watch_clones
from touchline.systems.app.screens.match_menus import PauseScreen
from touchline.systems.app.screens.match_view import MatchView
from touchline.systems.app.screens.methods import method_item
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.reconnecting import ReconnectScreen
from touchline.systems.app.screens.recordings import RecordingsScreen
from touchline.systems.app.screens.replaying import ReplayScreen
from touchline.systems.app.screens.screen import Screen
from touchline.systems.app.screens.settings_screen import settings_item
from touchline.systems.app.screens.widgets import Item
from touchline.systems.app.session.highlights import FOLLOW_THROUGH, HighlightClip, clip_of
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
_UNATTENDED = "Nobody moved, so that round was left out. Recorded rounds can restore it."


class MatchScreen(SessionScreen):
    """By itself it is free practice: everyone keeps their role, and there is no end."""

    sets_up_pads = False
    notice_seconds = 8.0
    leaving = "Stop practising"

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
        self.rounds.on_new_round = self.begin_round
        if self.people:
            self.rounds.first_to, self.rounds.after_aftermath = None, self._after_aftermath
        self.cards = ControlCards(window.canvas, session)
        self.highlights = HighlightView(window, session.run.app)
        self._afterwards: list[Row] = []  # the ticks after the outcome, which no log has
        self.attended = False  # whether a person has touched their controls in this round
        self._was_unattended = False  # whether nobody did in the last
        self._known_pads = list(window.pads.connected)
        self.begin_round()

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
            self.cover(ReconnectScreen(self.window, self.people, self._known_pads, pitch))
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
        canvas, picture = self.canvas, self.match_view.picture
        places = filter(None, (picture.places.get(self.actors[key]) for key in self.people))
        in_play = [
            *hud.balls_seen(canvas, picture),
            *(canvas.locate(picture.camera, at) for at in places),
        ]
        self.cards.draw(self.cards.due, () if self.rounds.waiting else in_play)
        menu = widgets.corner_hints(self.canvas, [("{start} / Esc", "Menu")])
        self.canvas.hotspot(menu, self.on_back)

    def on_press(self, controls: Controls, button: str) -> None:
        if button == "start" or (not self.people and widgets.is_back(controls, button)):
            self.on_back()
        elif any(person.controls is controls for person in self.people.values()):
            self.attended = True

    def on_back(self) -> None:
        self._pause()

    def pause_items(self) -> list[Item]:
        counts = self._round_counts(self._under_way()).items()
        about = "Rounds played: " + ", ".join(f"{name} {count}" for name, count in counts) + "."
        about += f" About {_ROUNDS_FOR_A_CLONE} make a good clone." * (len(counts) == 1)
        return [
            Item("Watch our clones", self.watch_clones, about),
            *self.why_items(),
            Item("Recorded rounds", self._list_rounds, "See a round again, or drop a bad one."),
            method_item(self.window, self.session),
            *self.drill_items(),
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
        self.rounds.notice_drops()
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
        if self.people and self.attended and self.rounds.results[-1].path:
            self.after_a_recorded_round()

    def after_a_recorded_round(self) -> None:
        if self.scene.first_to:  # its rounds are long, and learning would slow their frames
            return
        self.session.trainer.refresh()
        counts = self._round_counts(None)
        if ready := [name for name, count in counts.items() if count == _ROUNDS_FOR_A_CLONE]:
            self.tell(f"That is enough for a good clone of {' and '.join(ready)}: see the menu.")

    def begin_round(self) -> None:
        self._afterwards.clear()
        if self.people:
            self.rounds.hold(self.cards.begin_round(self.people))
            self.match_view.lists_seats = len(self.cards.due) < 2

    def show_again(self, clip: HighlightClip) -> None:
        self.window.push(HighlightScreen(self.window, self.highlights, clip, self.carry_on))

    def carry_on(self) -> None:
        self.rounds.next_round()

    def _after_aftermath(self) -> None:
        if self.window.screens[-1] is not self:  # a frame may hold several ticks
            return
        result, played = self.rounds.results[-1], self.rounds.memory_logs[-1]
        clip = None if result.dropped else clip_of(self.scene, result, played, self._afterwards)
        if clip:
            self.show_again(clip)
        else:
            self.carry_on()

    def _round_counts(self, without: Path | None) -> dict[str, int]:
        """Each person's own."""
        counts = self.session.history.counts(without)
        return {each.name: counts[each.name.casefold()] for each in self.people.values()}

    def _between_rounds(self) -> None:
        played_out = self.rounds.match.outcome is not None
        if not played_out:
            self._leave_out_if_unattended()
        self._was_unattended = bool(self.people) and played_out and not self.attended
        if played_out and not self.rounds.results[-1].dropped:
            self.cards.count_round()
        self.attended = False
        self.update_lineup()

    def _leave_out_if_unattended(self) -> None:
        """Or people who have walked away would teach their clones to stand still."""
        log = self.rounds.log
        if not self.people or self.attended:
            return
        with self.telling_errors():
            if log and log.path.is_file():
                drop(log.path)
                self.tell(_UNATTENDED)
            self.rounds.leave_out()

    def _pause(self, reason: str = "") -> None:
        settings = settings_item(self.window, self.session.backdrop)
        items = [Item("Resume", self.window.pop), *self.pause_items(), settings]
        items.append(Item(self.leaving, self.leave))
        cards = partial(self.cards.draw, self.people)
        self.cover(screen := PauseScreen(self.window, self.session, self.match_view, items, cards))
        screen.tell(reason)

    def leave(self) -> None:
        if self.people and self.rounds.recorded:
            self.session.trainer.refresh()
        self.come_back()
        self.window.pop()

    def cover(self, screen: Screen) -> None:
        self.window.keyboard.sole = None
        self.window.push(screen)

    def watch_clones(self) -> None:
        """Over the pause menu, so that nobody comes back to a round that is under way."""
        self.window.push(watch_clones(self.window, self.session))

    def drill_items(self) -> list[Item]:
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
        self.window.push(RecordingsScreen(self.window, self.session, without=self._under_way()))

    def _under_way(self) -> Path | None:
        log = self.rounds.log
        return log.path if log and not self.rounds.match.outcome else None

    def _after_tick(self) -> None:
        controls = (person.controls for person in self.people.values())
        self.attended |= any(any(each.held_direction) or each.values.buttons for each in controls)
        match = self.rounds.match
        if self.rounds.results[-1].outcome and len(self._afterwards) < FOLLOW_THROUGH:
            self._afterwards.append(Row(match.tick, dict(match.history[0]), {}))
        for event in match.events:
            if event.name != "contact" or event.strength > _FELT_SPEED:
                self.window.sounds.play(match.scene.view.sounds.get(event.name))
                self._rumble(event)

    def _rumble(self, event: Event) -> None:
        for key, person in self.people.items():
            if event.strength and self.actors[key] in (event.actor, event.other):
                person.controls.rumble(min(1.0, 0.3 + event.strength / 12), 0.15)
