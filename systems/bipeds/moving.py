"""Steps every simulated body, and notes their postures for the log and the picture."""

from touchline.components.biped import FALLEN, GETTING_UP, POSES
from touchline.components.motor import Motor, MotorStatus
from touchline.components.spatial import Name
from touchline.engine.dynamics.kinds import RANGES
from touchline.engine.dynamics.rig import UnsoundError
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.match import Match
from touchline.engine.schedule import Stage, System
from touchline.systems.bipeds.body import BipedBody


def move_bipeds(match: Match) -> System:
    world = match.world
    noted = match.journal is not None or Stage.POSE in match.stages

    def add(row: tuple[Name, Motor]) -> None:
        name = row[0].text
        try:
            if row[1].kind in RANGES:
                world.add(match.entities[name], BipedBody(match, name))
        except UnsoundError as error:
            entities = match.scene.resolved["entities"]
            place = entities.place_of(name if name in entities else name.rpartition("_")[0])
            raise InputError(f"{place.file}: the Biped of '{name}' is refused: {error}") from error

    def remove(row: tuple[Name, Motor]) -> None:
        if row[0].text in match.entities:
            world.remove(match.entities[row[0].text], BipedBody)

    def note() -> None:
        match.notes[POSES] = {name.text: body.stored() for name, body in bodies}

    def move() -> None:
        for name, body in bodies:
            try:
                body.step()
            except UnsoundError as error:
                raise TouchlineError(
                    f"'{name.text}' cannot be simulated: {error}; check whatever decides for it"
                ) from error
        if noted:
            note()

    world.watch(world.query(Name, Motor), add, remove)
    bodies = world.query(Name, BipedBody)
    note()
    return move


def keep_down(match: Match) -> System:
    """Rules may declare any body ready, but no motion of a tree follows a fall."""
    statuses = match.world.query(MotorStatus)

    def keep() -> None:
        for (status,) in statuses:
            if status.ready and status.motion in (FALLEN, GETTING_UP):
                status.ready = False

    return keep
