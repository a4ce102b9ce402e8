"""Manifold's level set: marching tetrahedra, with two samples a cell, into a half-edge mesh."""

from typing import Any

import numpy as np
from cases import LOW, SIDE, Case, Skipped
from host_field import HostField
from manifold3d import Manifold

MOST_CELLS = 128


class Mesher:
    device = "one thread, calling a compiled field through Python"
    on_gpu = False

    def __init__(self, case: Case) -> None:
        if case.resolution > MOST_CELLS:
            raise Skipped(f"calls Python for each sample, so is run only up to {MOST_CELLS} cells")
        self.cell = case.cell
        self.field = HostField(case)

    def mesh(self) -> Any:
        bounds = [LOW] * 3 + [LOW + SIDE] * 3
        return Manifold.level_set(self.field.depth(), bounds, self.cell)

    def arrays(self, mesh: Any) -> tuple[np.ndarray, np.ndarray]:
        indexed = mesh.to_mesh()
        return np.array(indexed.vert_properties[:, :3]), np.array(indexed.tri_verts)
