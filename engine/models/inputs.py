"""From a row of state and the action before it to a network's inputs, for a batch of players.

Every schema runs the same few steps, and differs only in the tables that `Encoder` builds for them:

1. *Readings* are the row, the rows before it, and the earlier actions.
2. *Vectors* are sums of readings: velocities, and offsets between things now and a moment ahead.
3. Each vector gives its direction and the logarithm of its length.
4. Dot and cross products of some vectors give closing speeds, miss distances and bearings.
5. The inputs are picked from all of these, each with a flag for whether its things are there.

Stored brains rely on the names and meanings of the inputs, so they may be added to but not changed.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats, look_up
from touchline.engine.models.cell_readings import CellReadings, Input, Sum, matrix_of
from touchline.engine.models.schema import SELF, Schema, Thing

ROWS_KEPT = 4  # of state
_CHANGE_LAGS = (2, 4)  # rows; people answer a change late, so they need to know its age
_HOLDS = (1, 2, 3)  # rows; any longer hold is told by its logarithm alone
_LONGEST_HOLD = 16  # rows; a clone that could count further would stand idle for too long
ROWS_REMEMBERED = _LONGEST_HOLD + 1  # no row further back has any effect
_AHEAD = 0.3  # s
_CLOSE, _SLOW = 0.05, 0.15  # of the usual distance and speed; below these a direction fades
_FEW = 4  # things, up to which they are also measured from each other
_NEAREST = 3  # of a family; with more than this, only so many are measured


class Encoded(NamedTuple):
    inputs: Floats
    known: Floats  # 0 for an input whose things are absent, or else 1
    memory: Floats


class _ThingCells(NamedTuple):
    name: str
    present: int  # a reading
    place: list[Sum]
    velocity: list[Sum]


class Encoder:
    """`memory` starts as zeros, and `last` as NaN."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._count = len(schema.columns)
        self._at = {column.name: index for index, column in enumerate(schema.columns)}
        self._picked: list[tuple[Input, str, int, tuple[int, ...]]] = []
        self._vectors: list[tuple[list[Sum], float]] = []
        self._products: list[list[tuple[tuple[str, int], tuple[str, int], float]]] = []
        self._lay_out_readings()
        self._measure_things()
        self._compile()

    def encode(self, state: Floats, last: Floats, memory: Floats) -> Encoded:
        rows = len(state)
        readings, memory = self._read(state, last, memory)
        for members, places, own, count in self._families:
            offsets = readings.take(places, axis=1) - readings.take(own, axis=1)[:, None]
            gaps = np.where(readings[:, members[:, 0]], (offsets * offsets).sum(axis=2), np.inf)
            nearest = look_up(gaps.argsort(axis=1, kind="stable")[:, :count], members)
            readings = np.concatenate(
                [readings, readings[np.arange(rows)[:, None], nearest.reshape(rows, -1)]], axis=1
            )
        vectors = readings.dot(self._sums)
        lengths = np.sqrt((vectors * vectors).dot(self._by_vector) + self._softening)
        parts = [readings, vectors, vectors / lengths.take(self._owners, axis=1), np.log(lengths)]
        both = np.concatenate(parts, axis=1)
        terms = both.take(self._lefts, axis=1) * both.take(self._rights, axis=1)
        inputs = np.concatenate([both, terms.dot(self._signs)], axis=1).take(self._picks, axis=1)
        known = readings.take(self._needs[0], axis=1) * readings.take(self._needs[1], axis=1)
        return Encoded(inputs, known, memory)

    def _read(self, state: Floats, last: Floats, memory: Floats) -> tuple[Floats, Floats]:
        kept, codes = self._count * ROWS_KEPT, self._codes
        rows, there, earlier, before, held = (memory[:, part] for part in self._memory)
        given = np.concatenate([state, last], axis=1)
        present = given == given
        values = np.where(present, given, 0.0)
        # A row from before a thing came is taken to be as it is now, so that it makes no jump.
        rows_seen = np.where(there, rows, values.take(self._repeated, axis=1))
        cells = self._cells.read(given, values, present)
        done = values[:, self._count :]
        held = np.minimum(held * (done == before) + 1, _LONGEST_HOLD) * present[:, self._count :]
        holds = held.take(self._held, axis=1) == self._hold_lengths
        one = np.ones((len(state), 1))
        readings = [one, values, present, rows_seen, cells, earlier, np.log1p(held), holds]
        onward = [
            values[:, : self._count],
            rows[:, : kept - self._count],
            present[:, : self._count],
            there[:, : kept - self._count],
            cells[:, :codes],
            done,
            held,
        ]
        return np.concatenate(readings, axis=1), np.concatenate(onward, axis=1)

    def _lay_out_readings(self) -> None:
        """In the order of `_read`. Reading 0 is always 1."""
        schema, count = self._schema, self._count
        given, actions = count + len(schema.actions), len(schema.actions)
        self._present, self._past = 1 + given, 1 + 2 * given
        first_cell = self._past + count * ROWS_KEPT
        cells = self._cells = CellReadings(given)
        self._headings: list[tuple[str, list[Sum]]] = []
        for index, action in enumerate(schema.actions, count):
            if heading := cells.add_action(index, action):
                self._headings.append((action.name, [{first_cell + at: 1.0} for at in heading]))
        codes = self._codes = len(cells.inputs)
        for index, column in enumerate(schema.columns):
            for number, word in enumerate(column.words):
                cells.add_equal(Input(f"{column.name}={word}", (column.name,)), index, number)
            for rest in column.rests:
                cells.add_equal(Input(f"{column.name}={rest}", (column.name,)), index, rest)
            if column.period:
                heading = cells.add_angle(column.name, index, column.period)
                self._headings.append((column.name, [{first_cell + at: 1.0} for at in heading]))
        cells.compile()
        self._repeated = np.tile(np.arange(count), ROWS_KEPT)
        self._held = np.repeat(np.arange(actions), len(_HOLDS))
        self._hold_lengths = np.tile(_HOLDS, actions)
        sizes = [count * ROWS_KEPT] * 2 + [codes, actions, actions]
        self._memory = [slice(*ends) for ends in itertools.pairwise(np.cumsum([0, *sizes]))]
        self.memory_size = sum(sizes)

        # Two actions back is enough. With more, a clone heeds its own past and neglects the game.
        named = [*cells.inputs]
        named += [Input(f"{each.name} earlier", each.about) for each in cells.inputs[:codes]]
        names = [action.name for action in schema.actions]
        named += [Input(f"{name} held", (name,)) for name in names]
        named += [Input(f"{name} held {rows}", (name,)) for name in names for rows in _HOLDS]
        for index, each in enumerate(named, first_cell):
            self._picked.append((each, "reading", index, ()))
        self._width = first_cell + len(named)

    def _measure_things(self) -> None:
        schema = self._schema
        owners = {
            name: thing.name for thing in schema.things for name in (*thing.place, *thing.velocity)
        }
        firsts = {next(filter(None, thing.place)) for thing in schema.things}
        for index, column in enumerate(schema.columns):
            about, present = (owners.get(column.name, column.name),), self._present + index
            if column.optional and (column.name in firsts or column.name not in owners):
                self._picked.append(
                    (Input(f"{column.name} present", about), "reading", present, ())
                )
            if not column.words and not column.period:
                self._picked.append((Input(column.name, about), "reading", 1 + index, (present,)))
                if column.name not in owners:
                    self._add_change(column.name, about, index, 1)
        bodies = list(self._bodies())
        for body in bodies:
            self._add_vector(f"{body.name} velocity", [body], body.velocity, _SLOW * schema.pace)
            thing = schema.thing(body.name)
            for name in filter(None, thing.velocity if thing and thing.name != SELF else ()):
                for lag in _CHANGE_LAGS:
                    self._add_change(name, (body.name,), self._at[name], lag)
        for one, other in itertools.combinations(bodies, 2):
            if one.name == SELF or len(bodies) <= _FEW:
                self._measure_pair(one, other)

    def _bodies(self) -> Iterator[_ThingCells]:
        """The player first. The nearest of a family are picked out as further readings."""
        own, things = self._schema.thing(SELF), self._schema.things
        self._families: list[tuple[NDArray[np.intp], NDArray[np.intp], list[int], int]] = []
        families: dict[str, list[Thing]] = {}
        for thing in sorted(things, key=lambda each: each is not own):
            if thing.family and own:
                families.setdefault(thing.family, []).append(thing)
            if not own or not thing.family or _size(things, thing.family) <= _NEAREST:
                yield self._body(thing)
        for family, members in families.items():
            assert own is not None
            bodies = [self._body(member) for member in members]
            used = [[b.present, *(at for s in (*b.place, *b.velocity) for at in s)] for b in bodies]
            axes = [axis for axis, name in enumerate(own.place) if name and members[0].place[axis]]
            places = [[1 + self._at[str(t.place[a])] for a in axes] for t in (own, *members)]
            count = 1 if len(members) <= _NEAREST else _NEAREST
            self._families.append((np.array(used), np.array(places[1:], int), places[0], count))
            for rank in range(1, count + 1):
                moved = {at: self._width + slot for slot, at in enumerate(used[0])}
                place, velocity = (
                    [{moved[at]: factor for at, factor in each.items()} for each in sums]
                    for sums in (bodies[0].place, bodies[0].velocity)
                )
                name = f"nearest {family} {rank}"
                self._picked.append((Input(f"{name} present", (name,)), "reading", self._width, ()))
                yield _ThingCells(name, self._width, place, velocity)
                self._width += len(used[0])

    def _body(self, thing: Thing) -> _ThingCells:
        """Where the table gives no velocity, it is the change since the row before."""
        at, per_row = self._at, 1 / self._schema.stride
        velocity: list[Sum] = []
        for place, speed in zip(thing.place, thing.velocity, strict=True):
            moved = {1 + at[place]: per_row, self._past + at[place]: -per_row} if place else {}
            velocity.append({1 + at[speed]: 1.0} if speed else moved)
        present = self._present + at[next(filter(None, thing.place))]
        places = [{1 + at[name]: 1.0} if name else {} for name in thing.place]
        return _ThingCells(thing.name, present, places, velocity)

    def _measure_pair(self, one: _ThingCells, other: _ThingCells) -> None:
        schema, pair, name = self._schema, [one, other], f"{other.name} from {one.name}"
        offset, drift = _plus(other.place, one.place, -1), _plus(other.velocity, one.velocity, -1)
        lead, close = _AHEAD * schema.rate * schema.stride, _CLOSE * schema.reach
        now = self._add_vector(name, pair, offset, close, parts=True)
        ahead = self._add_vector(f"{name} ahead", pair, _plus(offset, drift, lead), close)
        moving = self._add_vector(f"{name} drift", pair, drift, _SLOW * schema.pace)
        self._add_products(f"{name} closing", pair, ("unit", now), ("vector", moving))
        self._add_products(f"{name} passing", pair, ("vector", now), ("unit", moving))
        for heading, sums in self._headings if one.name == SELF else ():
            self._vectors.append((sums + [{}] * (schema.axes - len(sums)), 1.0))
            along = ("vector", len(self._vectors) - 1)
            self._add_products(f"{name} along {heading}", pair, ("unit", ahead), along)

    def _add_change(self, name: str, about: tuple[str, ...], index: int, lag: int) -> None:
        change = {1 + index: 1.0, self._past + (lag - 1) * self._count + index: -1.0}
        first = len(self._vectors) * self._schema.axes
        self._vectors.append(([change] + [{}] * (self._schema.axes - 1), 1.0))
        needs = (self._present + index,)
        self._picked.append((Input(f"{name} change in {lag}", about), "vector", first, needs))

    def _add_vector(
        self,
        name: str,
        bodies: list[_ThingCells],
        sums: list[Sum],
        least: float,
        *,
        parts: bool = False,
    ) -> int:
        number, (about, needs) = len(self._vectors), _of(bodies)
        self._vectors.append((sums, least))
        self._picked.append((Input(f"{name} length", about), "length", number, needs))
        for kind in ("unit", "vector") if parts else ("unit",):
            for axis in range(len(sums)):
                at = number * len(sums) + axis
                self._picked.append((Input(f"{name} {kind} {axis}", about), kind, at, needs))
        return number

    def _add_products(
        self, name: str, bodies: list[_ThingCells], left: tuple[str, int], right: tuple[str, int]
    ) -> None:
        axes, (about, needs) = range(self._schema.axes), _of(bodies)
        a, b = ([(kind, at * len(axes) + axis) for axis in axes] for kind, at in (left, right))
        products = {"dot": [(a[axis], b[axis], 1.0) for axis in axes]}
        for i, j in itertools.combinations(axes, 2):
            products[f"cross {i}{j}"] = [(a[i], b[j], 1.0), (a[j], b[i], -1.0)]
        for label, terms in products.items():
            each = Input(f"{name} {label}", about)
            self._picked.append((each, "product", len(self._products), needs))
            self._products.append(terms)

    def _compile(self) -> None:
        axes, count = self._schema.axes, len(self._vectors)
        sums = [each for vector, _ in self._vectors for each in vector]
        self._sums = matrix_of(self._width, sums)
        self._owners = np.repeat(np.arange(count), axes)
        self._by_vector = np.eye(count)[self._owners]
        self._softening = np.array([least for _, least in self._vectors]) ** 2
        sizes = [self._width, len(sums), len(sums), count]
        kinds = ("reading", "vector", "unit", "length", "product")
        starts = dict(zip(kinds, itertools.accumulate(sizes, initial=0), strict=True))
        terms = [term for product in self._products for term in product]
        self._lefts = np.array([starts[kind] + at for (kind, at), _, _ in terms], int)
        self._rights = np.array([starts[kind] + at for _, (kind, at), _ in terms], int)
        numbers = itertools.count()
        signs = [{next(numbers): sign for _, _, sign in product} for product in self._products]
        self._signs = matrix_of(len(terms), signs)
        self.inputs = [each for each, *_ in self._picked]
        actions = {action.name for action in self._schema.actions}
        self.own_actions = np.array([each.about[0] in actions for each in self.inputs])
        """Which of the inputs tell of what the player did before."""
        self._picks = np.array([starts[kind] + at for _, kind, at, _ in self._picked])
        self._needs = np.array([(*needs, 0, 0)[:2] for *_, needs in self._picked]).T.copy()


def _size(things: Iterable[Thing], family: str) -> int:
    return sum(thing.family == family for thing in things)


def _of(bodies: Sequence[_ThingCells]) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """What an input is about, and the readings that say whether it is known."""
    others = tuple(body.name for body in bodies if body.name != SELF)
    return others or (SELF,), tuple(body.present for body in bodies)


def _plus(first: list[Sum], second: list[Sum], factor: float) -> list[Sum]:
    return [
        {at: one.get(at, 0.0) + factor * other.get(at, 0.0) for at in one | other}
        for one, other in zip(first, second, strict=True)
    ]
