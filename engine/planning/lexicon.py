"""Words and phrases, and the classes that each can belong to."""

import difflib
import math
import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from touchline.engine.errors import InputError

MAX_NUMBER = 10_000
EVERYONE = "everyone"


class Class(StrEnum):
    """The letters are those of `commands.lark`."""

    AND = "a"
    PAUSE = "c"
    DIRECTION = "d"
    SOME = "e"
    FILLER = "f"
    PRONOUN = "i"
    NUMBER = "k"
    MANNER = "m"
    NAME = "n"
    PREPOSITION = "p"
    RELATION = "r"
    POSSESSIVE = "s"
    THEN = "t"
    UNIT = "u"
    VERB = "v"


class Phrase(NamedTuple):
    text: str
    meanings: dict[Class, Any]


_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_ENGLISH: dict[Class, dict[str, Any]] = {
    Class.AND: {"and|&|while|meanwhile": None},
    Class.PAUSE: {",|:": None},
    Class.THEN: {"then|after that|afterwards|finally|.|;|!|?": None},
    Class.SOME: {"a|an|any|nearest|closest|some": None},
    Class.POSSESSIVE: {"'s": None},
    Class.FILLER: {
        "the|please|kindly|now|just|first|again|hey|ok|okay|thanks|thank you|that|this|his|its|"
        "your|their|can you|could you|would you|will you|should|must|is|are|go and|for me|"
        "on the floor|on the ground|behind you|will|has|tell|ask|i want|start|begin": None
    },
    Class.NAME: {"everyone|everybody|both|both of you|all of you": EVERYONE},
    Class.PRONOUN: {"it|them|there": "it", "him|her": "him"},
    Class.PREPOSITION: {
        "to|toward|towards|into|in|inside|on|onto|at|by|near|near to|close to|over to|through|"
        "from|for|of|out|out of|outside|off|with|after|still|here|shut|over|out to|out into|"
        "out onto|out on to|outside to": None
    },
    Class.DIRECTION: {
        "forward|forwards|ahead|straight ahead|straight on|straight": "front",
        "back|backward|backwards|around|round": "back",
        "left|leftwards|anticlockwise": "left",
        "right|rightwards|clockwise": "right",
        "up|upward|upwards": "top",
        "down|downward|downwards": "bottom",
    },
    Class.RELATION: {
        "in front of|ahead of|front of|before": "front",
        "behind|back of|in back of": "back",
        "left of|left side of": "left",
        "right of|right side of": "right",
        "above|on top of": "top",
        "below|under|beneath": "bottom",
        "next to|beside|alongside": "beside",
    },
    Class.MANNER: {
        "slowly|gently|carefully|softly": 0.5,
        "very slowly": 0.3,
        "quickly|fast|hard|briskly": 1.6,
        "very quickly|very fast": 2.2,
    },
    Class.UNIT: {
        "m|metre|metres|meter|meters": ("distance", 1.0),
        "cm|centimetre|centimetres|centimeter|centimeters": ("distance", 0.01),
        "yard|yards": ("distance", 0.9144),
        "foot|feet|ft": ("distance", 0.3048),
        "step|steps|pace|paces|bit|little": ("distance", 0.75),
        "s|sec|secs|second|seconds|moment": ("seconds", 1.0),
        "minute|minutes|min": ("seconds", 60.0),
        "degree|degrees|deg|°": ("angle", math.pi / 180),
    },
    Class.NUMBER: {
        **{word: number for number, word in enumerate(_NUMBERS.split(), 1)},
        **{"half|half a": 0.5, "fifteen": 15, "twenty": 20, "thirty": 30, "ninety": 90},
    },
}
_IRREGULAR = {
    "bring": "brought", "come": "came", "fly": "flew flown", "get": "got", "give": "gave given",
    "go": "went gone", "hold": "held", "leave": "left", "rise": "rose risen", "run": "ran",
    "shoot": "shot", "sit": "sat", "slide": "slid", "spin": "spun", "stand": "stood",
    "take": "took taken", "throw": "threw thrown", "grow": "grew grown",
}  # fmt: skip
_WORD = re.compile(r"(?:(?<!\S)-)?(?:\d+,|\d*\.?)\d+|[^\W\d_]+|'s\b|[^\s\w'\"()-]")
_AS_TYPED = str.maketrans(
    "\u2018’“”„«»\u2010–—−", '\'\'"""""----'
)  # what word processors put in their place


