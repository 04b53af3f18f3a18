"""Person or clone? Two replays from the same start, and then a guess."""

from functools import partial

from touchline.engine.players import clones
from touchline.engine.players.guessing import GuessTally, Quiz, ReplayPair, tally_of
from touchline.engine.players.restaging import Stager
from touchline.engine.players.roster import roster_of
from touchline.engine.players.surveying import scenes_with_clones
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.run import fresh_seed
from touchline.engine.schedule import to_ticks
from touchline.engine.support.wording import counted
from touchline.systems.app.pacer import Pacer
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT, PANEL, rgba
from touchline.systems.app.render.picture import Picture
from touchline.systems.app.screens import hud, widgets
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.learning import LearningScreen
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.screen import Screen, Shortcuts
from touchline.systems.input.controls import Controls

_OPENING, _CLOSING = to_ticks(1.0), to_ticks(1.0)  # for which a replay's ends are held
_ORDINALS = "First", "Second"
_TAG_HEIGHT = 2.2  # m
_BAR = 60  # units high
_NOBODY = (
    "This shows one of your rounds, and the same round played by your clone, and asks which is "
    "which. Nobody here has a clone and a finished round yet. Play some rounds first."
)
_ALL_ASKED = "Each round is asked about only once, and none is left. Play some more."


def open_guessing(window: GameWindow, session: PlaySession) -> Screen:
    """About the first game that anyone has played, once its clones are up to date."""
    names = scenes_with_clones(session.run.app, session.run.scene.name)
    sessions = (session.of_scene(window, name) for name in names)
    played = next((each for each in sessions if clones.owners_in(each.rounds())), session)
    owners = clones.owners_in(played.rounds())
    return LearningScreen(window, played, owners, partial(GuessingScreen, window, played))


