"""The objects of a scene as the planner knows them: the same frames that spawned them."""

from collections import Counter

from touchline.components.building import Door, Room
from touchline.components.intent import Actor
from touchline.components.screenplay import Screenplay
from touchline.components.solid import Solid
from touchline.components.spatial import Spatial, Tracked
from touchline.engine.match import Match
from touchline.engine.planning.knowledge import SceneObject, plain
from touchline.engine.planning.strips import Fact
from touchline.engine.scenes.motions import Noun
from touchline.engine.scenes.tables import Location
from touchline.engine.scenes.validation import build
from touchline.systems.directing.layout import OUTDOORS, SceneLayout

_KINDS: dict[type, tuple[str, ...]] = {
    Actor: ("character",),
    Door: ("door", "way"),
    Room: ("room",),
    Solid: ("solid",),
}
_UNSPOKEN = {"mobile", "floor", "object", "solid", "part", "portable", "way", "point_mass"}


def things_in(match: Match, layout: SceneLayout) -> tuple[dict[str, SceneObject], set[Fact]]:
    """Every object that has a name, and the facts that nouns give them at the start."""
    library = match.app.library
    nouns = {
        kind: build(Noun, library.frame("noun", kind, Location(kind)))
        for kind in library.names("noun")
    }
    lines = {name: _kinds(match, name, nouns) for name in match.entities}
    lines = {name: kinds for name, kinds in lines.items() if kinds}
    short = Counter(name.rpartition(".")[2] for name in lines)
    things: dict[str, SceneObject] = {}
    facts: set[Fact] = set()
    for name, kinds in lines.items():
        path = name.split(".")
        own, owned = plain(path[-1]).lower(), plain(".".join(path[-2:])).lower()
        whole = plain(name).lower()
        label = own if short[path[-1]] == 1 or len(path) == 1 else owned
        words = [own, own.replace(" ", ""), owned, whole]
        words += [f"{plain(path[-2])}'s {own}".lower()] if len(path) > 1 else []
        words += [plain(kind).lower() for kind in kinds if kind not in _UNSPOKEN]
        words += [word.lower() for kind in kinds if kind in nouns for word in nouns[kind].words]
        proper = len(label.split(" ")[-1]) == 1 or label[-1:].isdigit()  # "room b", "agent 12"
        things[name] = SceneObject(
            name, kinds, label if proper else f"the {label}", (*dict.fromkeys(words),)
        )
        facts |= {(fact, name) for kind in kinds if kind in nouns for fact in nouns[kind].facts}
    things[OUTDOORS] = SceneObject(OUTDOORS, ("room", "object"), "the open")
    for name, (_, _, ahead, behind) in layout.ways.items():
        into = things[behind if ahead == OUTDOORS else ahead].label
        things.setdefault(name, SceneObject(name, ("way", "object"), f"{into} entrance"))
    return things, facts


def _kinds(match: Match, name: str, nouns: dict[str, Noun]) -> tuple[str, ...]:
    """Its IS-A line, or nothing for scenery such as walls."""
    declared = match.scene.entities.get(name) or match.scene.entities.get(name.rpartition("_")[0])
    kinds = list(declared.kinds) if declared else [name]
    for kind in kinds:
        kinds += [more for more in nouns.get(kind, Noun()).kinds if more not in kinds]

    def has(component: type, name: str = name) -> bool:
        return (
            name in match.entities and match.world.find(match.entities[name], component) is not None
        )

    derived = [kind for component, implied in _KINDS.items() if has(component) for kind in implied]
    notable = "." not in name or derived or has(Tracked) or any(kind in nouns for kind in kinds)
    if "scenery" in kinds or not notable or not has(Spatial) or has(Screenplay):
        return ()
    if has(Solid) and has(Solid, name.rpartition(".")[0]):
        derived.append("part")
    return (*dict.fromkeys([*kinds, *derived, "object"]),)
