"""The objects of a scene as the planner knows them: the same frames that spawned them."""

import colorsys

from touchline.components.building import Door, Room
from touchline.components.intent import Actor
from touchline.components.look import Look
from touchline.components.screenplay import Screenplay
from touchline.components.solid import Solid
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.match import Match
from touchline.engine.planning.knowledge import Knowledge, SceneObject, plain
from touchline.engine.planning.strips import Fact
from touchline.engine.scenes.motions import Noun
from touchline.engine.scenes.tables import Location, placed
from touchline.engine.scenes.validation import build
from touchline.systems.directing.layout import OUTDOORS, SceneLayout

THE_OPEN = SceneObject(OUTDOORS, ("room", "object"), "the open")

_KINDS: dict[type, tuple[str, ...]] = {
    Actor: ("character",),
    Door: ("door", "way"),
    Room: ("room",),
    Solid: ("solid",),
}
_UNSPOKEN = {"mobile", "floor", "object", "solid", "part", "portable", "way", "point_mass"}
_SPOKEN_SHAPES = ("box", "cylinder", "cone")
_NUMBERED = 4  # characters who also answer to "player 1" and so on
_SQUAT = 2.5  # the most that its length may be of its thickness, for a thing to be just "the box"
_HUES = (  # each with its greatest angle, in degrees
    ("red", 15), ("orange", 42), ("yellow", 70), ("green", 170), ("blue", 255), ("purple", 300),
    ("pink", 340), ("red", 360),
)  # fmt: skip


class Naming:
    def __init__(self, match: Match) -> None:
        self._match, library = match, match.app.library
        self._nouns = {
            kind: build(Noun, library.frame("noun", kind, Location(kind)))
            for kind in library.names("noun")
        }

    def thing(self, name: str) -> SceneObject | None:
        """`None` for scenery such as walls."""
        if not (kinds := self._kinds(name)):
            return None
        path = name.split(".")
        own, owned = plain(path[-1]).lower(), plain(".".join(path[-2:])).lower()
        label = owned if len(path) > 1 and self._has_namesake(name) else own
        words = [own, own.replace(" ", ""), owned, plain(name).lower()]
        words += [f"{plain(path[-2])}'s {own}".lower()] if len(path) > 1 else []
        words += [plain(kind).lower() for kind in kinds if kind not in _UNSPOKEN]
        words += [word.lower() for kind in kinds for word in self._noun(kind).words]
        words += self._by_looks(name, kinds, words)
        if "character" in kinds and name in (seated := list(self._match.seats)[:_NUMBERED]):
            words.append(f"player {seated.index(name) + 1}")
        proper = len(label.split(" ")[-1]) == 1 or label[-1:].isdigit()  # "room b", "agent 12"
        return SceneObject(
            name, kinds, label if proper else f"the {label}", (*dict.fromkeys(words),)
        )

    def _by_looks(self, name: str, kinds: tuple[str, ...], words: list[str]) -> list[str]:
        """ "The blue box" and "the yellow player", for whoever knows no names yet."""
        solid = self._match.find(name, Solid)
        look = solid if solid and solid.shape != "none" else self._match.find(name, Look)
        if look is None or "part" in kinds:
            return []
        shapes = [look.shape] if look.shape in _SPOKEN_SHAPES and "door" not in kinds else []
        nouns = (*words, *shapes, "one", "thing", *([""] if "character" in kinds else []))
        coloured = [f"{hue} {it}".strip() for hue in _colour_words(look.colour) for it in nouns]
        return coloured + (shapes if max(look.size) <= _SQUAT * min(look.size) else [])

    def first_facts(self, thing: SceneObject) -> set[Fact]:
        return {(fact, thing.name) for kind in thing.kinds for fact in self._noun(kind).facts}

    def _noun(self, kind: str) -> Noun:
        return self._nouns.get(kind, Noun())

    def _has_namesake(self, name: str) -> bool:
        last = name.rpartition(".")[2]
        others = (other for other in self._match.entities if other.rpartition(".")[2] == last)
        return any(other != name and self._kinds(other) for other in others)

    def _kinds(self, name: str) -> tuple[str, ...]:
        """Its IS-A line."""
        match = self._match
        if match.find(name, Spatial) is None or match.find(name, Screenplay) is not None:
            return ()
        kinds = self._declared_kinds(name)
        for kind in kinds:
            kinds += [more for more in self._noun(kind).kinds if more not in kinds]
        derived = [kind for part, its in _KINDS.items() if match.find(name, part) for kind in its]
        notable = "." not in name or derived or match.find(name, Tracked) is not None
        if "scenery" in kinds or not (notable or self._nouns.keys() & kinds):
            return ()
        if match.find(name, Solid) and match.find(name.rpartition(".")[0], Solid):
            derived.append("part")
        return (*dict.fromkeys([*kinds, *derived, "object"]),)

    def _declared_kinds(self, name: str) -> list[str]:
        """Most specific first. A spawned entity's `Name` has them in no order."""
        match, library = self._match, self._match.app.library
        kinds, declared = match.get(name, Name).kinds, match.scene.entities
        if (entry := declared.get(name) or declared.get(name.rpartition("_")[0])) and (
            kinds.issuperset(entry.kinds)
        ):
            return list(entry.kinds)
        lines = [
            library.inherit("object", placed({"is_a": kind}, Location(kind)))[1]
            for kind in sorted(kinds.intersection(library.names("object")))
        ]
        line = max(lines, key=len, default=())
        return [*sorted(kinds.difference(line)), *line] or [name]


def _colour_words(colour: str) -> list[str]:
    hue, saturation, value = colorsys.rgb_to_hsv(*(b / 255 for b in bytes.fromhex(colour[1:7])))
    if value < 0.2:
        return ["black"]
    if saturation < 0.17:
        return ["white"] if value > 0.85 else ["grey", "gray"]
    word = next(word for word, most in _HUES if 360 * hue <= most)
    return ["orange", "brown"] if word == "orange" and value < 0.85 else [word]


def name_openings(knowledge: Knowledge, layout: SceneLayout) -> None:
    """Gaps in rooms' walls are no entities, but a plan goes through them."""
    for name in knowledge.of_kind("way"):
        if name.startswith("*") and name not in layout.ways:
            knowledge.forget(name)
    for name, (_, _, ahead, behind) in layout.ways.items():
        if not knowledge.has(name):
            into = knowledge.label(behind if ahead == OUTDOORS else ahead)
            knowledge.learn(SceneObject(name, ("way", "object"), f"{into} entrance"))
