"""Keeps the recent past, and chooses the few entities that matter to each actor."""

from itertools import compress
from typing import Any

from touchline.components.intent import Actor
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.match import Match
from touchline.engine.perception import Attention, read_fields, snapshot
from touchline.engine.schedule import ROW, System


def remember(match: Match) -> System:
    world = match.world
    tracked = world.pick(world.query(Name, Spatial, Tracked), lambda row: (row[0].text, row[1]))
    keep = match.history.appendleft
    return lambda: keep(snapshot(tracked))


def attend(match: Match) -> System:
    world, clock, scene = match.world, match.clock, match.scene
    attention = world.resource(Attention, lambda: Attention(scene))
    observed = set(scene.observe)
    actors = world.query(Name, Percept, MotorStatus)
    statuses = world.pick(actors, lambda row: row[2])
    changed = attention.changed

    def arrive(row: tuple[Any, ...]) -> None:
        name = row[0]
        actor, percept = match.find(name.text, Actor), match.find(name.text, Percept)
        attention.add(name.text, name.kinds, percept, actor.role if actor else "")

    def track_if_observed(row: tuple[Name, Spatial]) -> None:
        name = row[0]
        if {name.text, *name.kinds} & observed and not match.find(name.text, Tracked):
            world.add(match.entities[name.text], Tracked())

    world.watch(world.query(Name, Tracked), arrive, lambda row: attention.remove(row[0].text))
    world.watch(world.query(Name, Percept, Actor, Tracked), arrive, at_once=False)
    world.watch(world.query(Name, Spatial), track_if_observed)

    def choose_subjects() -> None:
        if not (changed or attention.contested):
            return
        every = (changed and attention.review()) or scene.fields
        now = match.history[0]
        on_a_row = not clock.tick % ROW  # when those who interrupt their motions decide
        due = [every or each.ready or (on_a_row and each.cause.interrupts) for each in statuses]
        for index, (_, percept, _) in enumerate(actors if changed else ()):
            if not percept.subjects or not changed.isdisjoint(percept.subjects):
                due[index] = True
        changed.clear()
        for name, percept, _ in compress(actors, due):
            if name.text in now:
                percept.subjects = attention.subjects(name.text, now)

    return choose_subjects


def observe_fields(match: Match) -> System | None:
    """After a game's own systems of this stage, which may set those fields."""
    if not match.scene.fields:
        return None
    actors, scene, kinds = match.world.query(Name, Percept), match.scene, match.app.components

    def read_all() -> None:
        for name, percept in actors:
            if len(percept.subjects) == len(scene.observe):  # it has none if it is not tracked
                percept.fields = read_fields(scene, name.text, percept.subjects, kinds, match.find)

    return read_all
