"""From a line of English to clauses. Nothing here knows which objects suit which verbs."""

import functools
import itertools
import re
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

from lark import Lark, Token, UnexpectedInput

from touchline.engine.errors import InputError
from touchline.engine.planning.lexicon import Class, Lexicon, Phrase

MAX_CHARACTERS = 2000
MAX_PHRASES = 120  # in one command, which bounds the time that parsing takes
MAX_REPEATS = 20
_GAITS = ("walk", "run", "jog", "sprint", "step")  # alone, they go forward
_JOINTS = (Class.AND, Class.PAUSE, Class.THEN)
_LIST_MARK = re.compile(r"^\s*(\d{1,4}[.)]|[-*•])\s")
_SHAPE = 'say who, a verb, and then what or where, as in "striker, go to the ball"'


@dataclass(frozen=True, slots=True)
class Mention:
    text: str  # a name, or the pronoun `it` or `him`
    pronoun: bool = False
    which: str = ""  # `any` for "a bench", where the nearest will do; or `other`, or `every`
    preposition: str = ""
    relation: str = ""  # "behind the keeper": one of the six directions, or `beside`
    name: str = ""  # of the one object that is meant, if that is settled

    @property
    def indefinite(self) -> bool:
        return self.which == "any"


@dataclass(slots=True)
class Clause:
    verb: str = ""
    addressees: list[Mention] = field(default_factory=list)  # empty: whoever was last addressed
    particles: list[str] = field(default_factory=list)  # small words that may belong to the verb
    objects: list[Mention] = field(default_factory=list)
    directions: dict[str, str] = field(default_factory=dict)  # by the word that gave each
    amounts: dict[str, float] = field(default_factory=dict)  # distance, seconds, angle or number
    pace: float = 1.0
    alongside: bool = False  # it was joined by "and", so someone else need not wait


def parse(text: str, lexicon: Lexicon) -> list[Clause]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the command has over {MAX_CHARACTERS:,} characters; split it up")
    phrases = lexicon.read(_LIST_MARK.sub("", text))
    if len(phrases) > MAX_PHRASES:
        raise InputError(f"the command has over {MAX_PHRASES} words; split it up")
    phrases = _outdoors(_one_verb_a_clause(phrases), lexicon)
    for number, (verb, unit) in enumerate(zip(phrases, phrases[2:], strict=False)):
        if verb.meanings.get(Class.VERB) == "take" and unit.text in ("step", "steps"):
            phrases[number] = Phrase(verb.text, {Class.VERB: "step"})  # "take two steps back"
    if not any(Class.VERB in phrase.meanings for phrase in phrases):
        raise InputError(f"there is no verb in '{text.strip()}'; {_SHAPE}, or say \"help\"")
    codes = ["".join(phrase.meanings) + " " for phrase in phrases]
    starts = dict(zip(itertools.accumulate(map(len, codes), initial=0), phrases, strict=False))
    try:
        tree = _parser().parse("".join(codes))
    except UnexpectedInput as error:
        stuck = starts.get(error.pos_in_stream or 0, phrases[-1])
        raise InputError(f"I lose the thread at '{stuck.text}'; {_SHAPE}") from error
    return [each for clause in _ClauseReader(starts).command(tree) for each in _repeated(clause)]


def _repeated(clause: Clause) -> list[Clause]:
    times = clause.amounts.pop("times", 1.0)
    if times not in range(1, MAX_REPEATS + 1):
        raise InputError(f"say a whole number of times, up to {MAX_REPEATS}")
    return [clause, *[replace(clause, alongside=False)] * (int(times) - 1)]


def _outdoors(phrases: list[Phrase], lexicon: Lexicon) -> list[Phrase]:
    """In "take the ball outside" the last word is a place, and not a part of the verb."""
    kept: list[Phrase] = []
    for phrase, after in itertools.zip_longest(phrases, phrases[1:]):
        last = after is None or not after.meanings.keys().isdisjoint(_JOINTS)
        carried = kept and not kept[-1].meanings.keys().isdisjoint((Class.NAME, Class.PRONOUN))
        is_a_place = phrase.text == "outside" and last and carried
        kept += (
            lexicon.read("to outdoors")
            if is_a_place and lexicon.is_the_scenes("outdoors")
            else [phrase]
        )
    return kept


