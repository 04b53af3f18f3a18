"""A coverage brain: a table, the sense that indexes it, and its file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import msgspec
import numpy as np

from touchline.components.intent import Seek
from touchline.components.motor import Motion, MotionTree, Motor
from touchline.components.values import Point
from touchline.content.coverage.senses import SAMPLE_RATE, SENSES, Reading, Sense, State
from touchline.engine.dynamics.point_mass import spring_lag
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.brain_file import BrainFile, Manifest
from touchline.engine.models.arrays import Floats
from touchline.engine.models.knn import Examples, KnnAnswer, KnnTable, moment_of, plays_of
from touchline.engine.schedule import TICK_RATE

KIND = "coverage"
ROLE = "defender"
DEFAULT_METHOD = "default"
TICKS_A_SAMPLE = TICK_RATE // SAMPLE_RATE

PERSON = Motor(MotionTree({"stand": Motion(1.0, ("stand",))}, travel="stand"), kind="point_mass")
"""The paper's point mass. Tables are in its terms, whatever body plays them."""
MASS = 100.0  # kg
LAG = spring_lag(PERSON)


class _StoredCover(msgspec.Struct):
    coverage: str
    neighbours: int
    features: dict[str, float]
    plays: list[str]


def sense_for(coverage: str, method: str) -> type[Sense]:
    if (coverage, method) not in SENSES:
        known = {each for _, each in SENSES}
        raise InputError(f"--method {method}: there is no such method; {suggest(method, known)}")
    return SENSES[coverage, method]


@dataclass(slots=True)
class CoverBrain:
    coverage: str  # "man" or "zone"
    method: str
    table: KnnTable
    trend: Floats  # by term and axis; the table's actions are what this leaves unexplained
    plays: list[str] = field(default_factory=list)  # that its examples' moments number
    teachers: list[str] = field(default_factory=list)

    @classmethod
    def empty(cls, coverage: str, method: str = DEFAULT_METHOD) -> Self:
        sense = sense_for(coverage, method)
        nothing = Examples.blank(len(sense.weights), 2, sense.words)
        table = KnnTable(nothing, None, sense.neighbours, sense.priority)
        return cls(coverage, method, table, np.zeros((sense.terms, 2)))

    @classmethod
    def restore(cls, file: BrainFile) -> Self:
        manifest = file.manifest
        if manifest.kind != KIND:
            raise InputError(
                f"{file.path}: this is a {manifest.role} brain for {manifest.scene}, not a table "
                "of coverage; make one with `touchline coach` or `touchline coach learn`"
            )
        try:
            model = msgspec.convert(manifest.model, _StoredCover)
            sense = SENSES[model.coverage, manifest.method]
            blocks = [Examples.restore(file.arrays, name) for name in ("recorded", "coached")]
            trend = file.arrays["trend"].astype(np.float64)
            for block in blocks:
                plays = plays_of(block.moments)
                if block.widths != (len(sense.weights), 2, sense.words):
                    raise ValueError("its examples do not fit its method")
                if np.any((plays < 0) | (plays >= len(model.plays))):
                    raise ValueError("its examples come from plays that it does not list")
            if trend.shape != (sense.terms, 2):
                raise ValueError("its trend does not fit its method")
            table = KnnTable(blocks[0], blocks[1], model.neighbours, sense.priority)
        except (LookupError, ValueError) as error:
            raise file.damaged(error) from error
        return cls(model.coverage, manifest.method, table, trend, model.plays, manifest.teachers)

    def store(self) -> BrainFile:
        """A snapshot, which later coaching does not change."""
        table, coached = self.table, self.table.coached()
        weights = SENSES[self.coverage, self.method].weights
        manifest = Manifest(
            kind=KIND,
            method=self.method,
            scene=f"{self.coverage}_drill",
            role=ROLE,
            teachers=list(self.teachers),
            features=[],
            actions=[],
            logs=[],
            scores={"decisions": len(table.recorded) + len(coached)},
            model=msgspec.to_builtins(
                _StoredCover(self.coverage, table.neighbours, weights, self.plays)
            ),
        )
        arrays = table.recorded.store("recorded") | coached.store("coached")
        return BrainFile(manifest, arrays | {"trend": self.trend})

    def plays_seen(self) -> set[str]:
        """Those from which it has an example in force."""
        moments = np.concatenate([self.table.recorded.moments, self.table.coached().moments])
        return {self.plays[number] for number in np.unique(plays_of(moments))}


class Defender:
    """One defender's use of a brain through one play. Its arguments and results are the world's.

    A slower body is shown the play enlarged, as if it were a person, and the answer is shrunk.
    """

    def __init__(
        self, brain: CoverBrain, top_speed: float = PERSON.max_speed, centre: Point = (0.0, 0.0)
    ) -> None:
        self.brain = brain
        self.scale = PERSON.max_speed / top_speed
        self.sense = SENSES[brain.coverage, brain.method](centre, LAG)
        self.sample = -1
        self.reading = Reading([], centre)
        self.answer: KnnAnswer | None = None

    def look(self, me: State, offence: Sequence[State]) -> None:
        """Call it at every sample, whoever is in control."""
        if (k := self.scale) != 1:
            me, *offence = [(x * k, y * k, vx * k, vy * k) for x, y, vx, vy in (me, *offence)]
        self.sample += 1
        self.reading = self.sense.read(me, offence)

    def decide(self) -> Seek | None:
        self.answer = self.brain.table.query(self.reading.features, self.reading.bits)
        if self.answer is None:
            return None
        x, y = self.to_world(self.answer.action).tolist()
        return self.seek((x, y))

    def seek(self, point: Point) -> Seek:
        """To the paper's spring this is just `point`. Other bodies need the velocity too."""
        vx, vy = (value / self.scale for value in self.reading.velocity)
        return Seek((point[0] - LAG * vx, point[1] - LAG * vy), (vx, vy))

    def learn(self, point: Point, play: str) -> None:
        """Add the example that now, in this play, the body should be pulled to `point`."""
        plays, reading = self.brain.plays, self.reading
        if play not in plays:
            plays.append(play)
        moment = moment_of(plays.index(play), self.sample)
        self.brain.table.add(reading.features, self.to_action(point), moment, reading.bits)

    def to_world(self, actions: Floats) -> Floats:
        offsets = (actions + self._trend()) * (1.0, self.reading.side)
        points: Floats = (offsets + self.reading.origin) / self.scale
        return points

    def to_action(self, point: Point) -> list[float]:
        offset = (np.multiply(point, self.scale) - self.reading.origin) * (1.0, self.reading.side)
        action: list[float] = (offset - self._trend()).tolist()
        return action

    def _trend(self) -> Floats:
        trend: Floats = np.dot(self.reading.terms, self.brain.trend)
        return trend
