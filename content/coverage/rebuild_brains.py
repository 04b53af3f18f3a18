"""Rebuilds the bundled tables: `python -m touchline.content.coverage.rebuild_brains`."""

from pathlib import Path
from random import Random

from touchline.components.spatial import Spatial
from touchline.components.values import Point
from touchline.content.coverage.brain import ROLE, CoverBrain
from touchline.content.coverage.coaching.session import CoachingSession
from touchline.content.coverage.scripts import Positional
from touchline.engine.match import UNSEEN, Match
from touchline.engine.runs.run import RunOptions
from touchline.engine.schedule import TICK
from touchline.engine.support.geometry import capped

DRILLS = {"man": ("tight", 24), "zone": ("reader", 12)}  # the coach's style, and plays
HAND_SPEED = 8.5  # m/s


class ScriptedHand:
    """Moves a mouse from the defender toward wherever a scripted style would stand."""

    def __init__(self, match: Match, style: str) -> None:
        declared = match.scene.roles[ROLE].styles[style]
        script = match.app.scripts[declared.script](Random(0), **declared.tuning)
        assert isinstance(script, Positional)
        self._script = script
        self._seen = [match.get(name, Spatial) for name in match.scene.observe]
        self.point: Point = self._seen[0].x, self._seen[0].y

    def move(self) -> Point:
        """One tick's movement."""
        x, y = self._script.place([v for at in self._seen for v in (at.x, at.y, at.vx, at.vy)])
        dx, dy = capped(x - self.point[0], y - self.point[1], HAND_SPEED * TICK)
        self.point = self.point[0] + dx, self.point[1] + dy
        return self.point


def coach_a_play(session: CoachingSession, style: str) -> None:
    hand = ScriptedHand(session.attempt.match, style)
    session.speed, session.ready = 1.0, 0.0
    session.press(hand.point)
    while not session.attempt.over:
        session.drag(hand.move())
        session.advance(TICK)
    session.release()


def rebuild(output: Path = Path(__file__).parent / "brains") -> None:
    for coverage, (style, plays) in DRILLS.items():
        run = RunOptions(f"{coverage}_drill").prepare()
        path = output / run.scene.name / f"{ROLE}.brain"
        path.unlink(missing_ok=True)
        session = CoachingSession(
            run, CoverBrain.empty(coverage), path, f"scripted:{style}", UNSEEN
        )
        for _ in range(plays):
            coach_a_play(session, style)
            session.next_play()
        session.close()


if __name__ == "__main__":
    rebuild()
