from dataclasses import dataclass

from touchline.components.spatial import Name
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


def test_watchers_hear_of_each_row_that_comes_or_goes_and_of_no_other():
    world, heard = World(), []
    first = world.spawn(Number(1))
    rows = world.query(Number)
    world.watch(rows, lambda row: heard.append(row[0].value), lambda r: heard.append(-r[0].value))
    second = world.spawn(Number(2))
    world.flush()
    world.add(first, "something else")
    world.add(second, Number(3))
    world.delete(world.spawn(Number(4)))
    world.flush()
    world.remove(first, Number)
    world.flush()
    assert (heard, values(rows)) == ([1, 2, -2, 3, -1], [3])


def test_groups_follow_their_query():
    world = World()
    entities = [world.spawn(Number(value)) for value in (1, 2, 3)]
    groups = world.group(world.query(Number), lambda row: row[0].value % 2)
    world.delete(entities[1])
    world.spawn(Number(5))
    world.flush()
    assert {key: values(rows) for key, rows in groups.items()} == {1: [1, 3, 5]}


def test_names_are_unique_and_free_again_once_deleted():
    world, name = World(), Name("rock", frozenset())
    first, second, nameless = world.spawn(name), world.spawn(name), world.spawn()
    assert world.entities == {"rock": first, "rock_1": second, "entity_1": nameless}
    world.delete(first)
    world.delete(second)
    third = world.spawn(name)
    world.flush()
    assert world.entities == {"rock": third, "entity_1": nameless}
    assert world.find(first, Name) is None
