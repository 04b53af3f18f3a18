"""Running sighted walkers, and measuring their walks from the outside."""

import itertools
from dataclasses import dataclass

import numpy as np

from touchline.components.spatial import Spatial
from touchline.engine.runs.run import RunOptions


@dataclass
class Walk:
    outcome: str | None
    seconds: float
    tracks: np.ndarray  # x + iy, a row a tick and a column an actor
    contacts: int
    dlas: dict[str, list[str]]  # each actor's, in the order that they took over

    @property
    def length(self):
        """Of the first actor's path."""
        return float(np.abs(np.diff(self.tracks[:, 0])).sum())

    @property
    def closest(self):
        """The least distance ever between two centres."""
        pairs = np.triu_indices(self.tracks.shape[1], 1)
        return min(np.abs(row[pairs[0]] - row[pairs[1]]).min() for row in self.tracks)

    def wall_clearance(self, rows):
        """The least distance from a centre to a blocked cell of a text grid, or to its edge."""
        blocked = np.pad([[cell != "." for cell in row] for row in rows], 1, constant_values=True)
        x, y = self.tracks.real.ravel(), self.tracks.imag.ravel()
        least = 1.0
        for dx, dy in itertools.product((-1, 0, 1), repeat=2):
            column, row = np.floor(x).astype(int) + dx, np.floor(y).astype(int) + dy
            gaps = np.hypot(
                np.maximum(np.abs(x - column - 0.5) - 0.5, 0),
                np.maximum(np.abs(y - row - 0.5) - 0.5, 0),
            )
            least = gaps[blocked[row + 1, column + 1]].min(initial=least)
        return float(least)


def start(app, scene, seed=0, body=None, seats=None, **settings):
    options = RunOptions(str(scene), seed, seats=seats or {}, body=body, settings=settings)
    run = options.prepare(app)
    return run.match(run.lineup(), 0, None)


def walk(match, until=lambda: False, seconds=np.inf):
    """Step a match to its outcome, or for at most so many seconds, or until a condition holds."""
    places = [match.get(name, Spatial) for name in match.seats]
    tracks = [[complex(at.x, at.y) for at in places]]
    dlas = {name: [] for name in match.seats}
    contacts, began, noted = 0, match.seconds, None
    while match.outcome is None and match.seconds - began < seconds and not until():
        match.step()
        tracks.append([complex(at.x, at.y) for at in places])
        contacts += sum(event.name == "contact" for event in match.events)
        if noted is not match.notes.get("dla"):
            noted = match.notes["dla"]
            for name, dla in noted.items():
                if dlas[name][-1:] != [dla]:
                    dlas[name].append(dla)
    return Walk(match.outcome, match.seconds - began, np.array(tracks), contacts, dlas)


def play(app, scene, **options):
    with start(app, scene, **options) as match:
        return walk(match)
