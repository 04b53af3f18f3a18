"""A coaching session: everything that the coaching screen does, without the window."""

import math
from collections.abc import Collection, Sequence
from pathlib import Path

from touchline.components.values import Point
from touchline.content.coverage.brain import DEFAULT_METHOD, ROLE, TICKS_A_SAMPLE, CoverBrain
from touchline.content.coverage.coaching.attempt import Attempt
from touchline.content.coverage.coaching.autosave import Autosave
from touchline.content.coverage.coaching.playlist import Call, Playlist
from touchline.content.coverage.playbook import Playbook
from touchline.content.coverage.plays import MAX_SECONDS, Route, write_play
from touchline.content.coverage.seats import coverage_of
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.formats.brain_file import read_brain
from touchline.engine.match import Match
from touchline.engine.runs.playback import Playback
from touchline.engine.runs.run import Run
from touchline.engine.schedule import Stage, to_ticks
from touchline.systems.app.pacer import MAX_CATCH_UP, Pacer

SPEEDS = (0.1, 0.25, 0.5, 0.75, 1.0)
READY = 1.2  # s of real time before each snap
_SAVE_EVERY = to_ticks(0.25)  # of play, during a drag
_SHORTEST_ROUTE = 2.0  # m
_UNSEEN_TRIES = 200


def open_table(run: Run, path: Path, method: str | None = None) -> CoverBrain:
    """The brain at `path`, or an empty one if there is no such file yet."""
    scene = run.scene
    coverages = coverage_of(scene, ROLE)
    if coverages not in ({"man"}, {"zone"}) or not any(
        Playbook in blueprint.components for blueprint in scene.blueprints
    ):
        raise InputError(
            f"{run.options.scene}: it has no plays and no {ROLE} to coach; "
            "use man_drill or zone_drill"
        )
    (coverage,) = coverages
    if not path.exists():
        return CoverBrain.empty(coverage, method or DEFAULT_METHOD)
    brain = CoverBrain.restore(read_brain(path))
    if brain.coverage != coverage:
        raise InputError(
            f"{path}: this table plays {brain.coverage} coverage; coach it in "
            f"{brain.coverage}_drill, or name a new file"
        )
    if method not in (None, brain.method):
        raise InputError(
            f"{path}: its method is '{brain.method}'; leave --method out, or name a new file"
        )
    return brain


