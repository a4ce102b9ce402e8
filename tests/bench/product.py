"""Measures zeroset through its commands."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from cases import LOW, SIDE, Case, Result, Skipped
from volumes import mesh_volume

PLY_FACE = np.dtype([("sides", "u1"), ("corners", "<i4", 3)])


def read_ply(path: Path, vertices: int, triangles: int) -> tuple[np.ndarray, np.ndarray]:
    """The arrays of a file with no normals or colors, which are the last bytes of it."""
    faces_at = path.stat().st_size - triangles * PLY_FACE.itemsize
    positions = np.fromfile(path, "<f4", 3 * vertices, offset=faces_at - 12 * vertices)
    return positions.reshape(-1, 3), np.memmap(path, PLY_FACE, "r", faces_at)["corners"]


class Zeroset:
    def __init__(self, program: str, flags: list[str], seconds: float) -> None:
        self.program, self.flags, self.seconds = program, flags, seconds

    def run(self, command: str, case: Case, *more: str, cache: str) -> Any:
        bounds = ",".join(map(str, [LOW] * 3 + [LOW + SIDE] * 3))
        words = [self.program, command, str(case.path), "--json", "--quiet", "--bounds", bounds]
        words += ["--resolution", str(case.resolution), *self.flags, *more]
        words += ["--set", f"count={case.count}"] if case.count else []
        environment = {**os.environ, "ZEROSET_CACHE": cache}
        try:
            done = subprocess.run(
                words, env=environment, capture_output=True, text=True, timeout=self.seconds
            )
        except subprocess.TimeoutExpired:
            raise Skipped(f"took over {self.seconds:g} s") from None
        if done.returncode != 0:
            raise Skipped(done.stderr.strip() or f"exit status {done.returncode}")
        return json.loads(done.stdout)

    def first_run(self, case: Case, folder: str) -> Result:
        path = Path(folder) / "mesh.ply"
        made = self.run("mesh", case, "-o", str(path), "--evaluator", "compiled", cache=folder)
        times = made["ms"]
        return Result(
            cold=sum(times[stage] for stage in ("scene", "codegen", "compile", "mesh")),
            download=times["download"] if made["backend"] == "cuda" else None,
            write=times["write"],
            volume=mesh_volume(*read_ply(path, made["vertices"], made["triangles"])),
        )

    def measure(self, case: Case) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            result = self.first_run(case, folder) if case.in_table else Result()
            (row,) = self.run("bench", case, cache=folder)
        result.warm, result.floor = row["mesh_ms"], row["floor_ms"]
        result.triangles, result.working_bytes = row["triangles"], row["working_bytes"]
        result.device = row["device"]
        return result

    def sampled_volume(self, case: Case) -> tuple[float, float]:
        """Coarser than that of volumes.py, but it takes any scene."""
        with tempfile.TemporaryDirectory() as folder:
            found = self.run("measure", Case(case.path, 64, case.count), cache=folder)
        return found["sampled_volume"], found["sampled_error"]

    def close(self) -> None:
        pass  # Each command has ended.
