"""Directing a match from a test."""

import functools
import math

from touchline.components.spatial import Spatial
from touchline.engine.match import UNSEEN
from touchline.engine.runs.run import RunOptions
from touchline.systems.app.session import takes
from touchline.systems.directing.directed_match import directed_of


@functools.cache
def _run(scene, settings):
    return takes.under_direction(
        RunOptions(scene, settings=dict(settings)).prepare(), [], ends=False
    )


class Take:
    def __init__(self, scene="clubhouse", *, stages=UNSEEN, log=None, **settings):
        run = _run(str(scene), tuple(settings.items()))
        self.match = run.match(run.lineup(), 0, log, stages)
        self.directed = directed_of(self.match)
        self.events = []

    def at(self, name):
        return self.match.get(name, Spatial)

    def put(self, name, x, y, heading=0.0):
        at = self.at(name)
        at.x, at.y, at.heading = x, y, heading
        return self

    def gap(self, one, other):
        return self.directed.distance(one, other)

    def holds(self, *fact):
        return self.directed.director.world.holds(fact)

    def say(self, text):
        return self.directed.command(text)

    def do(self, *commands, each_tick=lambda: None):
        """Give each command when the last has finished. Returns the last one's tasks."""
        for text in commands:
            tasks = self.say(text)
            self.run(each_tick=each_tick)
            assert [task.failure for task in tasks] == [None] * len(tasks)
        return tasks

    def run(self, until=None, each_tick=lambda: None):
        deadline = self.match.seconds + 120
        while not (until() if until else not self.directed.director.busy):
            assert self.match.seconds < deadline
            self.match.step()
            self.events += self.match.events
            each_tick()

    def happened(self, *names):
        return [
            (e.name, e.actor, e.other.rpartition(".")[2]) for e in self.events if e.name in names
        ]

    def offset(self, name, origin):
        """Where one is in another's axes: ahead, and to the left."""
        at, base = self.at(name), self.at(origin)
        x, y, cos, sin = (
            at.x - base.x,
            at.y - base.y,
            math.cos(base.heading),
            math.sin(base.heading),
        )
        return x * cos + y * sin, y * cos - x * sin


def steps_of(task):
    return [node.label for depth, node in task.node.lines() if depth]
