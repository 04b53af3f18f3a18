"""A clone: its network, and what it knows of the play that it learned from."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from msgspec import Meta
from threadpoolctl import threadpool_limits

from touchline.engine.clone.descent import Progress
from touchline.engine.clone.key_table import KeyTable
from touchline.engine.clone.player import Player
from touchline.engine.clone.samples import TableArrays
from touchline.engine.clone.training import Training
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import BrainFile, Manifest, write_brain
from touchline.engine.formats.play_cells import MAX_WORDS
from touchline.engine.formats.play_table import MAX_COLUMNS, PlayTable, Segment
from touchline.engine.models.network import Network
from touchline.engine.models.schema import Schema

KIND = "network"
MIN_ROWS = 20
_MARKED = 300  # rows at the start of a segment, by which it is known again
_TELLING = 100  # rows; a checksum of fewer must match a whole segment
_LOG = ".jsonl"  # spelled again, since the log's module knows of matches


class _StoredClone(msgspec.Struct):
    schema: Schema
    learned: list[tuple[Annotated[int, Meta(ge=1)], int]] = []


@dataclass(frozen=True, slots=True, eq=False)
class Clone:
    """Made by `learn` or `load`."""

    network: Network
    key_table: KeyTable
    teachers: list[str]
    games: list[str]
    scores: dict[str, float]  # on rows that were held out
    learned: list[tuple[int, int]]
    """For each segment that it or its prior learned from: a number of rows, and their checksum."""

    def player(self, seed: int | None = 0) -> Player:
        """One character's use of the clone. With `None` for a seed, each plays differently."""
        return Player(self.network, seed)

    def save(self, path: str | PathLike[str]) -> None:
        write_brain(Path(path), self.file())

    @classmethod
    def learn(
        cls,
        table: PlayTable,
        prior: "Clone | None",
        seed: int,
        progress: Progress,
        *,
        likeness_first: bool = False,
        scored: bool = True,
    ) -> Self:
        """With `likeness_first`, it adapts to the full even on little play, and predicts worse.

        Unless `scored`, the same network may come sooner, without its scores on held-out rows.
        """
        taught = np.flatnonzero(table.weights)
        if len(taught) < MIN_ROWS:
            raise InputError(
                f"{table.source}: {len(taught)} rows are too few to learn from; "
                f"{MIN_ROWS} is the least, and two minutes of play make a clone"
            )
        start, keys = (prior.network, prior.key_table) if prior else (None, None)
        with threadpool_limits(1):  # more threads gain nothing on these sizes, and make sums vary
            training = Training(table, start, seed, progress, likeness_first)
            network, scores = training.run(keys, scored)
        play = training.play
        checksums = [_checksum(play, segment, _MARKED) for segment in table.segments]
        return cls(
            network,
            KeyTable.of(network.schema, play.last[taught], play.done[taught]),
            table.players,
            table.games,
            {"decisions": len(taught), **scores},
            list(dict.fromkeys([*(prior.learned if prior else ()), *checksums])),
        )

    def unseen(self, table: PlayTable) -> list[Segment]:
        """The segments of games that it did not learn from, whatever they are now called."""
        play, learned = TableArrays.of(self.network.schema, table), set(self.learned)
        # Games may begin alike, so only many rows stand for a game that goes on beyond them.
        lengths = {rows for rows, _ in learned if rows >= _TELLING} | {_MARKED}
        logs = {game.removesuffix(_LOG) for game in self.games if game.endswith(_LOG)}
        seen = {
            (segment.game, segment.player)
            for segment in table.segments
            if segment.game.partition(":")[2] in logs  # as `export` names those that `train` read
            or any(_checksum(play, segment, rows) in learned for rows in lengths)
        }
        return [segment for segment in table.segments if (segment.game, segment.player) not in seen]

    def file(self) -> BrainFile:
        model = _StoredClone(self.network.schema, self.learned)
        keys = {f"keys{number}": each for number, each in enumerate(self.key_table.counts)}
        manifest = Manifest(
            kind=KIND,
            method=KIND,
            scene="",
            role="",
            teachers=self.teachers,
            features=[],
            actions=[action.name for action in self.network.schema.actions],
            logs=self.games,
            scores=self.scores,
            model=msgspec.json.decode(msgspec.json.encode(model)),
        )
        return BrainFile(manifest, self.network.arrays | keys)

    @classmethod
    def of(cls, file: BrainFile) -> Self:
        manifest = file.manifest
        if manifest.kind != KIND:
            raise InputError(
                f"{file.path}: this is a '{manifest.kind}' brain, which plays only in Touchline's "
                "own scenes; judge it with `touchline compare`, or make one with `clone learn`"
            )
        try:
            model = msgspec.convert(manifest.model, _StoredClone)
            _check(model.schema)
            network = Network(model.schema, file.arrays)
            choices = sum(action.amount is None for action in model.schema.actions)
            keys = KeyTable(model.schema, [file.arrays[f"keys{n}"] for n in range(choices)])
        except (LookupError, TypeError, ValueError) as error:
            raise file.damaged(error) from error
        return cls(network, keys, manifest.teachers, manifest.logs, manifest.scores, model.learned)


def _checksum(play: TableArrays, segment: Segment, most: int) -> tuple[int, int]:
    """A sum for each row, so that the order of the columns does not matter. It holds no play."""
    rows = slice(segment.start, min(segment.stop, segment.start + most))
    sums = np.nansum(play.state[rows], axis=1) + np.nansum(play.done[rows], axis=1)
    return len(sums), zlib.crc32(np.rint(100 * sums + 0.123).astype("<i8").tobytes())


def _check(schema: Schema) -> None:
    """What building the network would not notice, or would take too long to."""
    parts: Sequence[Any] = (*schema.columns, *schema.actions, *schema.things)
    lists = [*(each.words for each in schema.columns), *(each.values for each in schema.actions)]
    if len(parts) > 2 * MAX_COLUMNS or max(map(len, lists), default=0) > 2 * MAX_WORDS:
        raise ValueError("it has too many columns or words")
    scales = schema.rate, schema.reach, schema.pace, schema.stride
    if not schema.actions or min(scales) < 1e-12:
        raise ValueError("it has no actions, or a scale of 0")
    for thing in schema.things:
        if not (any(thing.place) and len(thing.place) == len(thing.velocity) == schema.axes <= 3):
            raise ValueError(f"the axes of '{thing.name}' do not fit")
    for number, action in enumerate(schema.actions):
        amount, pushes = action.amount, {len(each) for each in action.pushes}
        if (
            action.partner not in (None, *range(number))
            or not (amount.high > amount.low if amount else action.values)
            or (amount and amount.scale and amount.scale[0] >= amount.scale[1])
            or (pushes and (pushes != {schema.axes} or len(action.pushes) != len(action.values)))
        ):
            raise ValueError(f"the action '{action.name}' is not whole")
