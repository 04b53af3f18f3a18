"""Keeps the recent past, and chooses the few entities that matter to each actor."""

from collections.abc import Sequence

from touchline.components.intent import Actor
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.column_store import objects
from touchline.engine.match import Match
from touchline.engine.match_batch import MatchBatch
from touchline.engine.schedule import ROW, Detail, System
from touchline.engine.subject_table import subject_table


def remember(batch: MatchBatch) -> System:
    return batch.history.remember


def attend(batch: MatchBatch) -> System:
    world, table, observed = batch.world, subject_table(batch), set(batch.scene.observe)
    actors = world.select(Percept, MotorStatus, Spatial, Tracked)
    status, actor = world.columns(MotorStatus), world.columns(Actor)

    def track_if_observed(row: tuple[Name, Spatial]) -> None:
        name, match = row[0], batch.match_of(row[1])
        if {name.text, *name.kinds} & observed and not match.find(name.text, Tracked):
            world.add(match.entities[name.text], Tracked())

    def choose_afresh(matches: Sequence[Match]) -> None:
        if len(rows := actors.where(batch.mask_of(matches)[actors.matches])):
            table.attend_again(rows)

    world.watch(world.query(Name, Spatial), track_if_observed)
    batch.on_restart(choose_afresh)

    def choose_subjects() -> None:
        outdated = table.outdated(actors.index)
        if outdated is None and not table.contested:
            return
        due = status.ready[actors.rows] | bool(batch.scene.fields)
        if (on_a_row := batch.ticks(actors) % ROW == 0) is not False:
            # Those who interrupt their motions decide now.
            due |= on_a_row & actor.interrupts[actors.rows]
        if len(rows := actors.where(due if outdated is None else due | outdated)):
            table.attend(rows, renamed=outdated is not None)

    return choose_subjects


def observe_fields(batch: MatchBatch) -> System | None:
    """After a game's own systems of this stage, which may set those fields."""
    if not batch.scene.fields:
        return None
    if any(batch.app.components[each.component] is Spatial for each in batch.scene.fields):
        batch.require(Detail.HEADINGS)
    table, percept = subject_table(batch), batch.world.columns(Percept)
    actors = batch.world.select(Percept, MotorStatus, Spatial, Tracked)

    def read_all() -> None:
        values = table.fields(actors.index, table.subjects.take(actors.index, axis=0))
        percept.fields[actors.rows] = objects([*map(tuple, values.tolist())])

    return read_all