def words_of(text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", text).casefold().translate(_AS_TYPED)
    return tuple(_WORD.findall(text))


class Lexicon:
    def __init__(self, verbs: Iterable[str], names: Iterable[str]) -> None:
        self._phrases: dict[tuple[str, ...], dict[Class, Any]] = {}
        self._plain: set[str] = set()  # what is offered for a misspelt word
        for kind, entries in _ENGLISH.items():
            for synonyms, meaning in entries.items():
                for phrase in synonyms.split("|"):
                    self._learn(phrase, kind, meaning)
        english, self._plain = self._plain, set()
        for name in names:
            self._learn(name, Class.NAME, name)
        for verb in verbs:
            head, _, particle = verb.partition(" ")
            self._learn(head, Class.VERB, head)
            if particle and words_of(particle) not in self._phrases:
                self._learn(particle, Class.PREPOSITION, None)
            for form in _inflections(head):
                self._phrases.setdefault((form,), {}).setdefault(Class.VERB, head)
        self._own, self._plain = sorted(self._plain), self._plain | english
        self._longest = max(map(len, self._phrases))

    def read(self, text: str) -> list[Phrase]:
        """The longest known phrases, without those that only make a command polite."""
        words, found, position = words_of(text), [], 0
        while position < len(words):
            length = self._longest
            while length > 1 and words[position : position + length] not in self._phrases:
                length -= 1
            phrase = words[position : position + length]
            meanings = self._phrases.get(phrase) or self._number(phrase[0])
            if meanings.keys() != {Class.FILLER}:
                found.append(Phrase(" ".join(phrase), meanings))
            position += len(phrase)
        return found

    def _learn(self, phrase: str, kind: Class, meaning: Any) -> None:
        if words := words_of(phrase):
            self._phrases.setdefault(words, {})[kind] = meaning
            self._plain.add(phrase)

    def _number(self, word: str) -> dict[Class, Any]:
        if not word[-1].isdecimal():
            raise InputError(f"'{word}' is not a word that I know; {self._nearest(word)}")
        if re.fullmatch(r"[1-9]\d*,\d{3}", word):
            raise InputError(
                f"the comma in {word} may mark thousands or decimals; drop it, or write a point"
            )
        if not 0 < (number := float(word.replace(",", "."))) <= MAX_NUMBER:
            raise InputError(f"{word} is out of range; give a number above 0, up to {MAX_NUMBER}")
        return {Class.NUMBER: number}

    def _nearest(self, word: str) -> str:
        run_together = {phrase.replace(" ", "") for phrase in self._plain if " " in phrase}
        known = sorted(self._plain - run_together)
        own = [phrase for phrase in self._own if phrase not in run_together]
        nearest = [phrase for phrase in known if word in phrase.split()][:3]
        for choices, cutoff in ((known, 0.7), (own, 0.5), (own, 0.0), (known, 0.0)):
            nearest = nearest or difflib.get_close_matches(word, choices, 3, cutoff)
        return "did you mean " + listed([f"'{phrase}'" for phrase in nearest]) + "?"


def listed(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))


def _inflections(verb: str) -> list[str]:
    """Every form that the spelling rules allow. The ones that are not English do no harm."""
    stems = [verb, verb.removesuffix("e"), verb + verb[-1:], verb.removesuffix("y") + "i"]
    regular = [stem + ending for stem in stems for ending in ("es", "ed", "ing")]
    return [verb + "s", *regular, *_IRREGULAR.get(verb, "").split()]
