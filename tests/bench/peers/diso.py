"""diso's marching cubes, with no gradients recorded."""

from typing import Any

import diso
import torch
from cases import LOW, Case

from peers.gpu import GridMesher

torch.cuda.init()


class Mesher(GridMesher):
    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self.cell = case.cell
        self.samples = torch.as_tensor(self.values, device="cuda")
        self.extract = diso.DiffMC(dtype=torch.float32)

    def mesh(self) -> Any:
        self.fill_grid()
        with torch.no_grad():
            positions, triangles = self.extract(self.samples, normalize=False)
            positions.mul_(self.cell).add_(LOW)
        self.wait()
        return positions, triangles
