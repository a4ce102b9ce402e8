"""scikit-image's marching cubes, which also finds normals, fed by a compiled field."""

import ctypes
from typing import Any

import numpy as np
from cases import LOW, Case
from host_field import HostField
from skimage.measure import marching_cubes


class Mesher:
    device = "the field on every core, meshing on one"
    on_gpu = False

    def __init__(self, case: Case) -> None:
        self.cell = case.cell
        self.field = HostField(case, "host.h")
        self.values = np.empty((case.resolution + 1,) * 3, np.float32)

    def mesh(self) -> Any:
        self.field.call("fill_grid", None, ctypes.c_void_p(self.values.ctypes.data))
        return marching_cubes(self.values, level=0)

    def arrays(self, mesh: Any) -> tuple[np.ndarray, np.ndarray]:
        return LOW + self.cell * mesh[0], mesh[1]
