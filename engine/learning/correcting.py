"""Letting a few corrected moments outweigh the many that taught the habit."""

import numpy as np
from numpy.typing import NDArray

from touchline.engine.models.arrays import Floats, Integers

SPREAD = 1.5  # how far a correction carries, in typical gaps between games
_PEERS = 3  # a lone correction speaks for its own neighbourhood; this many define a region


def overruled(
    points: Floats, labels: Integers, games: Integers, corrected: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The ordinary examples near which the person has since chosen only other actions.

    Weights alone cannot do this: a sampling brain would keep the habit for a share of rounds.
    """
    from scipy.spatial import KDTree
    from scipy.spatial.distance import cdist

    dropped = np.zeros(len(labels), bool)
    if corrected.all() or not corrected.any():
        return dropped
    gaps = cdist(points[~corrected], points[corrected])
    among = cdist(points[corrected], points)
    among[games[corrected][:, None] == games] = np.inf
    peers = min(_PEERS, len(labels) - 1)
    typical = np.median(np.partition(among, peers, axis=1)[:, peers])
    reach = np.full(len(gaps), typical if np.isfinite(typical) else 1.0)
    for label in np.unique(labels[~corrected]):  # a rare action's examples lie further apart
        alike = labels[~corrected] == label
        if alike.sum() > _PEERS:
            own = points[~corrected][alike]
            reach[alike] = np.maximum(reach[alike], KDTree(own).query(own, _PEERS + 1)[0][:, -1])
    near = gaps <= SPREAD * reach[:, None]
    agreeing = (near & (labels[~corrected][:, None] == labels[corrected])).sum(axis=1)
    dropped[~corrected] = 2 * agreeing < near.sum(axis=1)
    return dropped
