"""The objects of a scene as the planner knows them: the same frames that spawned them."""

from touchline.components.building import Door, Room
from touchline.components.intent import Actor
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
        proper = len(label.split(" ")[-1]) == 1 or label[-1:].isdigit()  # "room b", "agent 12"
        return SceneObject(
            name, kinds, label if proper else f"the {label}", (*dict.fromkeys(words),)
        )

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


def name_openings(knowledge: Knowledge, layout: SceneLayout) -> None:
    """Gaps in rooms' walls are no entities, but a plan goes through them."""
    for name in knowledge.of_kind("way"):
        if name.startswith("*") and name not in layout.ways:
            knowledge.forget(name)
    for name, (_, _, ahead, behind) in layout.ways.items():
        if not knowledge.has(name):
            into = knowledge.label(behind if ahead == OUTDOORS else ahead)
            knowledge.learn(SceneObject(name, ("way", "object"), f"{into} entrance"))
