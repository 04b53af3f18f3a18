from dataclasses import dataclass

from touchline.engine.world import World


@dataclass
class Number:
    value: int


def values(rows):
    return [number.value for (number,) in rows]


def test_two_worlds_do_not_see_each_other():
    first, second = World(), World()
    entity = first.spawn(Number(1))
    second.spawn(Number(2))
    assert first.get(entity, Number).value == 1
    assert values(second.query(Number)) == [2]
    second.close()
    assert values(first.query(Number)) == [1]


def test_queries_are_oldest_first_whatever_the_history():
    world = World()
    rows = world.query(Number)
    entities = [world.spawn("something else") for _ in range(200)]
    for index in (190, 3, 66):
        world.add(entities[index], Number(index))
    world.flush()
    assert values(rows) == [3, 66, 190]


def test_changes_reach_a_query_at_the_flush():
    world = World()
    doomed = world.spawn(Number(1))
    rows = world.query(Number)
    world.delete(doomed)
    world.spawn(Number(2))
    assert values(rows) == [1]
    world.flush()
    assert values(rows) == [2]


def test_picked_parts_follow_their_query():
    world = World()
    first = world.spawn(Number(1))
    parts = world.pick(world.query(Number), lambda row: row[0].value)
    world.spawn(Number(2))
    world.delete(first)
    assert parts == [1]
    world.flush()
    assert parts == [2]


def test_deleting_twice_is_harmless():
    world = World()
    entity = world.spawn(Number(1))
    for _ in range(2):
        world.delete(entity)
        world.delete(entity)
        world.flush()
    assert world.find(entity, Number) is None
