"""Showing a log again. It reads the stored state, so it outlives changes to the physics."""

import bisect
from array import array
from collections import defaultdict
from operator import itemgetter

from touchline.components.intent import Act, Actor
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import Name, Spatial, Tracked
from touchline.engine.errors import InputError
from touchline.engine.formats.control_log import Log, Row
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.scenes.blueprints import compile_scene
from touchline.engine.scenes.scene import Blueprint, Scene
from touchline.engine.scenes.spawns import changes_in
from touchline.engine.scenes.tables import Location, placed
from touchline.engine.schedule import Stage, to_ticks

_RUN_THROUGH = 30  # ticks


def recorded_scene(app: App, log: Log, *, playable: bool = False) -> Scene:
    """The scene in a log's header. Nothing that it names is imported."""
    table = placed(log.header.scene, Location(f"{log.path}, line 1", "scene"))
    scene = compile_scene(app, table, playable=False)
    if not playable:
        return scene
    wanted = {name for entity in scene.entities.values() for name in entity.components}
    wanted |= {each.component for each in scene.fields}
    if missing := sorted(wanted - set(app.components)):
        raise InputError(
            f"{log.path}, line 1: its game has the components {', '.join(missing)}, which are "
            "not loaded; give the game's folder with --game"
        )
    return compile_scene(app, table)


class Playback:
    """A match in which only poses are computed; the rest is set from the log's rows."""

    def __init__(self, app: App, log: Log) -> None:
        self.log = log
        self.match = Match(app, recorded_scene(app, log), {}, log.header.seed, stages={Stage.POSE})
        self._starts: dict[str, array[int]] = defaultdict(lambda: array("I"))  # ticks, by actor
        self._under_way: dict[str, tuple[int, str, Act | None]] = {}  # with the tick of its start
        for row in log.rows:
            for actor in row.started:
                self._starts[actor].append(row.tick)
        self._changes: list[tuple[int, str, Blueprint | None, Blueprint | None]] = []
        """Each spawn or deletion: its tick, a name, and the entity before and after."""
        present: dict[str, Blueprint | None] = {}
        for tick, name, after in changes_in(log, self.match.scene, app.components):
            self._changes.append((tick, name, present.get(name), after))
            present[name] = after
        self._applied = len(self.match.scene.blueprints)
        self.tick = 0
        self._show(0)

    @property
    def row(self) -> Row:
        return self.log.rows[self.tick]

    def run_to(self, tick: int) -> None:
        """Show a tick. Poses follow on from each other, so a short way ahead is gone through."""
        tick = max(0, min(tick, len(self.log.rows) - 1))
        if tick != self.tick:
            for each in range(
                self.tick + 1 if 0 < tick - self.tick < _RUN_THROUGH else tick, tick + 1
            ):
                self._show(each)

    def _show(self, tick: int) -> None:
        match = self.match
        self.tick = match.tick = tick
        row = self.row
        self._change_entities()
        self._find_motions()
        for name, at, _ in match.world.query(Name, Spatial, Tracked):
            if placement := row.state.get(name.text):
                at.x, at.y, at.z, at.heading, at.vx, at.vy = placement
        for name, actor, motor, status in match.world.query(Name, Actor, Motor, MotorStatus):
            if stored := row.intents.get(name.text):
                actor.intent, actor.source = stored.restore(), stored.source
            if name.text in self._under_way:
                start, status.motion, status.act = self._under_way[name.text]
                status.elapsed = self.tick - start + 1
                if motion := motor.tree.motions.get(status.motion):
                    status.duration = max(1, to_ticks(motion.duration))
        match.history = [self.log.rows[max(0, self.tick - 1)].state]
        match.events[:] = row.events
        match.notes = dict(row.notes)
        match.outcome = self.log.outcome if tick == len(self.log.rows) - 1 else None
        for pose in match.batch.systems:
            pose()

    def _find_motions(self) -> None:
        """Far rows of a long log are slow to fetch, so each is fetched once, and in order."""
        wanted = []
        for actor in self.row.intents:
            starts = self._starts[actor]
            if not (earlier := bisect.bisect_right(starts, self.tick)):
                self._under_way.pop(actor, None)
            elif actor not in self._under_way or self._under_way[actor][0] != starts[earlier - 1]:
                wanted.append((starts[earlier - 1], actor))
        for tick, actor in sorted(wanted):
            row = self.log.rows[tick]
            self._under_way[actor] = tick, row.started[actor], row.intents[actor].restore().act

    def _change_entities(self) -> None:
        """Forwards or backwards, to those of this tick."""
        match, changes = self.match, self._changes
        start, self._applied = self._applied, bisect.bisect(changes, self.tick, key=itemgetter(0))
        wanted = {name: after for _, name, _, after in changes[start : self._applied]}
        wanted |= {name: before for _, name, before, _ in changes[self._applied : start][::-1]}
        for name, blueprint in wanted.items():
            if name in match.entities:
                match.world.delete(match.entities[name])
            if blueprint is not None:
                match.world.spawn(Name(name, blueprint.kinds), *blueprint.instances().values())
        if match.world.changes:
            match.flush()

    def close(self) -> None:
        self.match.close()
