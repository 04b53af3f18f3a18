"""Footballers who play from sight and touch alone: `--seat ROLE=vision`.

They have the scripted players' tactics, but apply them to what they believe. They know the pitch,
their own place on it and everyone's shirt; where the others are they must see. Someone who stays
out of sight is forgotten, which is how they are fooled.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from touchline.components.intent import IDLE, Decider, Intent
from touchline.components.motor import MotorStatus
from touchline.components.percept import Percept
from touchline.components.sight import Eye
from touchline.components.spatial import Name, RigidBody
from touchline.engine.match import Match
from touchline.engine.navigation.senses import SORT_MASK, Senses, Sort, column_rays, unit
from touchline.engine.navigation.surroundings import fit_disc, nearest_in_columns, outlines
from touchline.engine.perception import View
from touchline.engine.plugins import App
from touchline.engine.scenes.scene import Scene, Style
from touchline.engine.seats import Seat, action_set_of
from touchline.systems.brains.scripted import scripted_seat
from touchline.systems.navigation.journeys import SOURCE, vision_seat
from touchline.systems.perception.sight import id_of, open_eyes

SUBJECTS = ("offence", "defence", "keeper", "ball")
EYE = Eye(range=30.0, columns=192, rate=15)
"""For a footballer whose content gives it none: keen enough to follow a ball across the pitch."""

_FORGOTTEN = 1.0  # s out of sight
_NOWHERE = -1000 + 0j  # where the tactics are told that a forgotten player is
_AT_FEET = 0.7  # m


@dataclass(slots=True)
class Sighting:
    position: complex
    seen_at: float
    velocity: complex = 0j


class Appearances(dict[int, tuple[str, float]]):
    """A resource: the kind and radius that go with each id in an image."""

    def __init__(self, match: Match) -> None:
        def add(row: tuple[Name, RigidBody]) -> None:
            for kind in row[0].kinds.intersection(SUBJECTS):
                self[id_of(match, row[0].text)] = kind, row[1].radius

        match.world.watch(match.world.query(Name, RigidBody), add)


class Beliefs:
    """A component: where a footballer thinks that everyone is. Only `Senses` come in."""

    def __init__(self, own_kind: str, known: Appearances) -> None:
        self.noticed: Senses | None = None
        self.intent = IDLE  # the latest that they led to
        self._own_kind, self._known = own_kind, known
        self._tracks: dict[int, Sighting] = {}

    def notice(self, senses: Senses) -> None:
        self.noticed, body, image = senses, senses.body, senses.image
        rays = column_rays(image.eye) * cmath.rect(1, body.heading)
        sorts = image.ids & SORT_MASK
        places = {
            touch.id: body.position + (body.radius + self._known[touch.id][1]) * touch.direction
            for touch in senses.touches
            if touch.id in self._known
        }
        for sort in (Sort.CHARACTER, Sort.ITEM):
            columns = nearest_in_columns(image, sorts == int(sort))
            for id_, outline in outlines(body.position, rays, *columns):
                if id_ in self._known:
                    places[id_] = fit_disc(body.position, outline, self._known[id_][1])[0]
        for id_, place in places.items():
            track = self._tracks.setdefault(id_, Sighting(place, senses.time))
            if 0 < (elapsed := senses.time - track.seen_at) < _FORGOTTEN:
                track.velocity += 0.6 * ((place - track.position) / elapsed - track.velocity)
            track.position, track.seen_at = place, senses.time

    def now(self, senses: Senses, time: float) -> dict[str, Sighting]:
        """The nearest of each kind, moved on to `time`."""
        body = senses.body
        here = body.position + body.velocity * (time - senses.time)
        found = {self._own_kind: Sighting(here, time, body.velocity)}
        for id_, track in self._tracks.items():
            kind, age = self._known[id_][0], time - track.seen_at
            place = track.position + track.velocity * age
            if age < _FORGOTTEN and (
                kind not in found or abs(place - here) < abs(found[kind].position - here)
            ):
                found[kind] = Sighting(place, track.seen_at, track.velocity)
        # A ball that cannot be seen is presumed to be with the attacker.
        if "ball" not in found and (attacker := found.get("offence")):
            found["ball"] = replace(
                attacker, position=attacker.position + 0.45 * unit(attacker.velocity)
            )
        return found


def register(app: App) -> None:
    app.seats[SOURCE] = sighted_seat


def sighted_seat(app: App, scene: Scene, role: str, style_name: str) -> Seat:
    """A footballer of the named style, or in any other game a character who finds its way."""
    if scene.observe != SUBJECTS or role not in SUBJECTS:
        return vision_seat(app, scene, role, style_name)
    style_name = scripted_seat(app, scene, role, style_name).name
    style = scene.roles[role].styles[style_name]
    name = f"By sight: {style_name}"
    return Seat(SOURCE, name, lambda match, actor: _player(match, actor, role, style))


def _player(match: Match, actor: str, role: str, style: Style) -> Decider:
    script = match.app.scripts[style.script](match.random(f"script of {actor}"), **style.tuning)
    sight, status = open_eyes(match, actor, EYE), match.get(actor, MotorStatus)
    action_set = action_set_of(match, actor)
    percept = match.get(actor, Percept)
    goal = complex(*percept.origin)
    beliefs = Beliefs(role, match.world.resource(Appearances, lambda: Appearances(match)))
    match.world.add(match.entities[actor], beliefs)

    def decide() -> Intent:
        senses = sight.senses
        if senses is None:
            return IDLE
        if senses is not beliefs.noticed:
            beliefs.notice(senses)
        if status.ready:
            believed = beliefs.now(senses, match.seconds)
            if "ball" not in believed:
                beliefs.intent = Intent(face=math.remainder(senses.body.heading + 1, math.tau))
                return beliefs.intent
            wish = script(
                [*_view([believed.get(kind) for kind in SUBJECTS], goal), *percept.fields]
            )
            action = (
                action_set.index_of[wish] if isinstance(wish, str) else action_set.toward(*wish)
            )
            beliefs.intent = replace(action_set.intents[action], face=_gaze(believed, role, goal))
        return beliefs.intent

    return decide


def _view(tracks: Sequence[Sighting | None], goal: complex) -> View:
    view: View = []
    for track in tracks:
        place, velocity = (track.position - goal, track.velocity) if track else (_NOWHERE, 0j)
        view += (place.real, place.imag, velocity.real, velocity.imag)
    return view


def _gaze(believed: Mapping[str, Sighting], role: str, goal: complex) -> float:
    """Eyes on the ball; but with it at his feet, an attacker looks between his run and the goal."""
    own = believed[role]
    to_ball = believed["ball"].position - own.position
    if role == "offence" and abs(to_ball) < _AT_FEET:
        return cmath.phase(unit(goal - own.position) + unit(own.velocity or 1))
    return cmath.phase(to_ball)
