"""This project's own baseline: a tuned mesher of the whole grid, in kernels/dense.cuh."""

from typing import Any

import cupy
from cases import Case

from peers.cube_cases import case_table
from peers.gpu import SignMesher


class Mesher(SignMesher):
    def __init__(self, case: Case) -> None:
        super().__init__(case, "dense.cuh")
        self.tallies = cupy.zeros(self.words + 1, cupy.uint64)
        self.cases = cupy.asarray(case_table())

    def mesh(self) -> Any:
        self.find_signs()
        self.launch("count", self.words, self.signs, self.cases, self.tallies)
        before = cupy.cumsum(self.tallies)
        triangles, vertices = divmod(int(before[-1]), 1 << 32)
        positions = cupy.empty((vertices, 3), cupy.float32)
        indices = cupy.empty((triangles, 3), cupy.int32)
        self.launch("emit_vertices", self.words, self.signs, before, positions, *self.tables)
        self.launch("emit_triangles", self.words, self.signs, before, self.cases, indices)
        self.wait()
        return positions, indices
