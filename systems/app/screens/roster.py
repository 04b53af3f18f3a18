"""The roster: a card for each clone of a game, beside their ladder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from touchline.engine.players import clones, ladder, roster
from touchline.engine.players.cards import Card, cards_of
from touchline.engine.players.profile import COLOURS, choose_colours
from touchline.engine.players.sharing import CloneExport
from touchline.engine.players.surveying import scenes_with_clones
from touchline.engine.support.wording import counted
from touchline.systems.app.render.canvas import Box
from touchline.systems.app.render.palette import ACCENT, ALERT, INK, MUTED, NIGHT, PANEL
from touchline.systems.app.screens import widgets
from touchline.systems.app.screens.clone_card import CARD_HEIGHT, HEAD, draw_card
from touchline.systems.app.screens.game_window import GameWindow
from touchline.systems.app.screens.guessing import GuessingScreen
from touchline.systems.app.screens.naming import SpellingScreen
from touchline.systems.app.screens.play_session import PlaySession, SessionScreen
from touchline.systems.app.screens.screen import Shortcuts
from touchline.systems.app.screens.watching import WatchScreen
from touchline.systems.app.screens.widgets import Item, Menu, fitted
from touchline.systems.input.controls import Controls

_TOP, _MARGIN, _GAP = 92, 24, 14  # units
_LADDER, _CARD = 268, 298  # their widths
_RUNG, _RUNGS = 34, 13  # the height of a row of the ladder, and how many are shown
_SHOWN = 3  # cards
_TABS = 4
_READ_EVERY = 1.0  # s, while the survey is saving
_FRAME_GAP = 0.1  # s; without a graphics card, drawing at full rate takes the survey's core
_LIVELY = 2.0  # s after a choice, in which it does draw at full rate
_STOPPING = 5.0  # s that the trainer is given to end
_NEWCOMER = "Choose Play in the menu. After a few rounds your clone appears here, with your habits."
_DROP = "Drop their .clone file on this window, or run: touchline roster import FILE"

_CardKey = tuple[str, bool]


class RosterScreen(SessionScreen):
    """Its session is that of the game on show."""

    title = "Roster"
    idle_after = 0.0
    notice_seconds = 8.0

    def __init__(self, window: GameWindow, session: PlaySession) -> None:
        super().__init__(window, session)
        self.cards: list[Card] = []
        self.index = 0
        self.menu: Menu | None = None  # over the chosen card
        self._work = window.roster_work
        self._work.arrived = None
        self._left = 0  # the index of the first card on show
        self._chosen_at = -_LIVELY
        self._first = session
        self._open(session.run.scene.name)

    @property
    def card(self) -> Card | None:
        return self.cards[self.index] if self.cards else None

    def update(self, seconds: float) -> None:
        work = self._work
        work.survey.poll(_FRAME_GAP * (self.age > self._chosen_at + _LIVELY and not self.menu))
        if arrived := work.arrived:
            work.arrived, self.menu = None, None
            self._open(arrived.scene, (arrived.name, False))
        elif work.survey.steps != self._steps and self.age > self._read_at + _READ_EVERY:
            self._read()

    def draw(self, seconds: float) -> None:
        canvas = self.canvas
        canvas.panel(Box(0, 0, canvas.width + 1, canvas.height + 1), NIGHT, 1, 0)
        x, y = (canvas.width - 1280) / 2 + _MARGIN, (canvas.height - 720) / 2
        self._draw_header(x, y + 46)
        self._draw_ladder(Box(x, y + _TOP, _LADDER, CARD_HEIGHT))
        self._draw_cards(x + _LADDER + 28, y + _TOP)
        self._draw_footer(x, y + _TOP + CARD_HEIGHT)

    def on_button(self, controls: Controls, button: str) -> None:
        if self.menu:
            self.menu.on_press("a" if button == "start" else button)
            return
        actions: dict[str, Callable[[], None]] = {
            "left": partial(self._select, self.index - 1),
            "right": partial(self._select, self.index + 1),
            "up": partial(self._climb, -1),
            "down": partial(self._climb, 1),
            "leftshoulder": partial(self._next_game, -1),
            "rightshoulder": self._next_game,
            "y": self._next_game,
            "x": self._undo,
            "a": self._offer,
            "start": self._offer,
        }
        if button in actions:
            actions[button]()

    def shortcuts(self, modifiers: frozenset[str]) -> Shortcuts:
        undo = self._undo if "ctrl" in modifiers else None
        return {"TAB": self._next_game, "DELETE": self._delete, "F2": self._rename, "Z": undo}

    def on_mouse(self, phase: str, x: float, y: float) -> None:
        if phase == "press":
            self.menu = None

    def on_files(self, paths: Sequence[Path]) -> bool:
        """Whatever they are called, since mail and browsers change the names of files."""
        self._work.share(paths)
        return True

    def on_back(self) -> None:
        if self.menu:
            self.menu = None
        else:
            self.window.pop()

    def on_return(self) -> None:
        self._read()

    def _open(self, name: str, key: _CardKey | None = None) -> None:
        self._games = scenes_with_clones(self._first.run.app, self._first.run.scene.name)
        with self.telling_errors():
            self.session = self._first.of_scene(self.window, name)
        self._work.survey_again(name)
        self.cards, self.index, self.menu = [], 0, None
        self._read(key)

    def _read(self, key: _CardKey | None = None) -> None:
        """The same clone stays chosen, or else the one with `key`."""
        scene, key = self.session.run.scene, key or (self.card.entry.key if self.card else None)
        self._steps, self._read_at = self._work.survey.steps, self.age
        self.cards, self._deleted = cards_of(scene), roster.deleted(scene)
        keys = [each.entry.key for each in self.cards]
        if key not in keys:
            self.menu = None
        self.index = keys.index(key) if key in keys else max(0, min(self.index, len(keys) - 1))

    def _ranking(self) -> list[int]:
        """The cards' indices, from the top of the ladder."""
        ranks = [each.rating.rank if each.rating else len(self.cards) + 1 for each in self.cards]
        return sorted(range(len(ranks)), key=ranks.__getitem__)

    def _select(self, index: int) -> None:
        if self.cards:
            self.index, self.menu, self._chosen_at = index % len(self.cards), None, self.age
            self.window.sounds.play("click")

    def _climb(self, step: int) -> None:
        if self.cards:
            self._select(widgets.cycled(self._ranking(), self.index, step))

    def _next_game(self, step: int = 1) -> None:
        self._open(widgets.cycled([*self._games], self.session.run.scene.name, step))

    def _offer(self, index: int | None = None, row: int = 0) -> None:
        self._select(self.index if index is None else index)
        if not (card := self.card):
            return
        items = [Item("Watch it play", self._watch, "Move a stick to take it over.")]
        if card.entry.origin == "learned":
            items.append(Item("Person or clone?", self._guess, "Can you tell the two apart?"))
        if card.entry.origin != "bundled":
            worn = next((name for name, each in COLOURS.items() if each == card.colours), "Its own")
            recolour = partial(self._recolour, worn)
            items += [
                Item("Rename", self._rename, "It keeps its rounds."),
                Item("Colours", partial(recolour, 1), "Its owner wears them too.", worn, recolour),
                Item("Export", self._export, "As one file, to send to a friend."),
                Item("Delete", self._delete, "You can undo this, even on another day."),
            ]
        self.menu = Menu(items, self.window.sounds.play)
        self.menu.selected = row

    def _own_name(self) -> str | None:
        """Of the chosen clone, unless it is bundled and so cannot be changed."""
        return self.card.entry.name if self.card and self.card.entry.origin != "bundled" else None

    def _watch(self) -> None:
        """Against the opponents that it learned with, if its owner has played here lately."""
        session, self.menu = self.session, None
        assert self.card is not None
        owner, scene = self.card.entry.name.casefold(), session.run.scene
        theirs = (
            session.seat_choices.as_played(each)
            for each in session.history.lineups()
            if any(seat.name.casefold() == owner for seat in each.values())
        )
        with self.telling_errors():
            seats = self.card.entry.seats(session.run.app, scene)
            if len(twins := [role for role in seats if role in scene.table.sides]) > 1:
                del seats[twins[-1]]
            self.window.push(
                WatchScreen(self.window, session, next(theirs, session.lineup | seats))
            )

    def _guess(self) -> None:
        self.menu = None
        self.window.push(GuessingScreen(self.window, self.session, self._own_name()))

    def _rename(self) -> None:
        def rename(old: str, wanted: str) -> None:
            self._read((roster.rename(self.session.run.scene, old, wanted, self._halt()), False))

        if name := self._own_name():
            self.menu = None
            self.window.push(_RenameScreen(self.window, self.session, name, partial(rename, name)))

    def _recolour(self, worn: str, step: int) -> None:
        row, colours = (
            self.menu.selected if self.menu else 0,
            widgets.cycled([*COLOURS], worn, step),
        )
        with self.telling_errors():
            choose_colours(self.session.run.scene.name, self._own_name() or "", COLOURS[colours])
        self._read()
        self._offer(row=row)

    def _export(self) -> None:
        self.menu = None
        self._work.share([CloneExport(self.session.run.scene.name, self._own_name() or "")])

    def _delete(self) -> None:
        if name := self._own_name():
            self._halt()
            with self.telling_errors():
                roster.delete(self.session.run.scene, name)
                self.tell(f"Deleted the clone of {name}.")
            self._read()

    def _undo(self) -> None:
        if self._deleted:
            with self.telling_errors():
                name = roster.restore(self.session.run.scene, self._deleted[0], self._halt())
                self.tell(f"The clone of {name} is back.")
                self.menu = None
                self._read((name, False))

    def _halt(self) -> list[str]:
        """Stop whatever might write to a folder that is about to move. Returns who has played."""
        self.session.trainer.close(_STOPPING)
        self.session.history.forget()
        self._work.survey_again(self.session.run.scene.name)
        return clones.owners_in(self.session.rounds())

    def _draw_header(self, x: float, y: float) -> None:
        canvas, names, shown = self.canvas, [*self._games], self.session.run.scene.name
        canvas.text("ROSTER", x - 2, y, 48, weight="BlackIt")
        first = max(0, names.index(shown) - _TABS + 1) if shown in names else 0
        for number, name in enumerate(names[first : first + _TABS]):
            box = Box(x + _LADDER + 28 + 156 * number, y - 19, 148, 40)
            label = fitted(canvas, self._games[name], 22, box.width - 12)
            widgets.button(canvas, box, label, partial(self._open, name), primary=name == shown)
        job = self._work.sharing if self._work.sharing.busy else self._work.survey
        right, room = x + 1280 - 2 * _MARGIN, _CARD
        if job.busy:
            doing = fitted(canvas, f"{job.doing}…", 16, room)
            canvas.text(doing, right - room, y - 8, 16, MUTED)
            canvas.panel(Box(right - room, y + 10, room, 6), PANEL, 1, 3)
            canvas.panel(Box(right - room, y + 10, 6 + (room - 6) * job.share, 6), ACCENT, 1, 3)

    def _draw_ladder(self, box: Box) -> None:
        canvas, ranking, right = self.canvas, self._ranking(), box.x + box.width - 16
        canvas.panel(box, PANEL, 0.55, 12)
        canvas.text("LADDER", box.x + 16, box.y + 26, 20, ACCENT, weight="BlackIt")
        canvas.text(counted(len(ranking), "clone"), right, box.y + 27, 15, MUTED, align="right")
        place = ranking.index(self.index) if ranking else 0
        first = place - place % _RUNGS
        for row, index in enumerate(ranking[first : first + _RUNGS]):
            rung = Box(box.x + 6, box.y + 48 + _RUNG * row, box.width - 12, _RUNG - 2)
            card, y = self.cards[index], rung.y + rung.height / 2
            if index == self.index:
                canvas.panel(rung, "#2c3b5e")
            canvas.hotspot(rung, partial(self._select, index))
            rank, points = (card.rating.rank, card.rating.points) if card.rating else ("", "–")
            canvas.text(str(rank), rung.x + 28, y, 16, MUTED, align="right")
            canvas.panel(Box(rung.x + 38, y - 6, 12, 12), card.colours.shorts, 1, 6)
            canvas.text(fitted(canvas, card.entry.name, 15, 138), rung.x + 58, y, 18, room=138)
            canvas.text(str(points), right, y, 18, INK if card.rating else MUTED, align="right")
        foot = Box(box.x + 16, box.y + box.height - 44, box.width - 32, 42)
        if len(ranking) > _RUNGS:
            last = min(first + _RUNGS, len(ranking))
            canvas.centred(f"{first + 1}–{last}", box.x + box.width / 2, foot.y + 17, 16, MUTED)
            pages = (
                ("‹", foot.x, ranking[first - 1]),
                ("›", right - 44, ranking[last % len(ranking)]),
            )
            for sign, x, index in pages:
                widgets.button(canvas, Box(x, foot.y, 44, 34), sign, partial(self._select, index))
        else:
            canvas.paragraph(self._about_the_ladder(), foot._replace(y=foot.y - 4), 15, MUTED)

    def _about_the_ladder(self) -> str:
        if not ladder.has_a_ladder(self.session.run.scene):
            return "A ladder needs a game with two sides and a time limit."
        if len(self.cards) < 2:
            return "The ladder starts once there are two clones."
        return "They play each other while you are here or at the main menu."

    def _draw_cards(self, x: float, y: float) -> None:
        canvas, cards = self.canvas, self.cards
        self._left = max(
            min(self._left, self.index, len(cards) - _SHOWN), self.index - _SHOWN + 1, 0
        )
        invitations = [("Add a friend’s", _DROP)]
        if not any(each.entry.origin == "learned" for each in cards):
            invitations.insert(0, ("Make your own", _NEWCOMER))
        for slot in range(_SHOWN):
            box, index = (
                Box(x + slot * (_CARD + _GAP + 7), y, _CARD, CARD_HEIGHT),
                self._left + slot,
            )
            if index < len(cards):
                self._draw_card(index, box)
            elif invitations:
                heading, text = invitations.pop(0)
                canvas.panel(box, PANEL, 1, 12, outline=2)
                canvas.centred(heading, box.x + _CARD / 2, y + 220, 26, weight="BlackIt")
                canvas.paragraph(
                    text, Box(box.x + 28, y + 250, _CARD - 56, 150), 18, MUTED, "centre"
                )

    def _draw_card(self, index: int, box: Box) -> None:
        canvas, card = self.canvas, self.cards[index]
        draw_card(canvas, card, box, self.session.colour_of(next(iter(card.entry.brains))))
        canvas.hotspot(box, partial(self._offer, index))
        if index != self.index:
            return
        if self.menu:
            canvas.panel(Box(box.x, box.y + HEAD, box.width, box.height - HEAD), NIGHT, 1, 12)
            self.menu.draw(canvas, box.x + 14, box.y + HEAD + 16, box.width - 28)
        canvas.panel(Box(box.x - 3, box.y - 3, box.width + 6, box.height + 6), ACCENT, 1, 14, 3)

    def _draw_footer(self, x: float, top: float) -> None:
        canvas, room, error = self.canvas, 1280 - 2 * _MARGIN, self._work.survey.error
        line, colour = self.notice or error or "", ACCENT if self.notice else ALERT
        if not line and len(self.cards) >= _SHOWN:
            line, colour = "To add a friend’s clone, drop its file on this window.", MUTED
        canvas.text(fitted(canvas, line, 17, room - 220), x, top + 24, 17, colour)
        if len(self.cards) > _SHOWN:
            count = f"{self.index + 1} of {len(self.cards)}"
            canvas.centred(count, x + room - 96, top + 26, 16, MUTED)
            for sign, at, step in (("‹", 192, -1), ("›", 44, 1)):
                turn = partial(self._select, self.index + step)
                widgets.button(canvas, Box(x + room - at, top + 10, 44, 32), sign, turn)
        hints: list[widgets.Hint] = [("↑ ↓", "Move"), ("{a} / {enter}", "Choose")]
        if not self.menu:
            hints = [("← →", "Card"), ("↑ ↓", "Ladder"), ("{a} / {enter}", "Options", self._offer)]
            hints.append(("{y} / Tab", "Game", self._next_game))
            if self._deleted:
                hints.append(("{x} / {key_x}", f"Undo deleting {self._deleted[0].old}", self._undo))
        widgets.hints(canvas, [*hints, ("{b} / Esc", "Back", self.on_back)], x, top + 64, room=room)


class _RenameScreen(SpellingScreen):
    def __init__(
        self, window: GameWindow, session: PlaySession, name: str, rename: Callable[[str], None]
    ) -> None:
        super().__init__(window, session, name, None)
        self.question, self._rename = f"A new name for {name}", rename

    def finish(self, name: str) -> None:
        with self.telling_errors():
            self._rename(name)
            self.window.pop()
