"""Words and phrases, and the classes that each can belong to."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from touchline.engine.errors import InputError
from touchline.engine.planning.everyday_words import CLOSING_PARAPHRASES, PARAPHRASES, SYNONYMS
from touchline.engine.planning.unknown_words import complaint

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
    NOT = "o"  # which is gone before the grammar is asked
    PREPOSITION = "p"
    RELATION = "r"
    POSSESSIVE = "s"
    THEN = "t"
    UNIT = "u"
    VERB = "v"


class Phrase(NamedTuple):
    text: str
    meanings: dict[Class, Any]


_END = "\n"  # which no word holds
_CLAUSE_ENDS: list[tuple[str, ...]] = [
    (word,) for word in (_END, *",.!?;", "and", "then", "please", "now")
]
_OPENING = {Class.NAME, Class.VERB, Class.MANNER, Class.FILLER}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_ENGLISH: dict[Class, dict[str, Any]] = {
    Class.AND: {"and|&|while|meanwhile|but": None},
    Class.PAUSE: {",|:": None},
    Class.THEN: {"then|after that|afterwards|finally|.|;|!|?": None},
    Class.SOME: {
        "a|an|any|nearest|closest|some": "any",
        "other|another": "other",
        "all|all of|every|each": "every",
    },
    Class.NOT: {"don't|dont|do not|never|not": None},
    Class.POSSESSIVE: {"'s": None},
    Class.FILLER: {
        "the|please|kindly|now|just|first|again|hey|ok|okay|thanks|thank you|that|this|his|its|"
        "your|their|can you|could you|would you|will you|should|must|is|are|go and|for me|"
        "on the floor|on the ground|behind you|will|has|tell|ask|i want|start|begin|"
        "pls|plz|you|u|can|could|would|shall|do|have|make|let|let's|lets|we|try|try and|need|"
        "i need|i'd like|i would like|really|very|so|also|too|as well|my|those|these|big|small|"
        "large": None
    },
    Class.NAME: {"everyone|everybody|both|both of you|all of you": EVERYONE},
    Class.PRONOUN: {"it|them": "it", "there": "there", "him|her|me": "him"},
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
        **{f"{point}|{point}wards": point for point in ("north", "east", "south", "west")},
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
        "times|time": ("times", 1.0),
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
        for kind, entries in _ENGLISH.items():
            for synonyms, meaning in entries.items():
                for phrase in synonyms.split("|"):
                    self._learn(phrase, kind, meaning)
        for name in (names := list(names)):
            self._learn(name, Class.NAME, name)
        heads = set()
        for verb in verbs:
            head, _, particle = verb.partition(" ")
            heads.add(head)
            self._learn(head, Class.VERB, head)
            if particle and words_of(particle) not in self._phrases:
                self._learn(particle, Class.PREPOSITION, None)
        self._own = {*names, *heads}
        self._plain = {" ".join(words): [*classes] for words, classes in self._phrases.items()}
        """What is offered for a misspelt word."""
        for head in sorted(heads):
            for form in _inflections(head):
                self._phrases.setdefault((form,), {}).setdefault(Class.VERB, head)
        for name in names:
            for plural in (f"{name}s", f"{name}es"):
                self._phrases.setdefault(words_of(plural), {Class.NAME: name})
        for head in sorted(heads & SYNONYMS.keys()):
            for word in SYNONYMS[head].split():
                for form in (word, *_inflections(word)):
                    self._phrases.setdefault((form,), {Class.VERB: head})
        self._paraphrases = {
            (*words, *ending): (*words_of(meant), *ending)
            for table, endings in ((PARAPHRASES, [()]), (CLOSING_PARAPHRASES, _CLAUSE_ENDS))
            for meant, said in table.items()
            for words in map(words_of, said.split("|"))
            for ending in endings
            if words not in self._phrases
        }
        self._longest = max(map(len, (*self._phrases, *self._paraphrases)))

    def is_the_scenes(self, word: str) -> bool:
        return word in self._own

    def read(self, text: str, *, after_a_verb: bool = False) -> list[Phrase]:
        """The longest known phrases, without those that only make a command polite."""
        words, found = (*words_of(text), _END), []
        while words != (_END,):
            starts = (words[:length] for length in range(self._longest, 1, -1))
            known = (it for it in starts if it in self._phrases or it in self._paraphrases)
            phrase = next(known, words[:1])
            if phrase in self._paraphrases:
                words = self._paraphrases[phrase] + words[len(phrase) :]
                continue
            if not (meanings := self._phrases.get(phrase) or _number(phrase[0])):
                raise InputError(self._complaint(words, after_a_verb))
            if meanings.keys() != {Class.FILLER}:
                found.append(Phrase(" ".join(phrase), meanings))
            joins = not meanings.keys().isdisjoint((Class.AND, Class.THEN))
            after_a_verb = Class.VERB in meanings or (after_a_verb and not joins)
            words = words[len(phrase) :]
        return found

    def _learn(self, phrase: str, kind: Class, meaning: Any) -> None:
        if words := words_of(phrase):
            self._phrases.setdefault(words, {})[kind] = meaning

    def _complaint(self, words: Sequence[str], after_a_verb: bool) -> str:
        """A clause has one verb, and before it there is little but names."""
        expected = [
            phrase
            for phrase, classes in self._plain.items()
            if (classes != [Class.VERB] if after_a_verb else {*classes} & _OPENING)
        ]
        return complaint(words, expected, after_a_verb=after_a_verb)


def _number(word: str) -> dict[Class, Any]:
    if not word[-1].isdecimal():
        return {}
    if re.fullmatch(r"[1-9]\d*,\d{3}", word):
        raise InputError(
            f"the comma in {word} may mark thousands or decimals; drop it, or write a point"
        )
    if not 0 < (number := float(word.replace(",", "."))) <= MAX_NUMBER:
        raise InputError(f"{word} is out of range; give a number above 0, up to {MAX_NUMBER}")
    return {Class.NUMBER: number}


def _inflections(verb: str) -> list[str]:
    """Every form that the spelling rules allow. The ones that are not English do no harm."""
    stems = [verb, verb.removesuffix("e"), verb + verb[-1:], verb.removesuffix("y") + "i"]
    regular = [stem + ending for stem in stems for ending in ("es", "ed", "ing")]
    return [verb + "s", *regular, *_IRREGULAR.get(verb, "").split()]
