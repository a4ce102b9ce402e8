"""Sorts a large scene's primitives into bins, so that a peer's field tries only the near ones.

Trying every primitive at every sample would make any peer look slow.
"""

from collections.abc import Iterator

import numpy as np
from cases import LOW, SIDE
from scipy.spatial import KDTree

BINS = 64  # Along a side.


def fractions(seed: int) -> Iterator[float]:
    """The random numbers of the scenes' `between`."""
    modulus = 2**31 - 1
    while True:
        seed = seed * 48271 % modulus
        yield seed / modulus


def bins_near(centres: np.ndarray, radii: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each ball that may touch a bin, and that bin, in the order of the bins."""
    width = SIDE / BINS
    middles = LOW + width * (np.indices((BINS,) * 3).reshape(3, -1).T + 0.5)
    near = KDTree(middles).query_ball_point(centres, radii + width * np.sqrt(3) / 2, workers=-1)
    bins = np.concatenate(near)
    balls = np.repeat(np.arange(len(centres)), [len(found) for found in near])
    order = np.argsort(bins, kind="stable")
    return balls[order], bins[order]


def starts_of(bins: np.ndarray) -> np.ndarray:
    """Where each bin's run begins in a list that is in the order of the bins."""
    return np.concatenate([[0], np.cumsum(np.bincount(bins, minlength=BINS**3))])
