"""Keeps the recent past, and chooses the few entities that matter to each actor."""

from itertools import compress

from touchline.components.intent import Actor
from touchline.components.motor import MotorStatus
from touchline.components.percept import ABSENT, Percept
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
    attention = world.resource(Attention, lambda: Attention(scene.observe))
    actors = world.query(Name, Percept, MotorStatus)
    statuses = world.pick(actors, lambda row: row[2])
    changed = {ABSENT}  # the entities that have come or gone since the last tick
    contested = False

    def arrive(row: tuple[Name, Tracked]) -> None:
        name = row[0]
        actor, percept = match.find(name.text, Actor), match.find(name.text, Percept)
        attention.remove(name.text)
        attention.add(name.text, name.kinds, percept, actor.role if actor else "")
        changed.update((name.text, ABSENT))

    def leave(row: tuple[Name, Tracked]) -> None:
        attention.remove(row[0].text)
        changed.update((row[0].text, ABSENT))

    def track_if_observed(row: tuple[Name, Spatial]) -> None:
        name = row[0]
        if not name.kinds.isdisjoint(scene.observe) and not match.find(name.text, Tracked):
            world.add(match.entities[name.text], Tracked())

    def become_an_actor(row: tuple[Name, Percept, Tracked]) -> None:
        if attention.percepts.get(row[0].text) is not row[1]:
            arrive((row[0], row[2]))

    world.watch(world.query(Name, Tracked), arrive, leave)
    world.watch(world.query(Name, Percept, Tracked), become_an_actor)
    world.watch(world.query(Name, Spatial), track_if_observed)

    def choose_subjects() -> None:
        nonlocal contested
        was_contested = contested
        if changed:
            contested = attention.contested
        elif not contested:
            return
        now = match.history[0]
        on_a_row = not clock.tick % ROW  # when those who interrupt their motions decide
        every = bool(scene.fields) or contested != was_contested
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
            percept.fields = read_fields(scene, name.text, percept.subjects, kinds, match.find)

    return read_all
