"""What the peers on the GPU share: a field fused into CuPy kernels, and downloading."""

from typing import Any

import cupy
import cupyx
import numpy as np
from cases import Case, Skipped
from fields import field_of, kernel_text

BLOCK = 256

# Starting CUDA and loading its compiler are no part of any time.
cupy.arange(2).cumsum().get()


class GpuMesher:
    on_gpu = True

    def __init__(self, case: Case, kernels: str) -> None:
        field = field_of(case)
        source = field.source + kernel_text(kernels)
        self.module = cupy.RawModule(code=source, options=("--use_fast_math",))
        self.tables = (cupy.asarray(field.starts), cupy.asarray(field.balls))
        self.points = case.resolution + 1
        self.device = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
        self.pinned: list[np.ndarray] = []

    def launch(self, name: str, threads: int, *arguments: Any) -> None:
        self.module.get_function(name)(((threads + BLOCK - 1) // BLOCK,), (BLOCK,), arguments)

    def wait(self) -> None:
        cupy.cuda.runtime.deviceSynchronize()

    def arrays(self, mesh: Any) -> tuple[np.ndarray, np.ndarray]:
        resident = [cupy.asarray(array) for array in mesh]
        if not self.pinned:
            self.pinned = [cupyx.empty_pinned(array.shape, array.dtype) for array in resident]
        return resident[0].get(out=self.pinned[0]), resident[1].get(out=self.pinned[1])


class GridMesher(GpuMesher):
    """For a package that takes the samples as an array."""

    def __init__(self, case: Case) -> None:
        if (case.resolution + 3) ** 3 >= 2**31:
            raise Skipped("it numbers its samples in 31 bits")
        super().__init__(case, "fill.cuh")
        self.values = cupy.empty((self.points,) * 3, cupy.float32)

    def fill_grid(self) -> None:
        self.launch("fill_grid", self.points**2, self.values, *self.tables)
