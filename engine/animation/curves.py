"""Smoothing and easing values that have one row a frame."""

import numpy as np
from numpy.typing import NDArray

from touchline.engine.animation.clip import cubic_step
from touchline.engine.animation.quaternions import Array

Mask = NDArray[np.bool_]


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The first and last frame of each stretch that is true."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return [(first, after - 1) for first, after in zip(edges[::2], edges[1::2], strict=True)]


def smoothed(values: Array, sigma: float) -> Array:
    """A Gaussian of `sigma` frames, with no lag. The ends keep their values and their slopes."""
    from scipy.ndimage import gaussian_filter1d

    margin = min(int(4 * sigma) + 1, 4 * len(values))
    widths = [(margin, margin)] + [(0, 0)] * (values.ndim - 1)
    padded = np.pad(values, widths, "reflect", reflect_type="odd")
    result: Array = gaussian_filter1d(padded, max(sigma, 1e-3), axis=0, radius=margin)
    return result[margin:-margin]


def envelope(values: Array, sigma: float) -> Array:
    """A smooth curve that lies over the peaks of `values`."""
    from scipy.ndimage import maximum_filter1d

    return smoothed(maximum_filter1d(values, 2 * round(2 * sigma) + 1, axis=0), sigma)


def blended_out(values: Array, known: Mask, window: float) -> Array:
    """Keep the `known` rows. Between them, ease to zero within `window` frames, with no kink."""
    result = np.where(known[:, None], values, 0.0)
    for first, last in runs(~known):
        frames = np.arange(first, last + 1)
        span = min(window, last - first + 2) if first > 0 and last < len(known) - 1 else window
        for edge, inward in ((first - 1, -1), (last + 1, 1)):
            if not 0 <= edge < len(known):
                continue
            away = np.abs(frames - edge)[:, None]
            result[frames] += values[edge] * (1 - cubic_step(away / span))
            if 0 <= edge + inward < len(known) and known[edge + inward]:
                slope = values[edge] - values[edge + inward]
                result[frames] += slope * away * np.maximum(1 - away / (span / 2), 0.0) ** 2
    return result
