"""Steps every simulated body, and notes their postures for the log and the picture."""

from touchline.components.biped import FALLEN, GETTING_UP, POSES
from touchline.components.motor import Motor, MotorStatus
from touchline.components.pose import Pose
from touchline.components.spatial import Name
from touchline.engine.dynamics.kinds import RANGES
from touchline.engine.dynamics.rig import UnsoundError
from touchline.engine.errors import InputError, TouchlineError
from touchline.engine.match import Match
from touchline.engine.schedule import System
from touchline.systems.bipeds.body import BipedBody


class Bipeds:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._motors = match.world.query(Name, Motor)
        self.bodies: dict[str, BipedBody] = {}
        self._wanted: bool | None = None
        match.world.watch(self._motors, self._add, lambda row: self.bodies.pop(row[0].text, None))
        self._note()

    def __call__(self) -> None:
        for body in self.bodies.values():
            try:
                body.step()
            except UnsoundError as error:
                raise TouchlineError(
                    f"'{body.name}' cannot be simulated: {error}; check whatever decides for it"
                ) from error
        if self._wanted is None:  # by now, figures have a shape if anyone is looking
            drawn = any(pose.limbs.size for (pose,) in self._match.world.query(Pose))
            self._wanted = drawn or self._match.journal is not None
        if self._wanted:
            self._note()

    def _add(self, row: tuple[Name, Motor]) -> None:
        if row[1].kind in RANGES:
            self.bodies[row[0].text] = self._body(row[0].text)

    def _body(self, name: str) -> BipedBody:
        try:
            return BipedBody(self._match, name)
        except UnsoundError as error:
            entities = self._match.scene.resolved["entities"]
            place = entities.place_of(name if name in entities else name.rpartition("_")[0])
            raise InputError(f"{place.file}: the Biped of '{name}' is refused: {error}") from error

    def _note(self) -> None:
        self._match.notes[POSES] = {name: body.stored() for name, body in self.bodies.items()}


def keep_down(match: Match) -> System:
    """Rules may declare any body ready, but no motion of a tree follows a fall."""
    statuses = match.world.query(MotorStatus)

    def keep() -> None:
        for (status,) in statuses:
            if status.ready and status.motion in (FALLEN, GETTING_UP):
                status.ready = False

    return keep
