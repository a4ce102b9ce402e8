"""The volume of a mesh, and that of the solid which it stands for."""

import ctypes
import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from cases import Case
from host_field import HostField

BATCH = 1 << 17  # Triangles.
TRIALS = 8


def mesh_volume(positions: np.ndarray, triangles: np.ndarray) -> float:
    def batch_volume(first: int) -> float:
        corners = positions.take(triangles[first : first + BATCH].T, axis=0)
        a, b, c = corners.astype(np.float64)
        return float(np.einsum("ij,ij->", a, np.cross(b, c))) / 6

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return abs(sum(pool.map(batch_volume, range(0, len(triangles), BATCH))))


def sampled_volume(case: Case) -> tuple[float, float]:
    """The volume and its standard error, from stratified samples of the field and no mesh."""
    strata = replace(case, resolution=min(case.resolution, 384))
    field = HostField(strata, "host.h")
    counts = [field.call("count_inside", ctypes.c_long, seed) for seed in range(TRIALS)]
    trials = [count * strata.cell**3 for count in counts]
    return statistics.mean(trials), statistics.stdev(trials) / TRIALS**0.5
