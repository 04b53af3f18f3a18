"""A coverage brain in play: its table says which point to seek."""

import math
from dataclasses import dataclass, field

from touchline.components.intent import Decider, Intent, Seek
from touchline.components.motor import Motor
from touchline.components.spatial import Name, Spatial
from touchline.content.coverage.brain import LAG, TICKS_A_SAMPLE, CoverBrain, Defender
from touchline.content.coverage.playbook import OFFENCE, Cover, top_speed
from touchline.engine.errors import InputError, suggest
from touchline.engine.formats.brain_file import BrainFile
from touchline.engine.match import Match
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene
from touchline.engine.schedule import System
from touchline.engine.seats import Seat

_BACKPEDAL = 4.0  # m/s; any faster, a defender turns and runs


@dataclass(slots=True)
class Covering:
    """One actor's use of a coverage brain. It keeps watching while someone else is in control."""

    defender: Defender
    at: Spatial
    watched: list[Spatial] = field(default_factory=list)  # at the latest sample
    intent: Intent | None = None

    def toward(self, seek: Seek) -> Intent:
        """Eyes on the offence for as long as it can keep up that way."""
        at, man = self.at, self.watched[0]
        vx = seek.velocity[0] + (seek.point[0] - at.x) / LAG
        vy = seek.velocity[1] + (seek.point[1] - at.y) / LAG
        if math.hypot(vx, vy) * self.defender.scale > _BACKPEDAL:
            return Intent(seek, math.atan2(vy, vx))
        return Intent(seek, math.atan2(man.y - at.y, man.x - at.x))


def coverage_of(scene: Scene, role: str) -> set[str]:
    """`man` or `zone` for each of a role's actors, or `none` for one with no assignment."""
    return {
        Cover(**each.components[Cover]).coverage if Cover in each.components else "none"
        for each in scene.blueprints
        if each.role == role
    }


def cover_seat(app: App, scene: Scene, role: str, file: BrainFile) -> Seat:
    brain = CoverBrain.restore(file)
    if coverage_of(scene, role) - {brain.coverage}:
        raise InputError(
            f"{file.path}: this table plays {brain.coverage} coverage, which is not the job of "
            f"{role} in '{scene.name}'; seat it as the defender in {file.manifest.scene}"
        )
    return seat_for(brain, file.manifest.label)


def seat_for(brain: CoverBrain, name: str) -> Seat:
    def build(match: Match, actor: str) -> Decider:
        cover = match.get(actor, Cover)
        if not match.tick and not _watched(match, cover):  # later, they may have been deleted
            wanted = cover.man or OFFENCE
            raise InputError(
                f"scene.{match.scene.name}: {actor} covers '{wanted}', and there is none; "
                + suggest(wanted, match.entities)
            )
        speed = top_speed(match.app, match.get(actor, Motor))
        defender = Defender(brain, speed, cover.zone or (0.0, 0.0))
        covering = Covering(defender, match.get(actor, Spatial))
        match.world.add(match.entities[actor], covering)
        return lambda: covering.intent

    return Seat("brain", name, build)


def cover(match: Match) -> System:
    coverings = match.world.query(Covering, Cover)

    def decide() -> None:
        if match.tick % TICKS_A_SAMPLE or match.outcome is not None:
            return
        for covering, assignment in coverings:
            covering.watched = _watched(match, assignment)
            if not covering.watched:
                covering.intent = None
                continue
            me, *offence = [(at.x, at.y, at.vx, at.vy) for at in (covering.at, *covering.watched)]
            covering.defender.look(me, offence)
            seek = covering.defender.decide()
            covering.intent = None if seek is None else covering.toward(seek)

    return decide


def _watched(match: Match, cover: Cover) -> list[Spatial]:
    if cover.man is None:
        return [at for name, at in match.world.query(Name, Spatial) if OFFENCE in name.kinds]
    return [at] if (at := match.find(cover.man, Spatial)) else []