class CoachingSession:
    def __init__(
        self,
        run: Run,
        brain: CoverBrain,
        path: Path,
        coach: str = "the coach",
        stages: Collection[Stage] = frozenset(Stage),
    ) -> None:
        self.brain = brain
        self.file = Autosave(path)
        self.playlist = Playlist(run)
        self.speed = 0.5
        self.paused = False
        self.ready = READY  # s until the snap
        self.notice = ""  # what the coach should be told of the latest thing done
        self.review: Playback | None = None  # while scrubbed back
        self._coach, self._stages = coach, stages
        self._logs = run.options.logs
        self._others = run.lineup(without=[ROLE])
        self._pacer = Pacer()
        self._unsaved = 0  # ticks of dragging
        self.attempt = Attempt(self.playlist.call(), self._others, brain, stages=stages)
        self.seen_before = self.attempt.source in brain.plays_seen()

    @property
    def shown(self) -> Match:
        return self.review.match if self.review else self.attempt.match

    @property
    def tick(self) -> int:
        return self.shown.tick

    @property
    def running(self) -> bool:
        return not (self.paused or self.ready > 0 or self.review or self.attempt.over)

    @property
    def blend(self) -> float:
        return self._pacer.blend if self.running else 1.0

    def advance(self, seconds: float) -> None:
        """Let this much real time pass."""
        if not self.running:
            self.ready -= 0 if self.paused else min(seconds, MAX_CATCH_UP)
            return
        for _ in range(self._pacer.due(seconds, self.speed)):
            self.attempt.step()
            self._unsaved += self.attempt.pointer is not None
            if self._unsaved >= _SAVE_EVERY:
                self._save()
            if self.attempt.over:
                self._end_stroke()
                if self._logs and (failure := self.attempt.record(self._logs).failure):
                    self.notice = str(failure)
                return

    def press(self, point: Point) -> None:
        """Take the defender over, from the moment on show."""
        if self.brain.table.full:
            self.notice = "This table is full. Open it again to clear out replaced examples."
        self.resume()
        self.attempt.pointer = point

    def drag(self, point: Point) -> None:
        if self.attempt.pointer is not None:
            self.attempt.pointer = point

    def release(self) -> None:
        """Hand the defender back to the table."""
        self.attempt.pointer = None
        self._end_stroke()

    def resume(self) -> None:
        if self.review:
            # From the start of a sample, since the pointer is read only then.
            self._start(self.attempt.call, self.tick - self.tick % TICKS_A_SAMPLE)
        elif self.attempt.over:
            self.again()
        self.paused = False

    def toggle(self) -> None:
        if self.paused or self.review or self.attempt.over:
            self.resume()
        else:
            self.paused = True

    def scrub(self, tick: int) -> None:
        """Show a moment of this attempt. What follows it is replaced when play resumes."""
        self.release()
        if self.attempt.rows:
            self.review = self.review or self.attempt.playback()
            self.review.run_to(tick)

    def again(self) -> None:
        self._start(self.attempt.call)

    def undo(self) -> None:
        self.release()
        self._changed("Undid", "undo", self.brain.table.undo())

    def redo(self) -> None:
        self.release()
        self._changed("Restored", "redo", self.brain.table.redo())

    def next_play(self, step: int = 1) -> None:
        self.playlist.position += step
        self._start_listed()

    def unseen_play(self) -> None:
        """A play from which the table has no example."""
        seen = self.brain.plays_seen()
        if not self.playlist.tracked:
            for _ in range(_UNSEEN_TRIES):
                self.next_play()
                if not self.seen_before:
                    return
        elif self.playlist.unseen(seen):
            self._start_listed()
            return
        self.notice = "The table has examples from every one of these plays."

    def draw_route(self, points: Sequence[Point]) -> Path | None:
        """Give the nearest receiver this route, save the play and run it."""
        playbook = self.attempt.playbook
        route = Route(tuple((x / playbook.scale, y / playbook.scale) for x, y in points))
        start = route.points[0]
        if max(math.dist(start, point) for point in route.points) < _SHORTEST_ROUTE:
            self.notice = "That was too short for a route. Hold the button down while you draw."
            return None
        routes = {
            n: each for n, each in playbook.play.routes.items() if n in self.attempt.match.seats
        }
        defender = routes.pop(self.attempt.actor, None)
        runner = min(routes, key=lambda name: math.dist(routes[name].points[0], start))
        was, routes[runner] = routes[runner].points[0], route
        if defender is not None:
            lined_up = Route(defender.points[:1])
            if self.brain.coverage == "man":
                lined_up = lined_up.moved(max(0.0, start[0] - was[0]), start[1] - was[1])
            routes[self.attempt.actor] = lined_up
        path = self.playlist.new_file()
        try:
            write_play(path, routes, min(MAX_SECONDS, float(route.timetable()[0][-1])), runner)
        except TouchlineError as error:
            self.notice = str(error)
            return None
        self.playlist.append(path)
        self._start_listed()
        self.notice = f"Saved the route as {path}"
        return path

    def close(self) -> None:
        """Raises if the table could not be saved, once a copy has been left somewhere else."""
        self.release()
        self._close_attempt()
        self.file.wait()
        if self.file.failure:
            raise self.file.rescue(self.brain.store())

    def _start_listed(self) -> None:
        try:
            self._start(self.playlist.call())
        except InputError as error:  # one bad file in the list must not end the session
            self.notice = str(error)

    def _start(self, call: Call, tick: int = 0) -> None:
        self.release()
        attempt = Attempt(call, self._others, self.brain, self.attempt.rows[:tick], self._stages)
        self._close_attempt()
        self.attempt, self.review, self.paused, self._pacer = attempt, None, False, Pacer()
        self.ready = 0.0 if tick else READY
        if not tick:
            self.seen_before = attempt.source in self.brain.plays_seen()

    def _close_attempt(self) -> None:
        self.attempt.match.close()
        if self.review:
            self.review.close()

    def _changed(self, did: str, do: str, examples: int) -> None:
        self.notice = f"{did} {examples} examples." if examples else f"There is nothing to {do}."
        if examples:
            self.file.save(self.brain.store())
            self.again()

    def _end_stroke(self) -> None:
        if self.brain.table.end_stroke():
            self._save()

    def _save(self) -> None:
        self._unsaved = 0
        if self._coach not in self.brain.teachers:
            self.brain.teachers.append(self._coach)
        self.file.save(self.brain.store())
