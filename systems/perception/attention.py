"""Keeps the recent past, and chooses the few entities that matter to each actor."""

from itertools import compress

from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.match import Match
from touchline.engine.perception import Attention, snapshot
from touchline.engine.schedule import ROW, System


def remember(match: Match) -> System:
    world = match.world
    tracked = world.pick(world.query(Name, Spatial, Tracked), lambda row: (row[0].text, row[1]))
    keep = match.history.appendleft
    return lambda: keep(snapshot(tracked))


def attend(match: Match) -> System:
    world = match.world
    tracked = world.query(Name, Tracked)
    actors = world.query(Name, Percept, MotorStatus)
    statuses = world.pick(actors, lambda row: row[2])
    attention = Attention((), {}, {})
    revision = -1

    def choose_subjects() -> None:
        nonlocal attention, revision
        changed = revision != world.revision
        if changed:
            revision = world.revision
            attention = Attention(
                match.scene.observe,
                {name.text: name.kinds for name, _ in tracked},
                {name.text: percept for name, percept, _ in actors},
            )
        elif not attention.contested:
            return
        now = match.history[0]
        on_a_row = not match.tick % ROW  # when those who interrupt their motions decide
        due = [changed or each.ready or (on_a_row and each.cause.interrupts) for each in statuses]
        for name, percept, _ in compress(actors, due):
            percept.subjects = attention.subjects(name.text, now)

    return choose_subjects
