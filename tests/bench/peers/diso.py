"""diso's marching cubes on a dense grid, with no gradients recorded."""

from typing import Any

import cupy
import diso
import torch
from cases import LOW, Case

from peers.gpu import GpuMesher, require_small_grid


class Mesher(GpuMesher):
    def __init__(self, case: Case) -> None:
        require_small_grid(case)
        super().__init__(case, "fill.cuh")
        self.cell = case.cell
        self.values = cupy.empty((self.points,) * 3, cupy.float32)
        self.extract = diso.DiffMC(dtype=torch.float32)

    def mesh(self) -> Any:
        self.launch("fill_grid", self.points**2, self.values, *self.tables)
        with torch.no_grad():
            samples = torch.as_tensor(self.values, device="cuda")
            positions, triangles = self.extract(samples, normalize=False)
            positions.mul_(self.cell).add_(LOW)
        self.wait()
        return positions, triangles
