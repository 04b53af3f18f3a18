"""Lines that ask something, and move nobody: help, greetings, and where things are."""

import re
from collections.abc import Callable

from touchline.engine.planning.knowledge import Knowledge
from touchline.engine.planning.lexicon import Class, Lexicon, words_of
from touchline.engine.planning.planner_world import PlannerWorld
from touchline.engine.planning.unknown_words import listed

_MOST = 8  # things in a list
_POLITE = {"please", "the", "now", "me", "?", "!", ".", ","}
_HELP = re.compile(
    r"|(h|man|info|hints?|instructions)|(i need |need |get |show )?help( .*)?|(list|show)( all)?|"
    r"((list|show|what|which) (are |all |of )*)?(commands|verbs|words|actions|options)( .*)?"
)
_GREETING = re.compile(r"(hello|hi|hey|yo|good (morning|afternoon|evening))( \w+)?|how are you")
_THANKS = re.compile(r"thanks|thank you|ok|okay|yes|no|good( job)?|well done|nice|great|cool")
_LEAVING = re.compile(r"quit|q|bye|goodbye|(quit|exit|close|end) game|restart|reset|start over")
_SURVEY = re.compile(
    r"l|look|look (a)?round|describe( .*)?|where (am i|are (we|you))|who are you|"
    r"(what|who) (is|'s) (here|there|around)|what (do|can) (you|i) see|"
    r"(list|show) (things|objects|rooms)"
)
_WHERE = re.compile(r"(?:where (?:is|are|'s)|wheres) (.+)")
_WITHIN = re.compile(r"(?:what|who) (?:is|'s) (?:in|inside|on) (.+)")
_WHETHER = re.compile(r"(?:is|are) (.+) (?:open|closed|shut|locked|unlocked)")
_ANY_QUESTION = re.compile(r"(what|whats|how|why|who|where|when|which)( .*)?")
_HELD = re.compile(r"i|inv|inventory|who has .+|what (are|is|am) .+ (holding|carrying)")


class Answerer:
    def __init__(
        self,
        knowledge: Knowledge,
        world: PlannerWorld,
        lexicon: Lexicon,
        examples: Callable[[], list[str]],
    ) -> None:
        self._knowledge, self._world = knowledge, world
        self._lexicon, self._examples = lexicon, examples

    def answer(self, text: str) -> str | None:
        """`None` if the line is no question."""
        line = " ".join(word for word in words_of(text) if word not in _POLITE)
        first = line.partition(" ")[0]
        if first not in ("look", "exit", "close") and self._lexicon.is_the_scenes(first):
            return None
        if _SURVEY.fullmatch(line):
            return self._survey()
        if _HELD.fullmatch(line):
            things = self._knowledge.of_kind("portable")
            return " ".join(map(self._place_of, things[:_MOST])) or "Nothing here can be carried."
        if (asked := _WHERE.fullmatch(line)) and (names := self._named(asked[1])):
            return " ".join(map(self._place_of, names[:_MOST]))
        if (asked := _WITHIN.fullmatch(line)) and (names := self._named(asked[1])):
            return " ".join(map(self._contents_of, names[:_MOST]))
        if (asked := _WHETHER.fullmatch(line)) and (names := self._named(asked[1])):
            return " ".join(map(self._state_of, names[:_MOST]))
        if _LEAVING.fullmatch(line):
            return "Press Esc to leave, or F5 to start again."
        if _GREETING.fullmatch(line) or _THANKS.fullmatch(line):
            return f'{self._example()} Say "help" for more.'.strip()
        lost = _HELP.fullmatch(line) or _ANY_QUESTION.fullmatch(line)
        return self._help() if lost and text.strip() else None

    def _help(self) -> str:
        knowledge = self._knowledge
        verbs = dict.fromkeys(
            frame.words[0]
            for frame in knowledge.frames.values()
            if frame.words and knowledge.of_kind(frame.roles[frame.performer])
        )
        return (
            f"Say who, a verb, and what or where. {self._example()} "
            f"The verbs include {listed(sorted(verbs), 'and')}. "
            'Say "look around" for the names of things.'
        )

    def _example(self) -> str:
        return "".join(f'Try "{example}".' for example in self._examples()[:1])

    def _survey(self) -> str:
        things = self._knowledge.things
        named = [n for n, it in things.items() if it.words and "part" not in it.kinds]
        sorts = {"character": "Characters", "room": "Places", "door": "Doors", "object": "Things"}
        sentences = []
        for kind, heading in sorts.items():
            if these := [name for name in named if kind in things[name].kinds]:
                sentences.append(f"{heading}: {self._listed(these)}.")
                named = [name for name in named if kind not in things[name].kinds]
        return " ".join(sentences)

    def _named(self, words: str) -> list[str]:
        """An unknown name raises, as it does in a command."""
        meant = {it.meanings.get(Class.NAME) for it in self._lexicon.read(words, after_a_verb=True)}
        return [name for name, it in self._knowledge.things.items() if meant & {*it.words}]

    def _place_of(self, name: str) -> str:
        label, holds = self._knowledge.label, self._world.holds
        subject = label(name)[:1].upper() + label(name)[1:]
        for who in self._knowledge.of_kind("character"):
            if holds(("holds", who, name)):
                return f"{subject} is with {label(who)}."
        if "room" in self._knowledge.things[name].kinds:
            return f'{subject} is a place; say "go to {label(name)}".'
        rooms = [it for it in self._knowledge.of_kind("room") if holds(("inside", name, it))]
        return f"{subject} is in {self._listed(rooms) or 'the open'}."

    def _state_of(self, name: str) -> str:
        label, holds = self._knowledge.label(name), self._world.holds
        if "door" not in self._knowledge.things[name].kinds:
            return f"Only doors open, and {label} is not one."
        shut = "closed" if holds(("unlocked", name)) else "locked"
        return f"{label[:1].upper()}{label[1:]} is {'open' if holds(('open', name)) else shut}."

    def _contents_of(self, room: str) -> str:
        things, inside = self._knowledge.things, []
        if "room" in things[room].kinds:
            named = (
                n for n, it in things.items() if it.words and not {"part", "room"} & {*it.kinds}
            )
            inside = [name for name in named if self._world.holds(("inside", name, room))]
        return f"In {self._knowledge.label(room)}: {self._listed(inside) or 'nothing'}."

    def _listed(self, names: list[str]) -> str:
        more = [f"{len(names) - _MOST:,} more"] if len(names) > _MOST else []
        return listed([*map(self._knowledge.label, names[:_MOST]), *more], "and")
