"""isoext on a uniform grid, with the simplest of its tables that leaves no holes."""

from typing import Any

import isoext
import torch
from cases import LOW, SIDE, Case

from peers.gpu import GridMesher

torch.cuda.init()


class Mesher(GridMesher):
    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self.samples = torch.as_tensor(self.values, device="cuda")
        self.grid = isoext.UniformGrid([self.points] * 3, [LOW] * 3, [LOW + SIDE] * 3)

    def mesh(self) -> Any:
        self.fill_grid()
        self.grid.set_values(self.samples)
        mesh = isoext.marching_cubes(self.grid, method="nagae")
        self.wait()
        return mesh
