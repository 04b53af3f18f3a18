"""Made-up floor plans of any size, in the styles of the Moving AI benchmarks."""

import numpy as np
from scipy import ndimage


def open_ground(side, random):
    return np.zeros((side, side), bool)


def scattered(side, random, share=0.25):
    return random.random((side, side)) < share


def rooms(side, random, width=16):
    blocked = open_ground(side, random)
    blocked[width::width] = blocked[:, width::width] = True
    for wall in range(width, side, width):
        for first in range(0, side - width + 1, width):
            for lines in (blocked, blocked.T):
                lines[wall, first + random.integers(1, width)] = random.random() < 0.2
    return blocked


def city(side, random):
    heights = ndimage.gaussian_filter(random.standard_normal((side, side)), 10)
    return heights > np.quantile(heights, 0.72)


def maze(side, random, width=4):
    """With one way between any two places."""
    from scipy.sparse import csgraph, diags_array

    step = width + 1
    count = side // step
    across = random.uniform(1, 2, count**2 - 1) * (np.arange(1, count**2) % count > 0)
    down = random.uniform(1, 2, count**2 - count)
    tree = csgraph.minimum_spanning_tree(diags_array([across, down], offsets=[1, count]).tocsr())
    blocked = ~open_ground(side, random)
    for one, other in zip(*tree.nonzero(), strict=True):
        (top, left), (bottom, right) = divmod(one, count), divmod(other, count)
        blocked[top * step : bottom * step + width, left * step : right * step + width] = False
    return blocked


STYLES = {style.__name__: style for style in (open_ground, city, rooms, scattered, maze)}


def write_map(path, style, side, seed=0):
    """Only the largest open area is kept, so the first open cell leads to the last."""
    areas = ndimage.label(~STYLES[style](side, np.random.default_rng(seed)))[0]
    is_open = areas == np.bincount(areas.ravel())[1:].argmax() + 1
    rows = np.where(is_open, ord("."), ord("@")).astype(np.uint8)
    path.write_bytes(b"\n".join(row.tobytes() for row in rows))
    return path
