"""A peer's field compiled for the CPU, with vector instructions and a thread for each core."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable

import numpy as np
from cases import SIDE, Case
from fields import field_of, kernel_text

FLAGS = ["-O3", "-march=native", "-ffast-math", "-fopenmp", "-fPIC"]


class HostField:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.field = field_of(case)  # Owns the tables.
        tables = (self.field.starts, self.field.balls)
        self.tables = [ctypes.c_void_p(table.ctypes.data) for table in tables]
        self.library = compile_library(self.field.source + kernel_text("host.h"))
        self.library.depth_at.argtypes = [ctypes.c_float] * 3 + [ctypes.c_void_p] * 2
        self.library.depth_at.restype = ctypes.c_float
        self.library.count_inside.restype = ctypes.c_long

    def fill_grid(self, values: np.ndarray) -> None:
        self.library.fill_grid(ctypes.c_void_p(values.ctypes.data), *self.tables)

    def depth(self) -> Callable[[float, float, float], float]:
        """The field at a point, positive inside. It is valid for as long as this object lives."""
        depth_at, (starts, balls) = self.library.depth_at, self.tables
        return lambda x, y, z: depth_at(x, y, z, starts, balls)

    def sampled_volume(self, seed: int) -> float:
        return self.library.count_inside(seed, *self.tables) * (SIDE / self.case.resolution) ** 3


def compile_library(source: str) -> ctypes.CDLL:
    compiler = os.environ.get("CC", "cc")
    with tempfile.TemporaryDirectory() as folder:
        code, library = f"{folder}/field.o", f"{folder}/field.so"
        build = [compiler, *FLAGS, "-c", "-x", "c", "-", "-o", code]
        subprocess.run(build, input=source, text=True, check=True)
        # Linked with -ffast-math, it would change the rounding of the whole process.
        subprocess.run([compiler, "-shared", "-fopenmp", code, "-lm", "-o", library], check=True)
        return ctypes.CDLL(library)
