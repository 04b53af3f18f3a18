"""Named frames from content files, and their inheritance."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from touchline.engine.errors import suggest
from touchline.engine.scenes.expansion import Expansion
from touchline.engine.scenes.tables import MAX_DEPTH, Location, Table, merged, shown
from touchline.engine.scenes.toml_file import read_table

MAX_ANCESTORS = 256


class Library:
    """Every `[section.name]` table that has been loaded."""

    def __init__(self) -> None:
        self.schemas: dict[str, type] = {}  # for sections other than objects and scenes
        self._frames: dict[tuple[str, str], Table] = {}
        self._inherited: dict[tuple[str, str], tuple[Table, tuple[str, ...]]] = {}
        self._depths: dict[tuple[str, str], int] = {}  # the generations above each of those

    def add_files(self, paths: Iterable[Path]) -> dict[tuple[str, str], Path]:
        """Load one game. Its frames replace any of the same name from earlier games."""
        sections = {"object", "scene", *self.schemas}
        defined: dict[tuple[str, str], Path] = {}
        self._inherited.clear()
        self._depths.clear()
        for path in paths:
            file = read_table(path)
            for section in file:
                if section not in sections:
                    raise file.place_of(section).error(
                        f"unknown section; {suggest(section, sections)}"
                    )
                frames = file.table(section)
                for name in frames:
                    if earlier := defined.get((section, name)):
                        raise frames.place_of(name).error(f"also defined in {earlier}; rename one")
                    defined[section, name] = path
                    self._frames[section, name] = frames.table(name)
        return defined

    def names(self, section: str) -> list[str]:
        return [name for kind, name in self._frames if kind == section]

    def frame(self, section: str, name: str, asked_at: Location) -> Table:
        """A frame with everything that it inherits."""
        return self._lookup(section, name, asked_at, ())[0]

    def scene_parameters(self) -> dict[str, Any]:
        """The defaults of every scene together."""
        scenes = (self.frame("scene", name, Location(name)) for name in self.names("scene"))
        return {key: value for scene in scenes for key, value in scene.table("parameters").items()}

    def inherit(
        self, section: str, child: Table, trail: tuple[str, ...] = ()
    ) -> tuple[Table, tuple[str, ...]]:
        """Merge a table over its `is_a` parents. Returns it with the names of its ancestors."""
        names = child.get("is_a", [])
        names = [names] if isinstance(names, str) else names
        place = child.place_of("is_a")
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise place.error('expected a name or a list of names, such as is_a = ["player"]')
        parents = [self._lookup(section, name, place, trail) for name in names]
        ancestors = dict.fromkeys(names + [name for _, line in parents for name in line])
        if max(len(ancestors), len(names)) > MAX_ANCESTORS:
            raise place.error(f"it inherits from over {MAX_ANCESTORS} frames; merge some")
        inherited = Table(child.place)
        for parent, _ in parents:
            for keys, first, second in _disagreements(inherited, parent, child):
                raise place.error(
                    f"the parents disagree about {keys} ({shown(first)} and {shown(second)}); "
                    "set it here to settle it"
                )
            inherited = merged(inherited, parent)
        return merged(inherited, child.without("is_a")), tuple(ancestors)

    def expand(self, table: Table, parameters: Mapping[str, Any], place: Location) -> Table:
        """Replace each `"$parameter"` with its value and each `"@section.name"` with that frame."""
        expansion = Expansion(self.frame, parameters)
        expansion.admit(table, place)
        expanded: Table = expansion.expand(table, place)
        return expanded

    def _lookup(
        self, section: str, name: str, asked_at: Location, trail: tuple[str, ...]
    ) -> tuple[Table, tuple[str, ...]]:
        if name in trail:
            cycle = " -> ".join((*trail[trail.index(name) :], name))
            raise asked_at.error(f"inheritance goes round in a circle ({cycle}); remove one is_a")
        if len(trail) + self._depths.get((section, name), 0) > MAX_DEPTH:
            raise asked_at.error(f"inheritance is over {MAX_DEPTH} deep; flatten it")
        if (section, name) not in self._frames:
            raise asked_at.error(
                f"unknown {section} '{name}'; {suggest(name, self.names(section))}"
            )
        if (section, name) not in self._inherited:
            frame = self._frames[section, name]
            self._inherited[section, name] = self.inherit(section, frame, (*trail, name))
            depths = (self._depths[section, parent] for parent in self._inherited[section, name][1])
            self._depths[section, name] = 1 + max(depths, default=-1)
        return self._inherited[section, name]


def _disagreements(first: Table, second: Table, child: Any) -> Iterator[tuple[str, Any, Any]]:
    """Keys on which two parents differ and the child is silent."""
    for key, value in second.items():
        if key not in first or first[key] == value:
            continue
        settled = child.get(key) if isinstance(child, Table) else child
        if isinstance(value, Table) and isinstance(first[key], Table):
            for keys, one, other in _disagreements(first[key], value, settled):
                yield f"{key}.{keys}", one, other
        elif settled is None:
            yield key, first[key], value
