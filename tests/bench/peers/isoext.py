"""isoext on its sparse grid, with the simplest of its tables that leaves no holes.

Fused kernels find the cells that the surface crosses, so isoext is given no other.
"""

from typing import Any

import cupy
import isoext
import numpy as np
import torch
from cases import LOW, SIDE, Case

from peers.gpu import SignMesher, require_small_grid


class Mesher(SignMesher):
    def __init__(self, case: Case) -> None:
        require_small_grid(case)
        super().__init__(case, "sparse.cuh")
        self.cells = cupy.empty(1, cupy.int32)

    def crossed_cells(self) -> torch.Tensor:
        self.find_signs()
        while True:
            counter, room = cupy.zeros(1, cupy.int32), len(self.cells)
            self.launch("list_cells", self.words, self.signs, counter, self.cells, np.int32(room))
            if (count := int(counter[0])) <= room:
                return torch.as_tensor(self.cells[:count], device="cuda")
            self.cells = cupy.empty(count, cupy.int32)

    def corner_samples(self, cells: torch.Tensor) -> torch.Tensor:
        values = cupy.empty((len(cells), 8), cupy.float32)
        arguments = (cupy.asarray(cells), np.int32(len(cells)), values, *self.tables)
        self.launch("sample_corners", values.size, *arguments)
        return torch.as_tensor(values, device="cuda")

    def mesh(self) -> Any:
        grid = isoext.SparseGrid([self.points] * 3, [LOW] * 3, [LOW + SIDE] * 3)
        grid.add_cells(self.crossed_cells())
        grid.set_values(self.corner_samples(grid.get_cell_indices()))
        mesh = isoext.marching_cubes(grid, method="nagae")
        self.wait()
        return mesh