class GuessingScreen(SessionScreen):
    """Nothing that it draws before the guess depends on which replay is the person's."""

    title = "Person or clone?"

    def __init__(self, window: GameWindow, session: PlaySession, owner: str | None = None) -> None:
        super().__init__(window, session)
        roster, rounds = roster_of(session.run.scene), session.rounds()
        stager = Stager(session.run.app, session.run.scene, roster)
        self._quizzes: dict[str, Quiz] = {}
        for entry in (each for each in roster if each.origin != "bundled"):
            with self.telling_errors():
                if (quiz := Quiz(stager, entry, rounds, fresh_seed())).has_rounds:
                    self._quizzes[entry.name] = quiz
        by_rounds_left = sorted(self._quizzes, key=lambda name: -len(self._quizzes[name].left))
        self.owner = owner or next(iter(by_rounds_left), "")
        self.pair: ReplayPair | None = None
        self.showing: int | None = None  # the replay that is running
        self.choice: int | None = None  # none at first, so that a habit of pressing A is no guess
        self.right: bool | None = None  # once the guess is made
        self._playback: Playback | None = None
        self._picture: Picture | None = None
        self._next_pair()

    def update(self, seconds: float) -> None:
        if self._playback and self.showing is not None:
            self._tick += self._pacer.due(seconds)
            self._playback.run_to(self._tick)
            if self._tick >= len(self._playback.log.rows) + _CLOSING:
                self._go_on()

    def draw(self, seconds: float) -> None:
        canvas = self.canvas
        hints: list[widgets.Hint] = []
        if self.pair is None:
            self._draw_nothing_to_ask(seconds)
        else:
            self._draw_pitch(self.pair, seconds)
            hints = self._draw_question() if self.showing is None else self._draw_replay()
        if len(self._quizzes) > 1:
            hints.append(("{y} / Tab", "Someone else", self._next_owner))
        hints.append(("{b} / Esc", "Close", self.on_back))
        canvas.panel(Box(0, canvas.height - _BAR, canvas.width, _BAR + 1), NIGHT, 1, 0)
        widgets.hints(canvas, hints, canvas.width / 2, canvas.height - _BAR / 2, "centre", 1240)
        widgets.notice(canvas, self.notice)

    def on_button(self, controls: Controls, button: str) -> None:
        if button == "y":
            self._next_owner()
        elif self.pair and button in ("a", "start"):
            self._go_on()
        elif self.pair and button == "x":
            self._show(0)
        elif self.pair and button in ("left", "right") and self.showing is None:
            self._point_at(int(button == "right"))

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        return {"TAB": self._next_owner}

    def close(self) -> None:
        if self._playback:
            self._playback.close()
            self._playback = None

    def _next_owner(self) -> None:
        if len(self._quizzes) > 1:
            self.owner = widgets.cycled([*self._quizzes], self.owner)
            self._next_pair()

    def _next_pair(self) -> None:
        self.close()
        quiz, self.choice, self.right = self._quizzes.get(self.owner), None, None
        self.pair = quiz.next_pair() if quiz else None
        self._count()
        if self.pair:
            self._show(0)

    def _count(self) -> None:
        scene = self.session.run.scene.name
        self.tally = tally_of(scene, self.owner) if self.owner else GuessTally()

    def _show(self, clip: int) -> None:
        assert self.pair is not None
        self.close()
        self._playback = Playback(self.session.run.app, self.pair.clips[clip])
        self._picture = self._picture or Picture(self.window.renderer, self._playback.match)
        self._picture.camera.cut()
        self.showing, self._tick, self._pacer = clip, -_OPENING, Pacer()

    def _go_on(self) -> None:
        if self.showing == 0:
            self._show(1)
        elif self.showing == 1:
            self.showing = None
        elif self.right is not None:
            self._next_pair()
        elif self.choice is not None:
            self._guess(self.choice)

    def _point_at(self, clip: int) -> None:
        if self.right is None and clip != self.choice:
            self.choice = clip
            self.window.sounds.play("click")

    def _guess(self, clip: int) -> None:
        assert self.pair is not None
        with self.telling_errors():
            self.choice, self.right = clip, self._quizzes[self.owner].guess(self.pair, clip)
            self.window.sounds.play("click")
        self._count()

    def _draw_nothing_to_ask(self, seconds: float) -> None:
        canvas, middle = self.canvas, self.canvas.width / 2
        self.draw_heading(seconds, "Person or clone?", 220)
        text = _ALL_ASKED if self.owner in self._quizzes else _NOBODY
        canvas.paragraph(text, Box(middle - 380, 274, 760, 130), 22, align="centre")
        if self.tally.made:
            self._draw_tally(400)

    def _draw_pitch(self, pair: ReplayPair, seconds: float) -> None:
        canvas, picture, playback = self.canvas, self._picture, self._playback
        assert picture is not None
        assert playback is not None
        running = self.showing is not None and 0 < self._tick < len(playback.log.rows)
        sketch, actor = (
            picture.sketch(playback.match, self._pacer.blend if running else 1),
            pair.part.actor,
        )
        colour = picture.colours_of(self.owner).shorts
        picture.dress(actor, self.owner)
        picture.ring(sketch, actor, 0.62, 0.1, rgba(colour))
        picture.follow(canvas.pixels, seconds)
        picture.draw(sketch)
        if self.showing is not None and actor in picture.places:
            head = canvas.locate(picture.camera, (*picture.places[actor][:2], _TAG_HEIGHT))
            widgets.name_tag(canvas, self._who(self.showing) or f"{self.owner}?", head, 18, colour)

    def _who(self, clip: int) -> str:
        """Empty until the guess is made."""
        if self.pair is None or self.right is None:
            return ""
        return self.owner if clip == self.pair.person else f"Clone of {self.owner}"

    def _draw_replay(self) -> list[widgets.Hint]:
        canvas, playback = self.canvas, self._playback
        assert playback is not None
        canvas.panel(Box(0, 0, canvas.width, _BAR), NIGHT, 1, 0)
        for clip, ordinal in enumerate(_ORDINALS):
            box, shown = Box(canvas.width / 2 - 204 + 208 * clip, 10, 200, 40), clip == self.showing
            widgets.button(
                canvas, box, f"{ordinal} replay", partial(self._show, clip), primary=shown
            )
        canvas.text("PERSON OR CLONE?", 24, _BAR / 2, 28, weight="BlackIt")
        watch = f"One is {self.owner}, and one is the clone"
        canvas.text(watch, canvas.width - 24, _BAR / 2, 19, MUTED, align="right", room=380)
        if playback.match.outcome:
            verdict = hud.caption(playback.match.scene, playback.match.outcome)
            hud.draw_subtitle(canvas, verdict)
        return [("{a} / {enter}", "Skip", self._go_on)]

    def _draw_question(self) -> list[widgets.Hint]:
        canvas, middle, answered = self.canvas, self.canvas.width / 2, self.right is not None
        heading = {None: f"Which was {self.owner}?", True: "Right!", False: "Fooled!"}[self.right]
        widgets.dim(canvas, heading, 150)
        for clip, ordinal in enumerate(_ORDINALS):
            box, chosen = Box(middle - 340 + 352 * clip, 220, 328, 170), clip == self.choice
            centre, lit = box.x + box.width / 2, chosen and not answered
            canvas.panel(box, ACCENT if lit else PANEL, 1, 14)
            ink = NIGHT if lit else INK
            canvas.centred(f"{ordinal} replay", centre, box.y + 68, 40, ink, "BlackIt")
            under = f"was {self._who(clip)}" if answered else ("←", "→")[clip]
            canvas.text(under, centre, box.y + 118, 24, ink, align="centre", room=box.width - 24)
            if not answered:
                canvas.hotspot(box, partial(self._guess, clip), partial(self._point_at, clip))
            elif chosen:
                canvas.panel(box, ACCENT if self.right else ALERT, 1, 14, outline=4)
        again = ("{x} / {key_x}", "Watch again", partial(self._show, 0))
        if not answered:
            return [("← →", "Choose"), ("{a} / {enter}", "Guess"), again]
        self._draw_tally(440)
        widgets.button(
            canvas, Box(middle - 120, 530, 240, 52), "Next pair", self._go_on, primary=True
        )
        return [("{a} / {enter}", "Next pair", self._go_on), again]

    def _draw_tally(self, y: float) -> None:
        tally, middle = self.tally, self.canvas.width / 2
        told = (
            f"{self.owner} has been picked out in {tally.right} of {counted(tally.made, 'pair')}."
        )
        self.canvas.centred(told, middle, y, 26)
        self.canvas.centred(tally.verdict(), middle, y + 36, 21, MUTED)
