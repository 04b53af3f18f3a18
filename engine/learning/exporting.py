"""Control logs as a play table: a row for each actor, ten times a second."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import PEOPLE, Log
from touchline.engine.formats.play_table import KEYS
from touchline.engine.formats.tabular import as_text
from touchline.engine.formats.tracks import Cells, write_games
from touchline.engine.learning.columns import TableColumns
from touchline.engine.learning.examples import decisions
from touchline.engine.models.schema import SELF, Value
from touchline.engine.perception import view_of
from touchline.engine.scenes.scene import VIEW_PARTS, Action, Scene
from touchline.engine.schedule import TICK_RATE

_DIGITS = 4
_WAYS = {"E": (1, 0), "NE": (1, 1), "N": (0, 1), "NW": (-1, 1), "W": (-1, 0), "SW": (-1, -1)}
_WAYS |= {"S": (0, -1), "SE": (1, -1)}
_COMPASS = {"none": Action(), **{name: Action(way) for name, way in _WAYS.items()}}
_OWN = [f"{SELF}_{part}" for part in VIEW_PARTS]


def write_play_table(
    path: Path, logs: Iterable[Log], scene_of: Callable[[Log], Scene], warn: Callable[[str], None]
) -> tuple[int, list[str]]:
    """Returns the number of games, and the action columns. The first log settles the columns."""
    scenes: dict[Path, Scene] = {}
    header: list[str] = []
    actions: list[str] = []

    def alike() -> Iterator[Log]:
        for log in logs:
            try:
                scene = _with_actions(scene_of(log))
            except InputError as error:
                warn(f"Skipped {error}")
                continue
            if not scene.roles:
                warn(f"Skipped {log.path}: nobody plays in '{scene.name}', so it has no play")
                continue
            state, done = _columns_of(scene)
            if not header:
                header[:], actions[:] = [*KEYS, *state, *done], done
            if header != [*KEYS, *state, *done]:
                warn(f"Skipped {log.path}: its scene has other columns; export it separately")
                continue
            scenes[log.path] = scene
            yield log

    usable = alike()
    if (first := next(usable, None)) is None:
        raise InputError("no log has play that can be exported; give logs of a scene with actors")
    games = write_games(
        path,
        [*map(as_text, header)],
        itertools.chain([first], usable),
        lambda log, game: _rows(log, game, scenes.pop(log.path), header[len(KEYS) :]),
    )
    return games, actions


def _with_actions(scene: Scene) -> Scene:
    """A role that declares none, such as one that seeks points, gets the points of the compass."""
    scene.roles = {
        name: replace(r, actions=r.actions or _COMPASS) for name, r in scene.roles.items()
    }
    return scene


def _columns_of(scene: Scene) -> tuple[list[str], list[str]]:
    every = [TableColumns(scene, role) for role in scene.roles]
    state = [*_OWN, *(name for each in every for name in each.names), *scene.table.readings]
    done = [name for each in every for name in each.actions[0]]
    return list(dict.fromkeys(state)), list(dict.fromkeys(done))


def _rows(log: Log, game: str, scene: Scene, names: list[str]) -> Cells:
    """A person goes by their name, and anything else by its actor's. A cut starts a new game."""
    parts: Counter[str] = Counter()
    columns = {role: TableColumns(scene, role) for role in scene.roles}
    labels = {role: list(scene.roles[role].actions) for role in scene.roles}
    people = {a: row[-1].name for a, row in log.seats.items() if row and row[-1].source in PEOPLE}
    for role, each in decisions(log, scene, every_row=True):
        now = each.states[each.tick]
        own = np.multiply(
            view_of(each.actor, [each.actor], now, now, each.origin), scene.table.units
        )
        cells: dict[str, Value] = dict(zip(_OWN, own.round(_DIGITS).tolist(), strict=True))
        seen = columns[role].state(np.array([each.view()]))[0].round(_DIGITS) + 0.0
        values_seen = [None if math.isnan(value) else value for value in seen.tolist()]
        cells.update(zip(columns[role].names, values_seen, strict=True))
        cells |= {**each.readings, **columns[role].actions[labels[role].index(each.action)]}
        values = (people.get(each.actor, each.actor), *map(cells.get, names))
        parts[each.actor] += each.after_a_cut
        yield (
            f"{game} after cut {parts[each.actor]}" if parts[each.actor] else game,
            round(each.tick / TICK_RATE, 6),
            *(as_text(v) if isinstance(v, str) else v for v in values),
        )