def _one_verb_a_clause(phrases: list[Phrase]) -> list[Phrase]:
    """Chains of verbs: "go fetch", "turn to face", "go there to sit", "have a rest" and "stop
    following". "Don't" means stop."""
    kept: list[Phrase] = []
    stopped = False  # what is to be stopped need not be understood
    for phrase, after in itertools.zip_longest(phrases, phrases[1:]):
        stopped = stopped and phrase.meanings.keys().isdisjoint(_JOINTS)
        if not stopped and Class.NOT in phrase.meanings:
            if _has_its_verb(kept) or (after and after.meanings.get(Class.VERB) == "stop"):
                raise InputError(f"I cannot follow '{phrase.text}' there; say only what to do")
            kept.append(Phrase("stop", {Class.VERB: "stop"}))
            stopped = True
        if (
            not stopped
            and kept
            and phrase.meanings.keys() == {Class.VERB}
            and kept[-1].text in ("a", "an")
        ):
            kept.pop()
            while kept and kept[-1].text in ("for", "take", "give", "go"):
                kept.pop()
        if not stopped and kept and phrase.meanings.keys() == {Class.VERB}:
            before = kept[-1].meanings.get(Class.VERB)
            if before == "stop" and phrase.text.endswith("ing"):
                stopped = True
            elif before in ("go", "come"):
                kept.pop()
            elif kept[-1].text == "to":
                kept.pop()
                if kept and kept[-1].meanings.keys() == {Class.VERB}:
                    kept.pop()
                elif any(Class.VERB in earlier.meanings for earlier in kept):
                    kept.append(Phrase("to", {Class.THEN: None}))
        if not stopped:
            kept.append(phrase)
    return kept


def _has_its_verb(phrases: list[Phrase]) -> bool:
    """Whether their last clause has."""
    clause = itertools.takewhile(lambda it: it.meanings.keys().isdisjoint(_JOINTS), phrases[::-1])
    return any(Class.VERB in phrase.meanings for phrase in clause)


@functools.cache
def _parser() -> Lark:
    grammar = (files(__package__) / "commands.lark").read_text("utf-8")
    return Lark(grammar, start="command", parser="earley", lexer="dynamic")


class _ClauseReader:
    def __init__(self, phrases: dict[int, Phrase]) -> None:
        self._phrases = phrases

    def command(self, tree: Any) -> list[Clause]:
        clauses: list[Clause] = []
        alongside = False
        for child in tree.children:
            if child.data == "joint":
                alongside = all(token.type == "AND" for token in child.children)
            elif child.data == "vocative":
                clauses[0].addressees = clauses[0].addressees or [self._name(child.children[0])]
            else:
                clauses.append(self._clause(child, alongside))
        return clauses

    def _clause(self, tree: Any, alongside: bool) -> Clause:
        clause = Clause(alongside=alongside)
        preposition = relation = ""
        for child in tree.children:
            kind = getattr(child, "type", None) or child.data  # a token's, or a rule's
            if kind == "addressees":
                clause.addressees = [self._name(name) for name in child.children]
            elif kind == "VERB":
                clause.verb = self._meaning(verb := child)
            elif kind == "MANNER":
                clause.pace = self._meaning(child)
            elif kind == "amount":
                values = {token.type: self._meaning(token) for token in child.children}
                quantity, unit = values.get("UNIT", ("number", 1.0))
                clause.amounts[quantity] = values.get("NUMBER", 1.0) * unit
            elif kind == "RELATION":
                relation = self._meaning(child)
            elif kind in ("PREPOSITION", "DIRECTION"):
                clause.particles.append(word := self._phrases[child.start_pos].text)
                if kind == "DIRECTION":
                    clause.directions[word] = self._meaning(child)
                else:
                    preposition = word
            else:
                if kind == "side":
                    child, relation = child.children[0], self._meaning(child.children[1])
                clause.objects.append(self._name(child, preposition, relation))
                preposition = relation = ""
        if not (clause.objects or clause.directions or relation):
            if clause.verb in _GAITS and not clause.particles:
                clause.directions["forward"] = "front"
            elif self._phrases[verb.start_pos].text == "spin" and "angle" not in clause.amounts:
                clause.directions["around"] = "back"
        if relation:
            raise InputError(f"'{clause.verb}' where? Name an object after the direction")
        return clause

    def _name(self, name: Any, preposition: str = "", relation: str = "") -> Mention:
        if isinstance(name, Token):
            return Mention(self._meaning(name), True, "", preposition, relation)
        *before, last = name.children
        which = self._meaning(before[0]) if before else ""
        return Mention(self._meaning(last), False, which, preposition, relation)

    def _meaning(self, token: Token) -> Any:
        return self._phrases[token.start_pos or 0].meanings[Class[token.type]]
