"""Measures a peer in a process of its own, so that it can crash or be stopped."""

import gc
import importlib
import multiprocessing
import statistics
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from cases import Case, Result, Skipped
from peers import Mesher
from volumes import mesh_volume

REPEAT = 9
ENOUGH_MS = 1000  # A peer is not run again once it has been meshing for this long.


def timed(action: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return action(*arguments), 1000 * (time.perf_counter() - start)


def measure(make: Callable[[Case], Mesher], case: Case) -> Result:
    mesher, setup = timed(make, case)
    mesh, first = timed(mesher.mesh)
    # On a GPU the first run compiles. On a CPU it does not, and a long one can stand for the rest.
    times = [first] if first > ENOUGH_MS and not mesher.on_gpu else []
    while len(times) < REPEAT and sum(times) < ENOUGH_MS:
        del mesh  # Lets its memory be used again.
        mesh, took = timed(mesher.mesh)
        times.append(took)
    result = Result(warm=statistics.median(times), cold=setup + first, device=mesher.device)
    if case.in_table:
        positions, triangles = mesher.arrays(mesh)
        result.triangles, result.volume = len(triangles), mesh_volume(positions, triangles)
        result.download = timed(mesher.arrays, mesh)[1] if mesher.on_gpu else None
    return result


def serve(module: str, pipe: Connection) -> None:
    while True:
        case = pipe.recv()
        try:
            pipe.send(measure(importlib.import_module(module).Mesher, case))
        except (Skipped, ImportError) as reason:
            pipe.send(Result(skipped=str(reason)))
        except Exception as failure:
            pipe.send(f"{type(failure).__name__}: {failure}")
        gc.collect()


class Peer:
    def __init__(self, module: str, seconds: float) -> None:
        self.module, self.seconds = module, seconds
        self.process: multiprocessing.process.BaseProcess | None = None

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(self.module, far_end), daemon=True)
        self.process.start()
        far_end.close()

    def measure(self, case: Case) -> Result:
        if self.process is None:
            self.start()
        try:
            self.pipe.send(case)
            in_time = self.pipe.poll(self.seconds)
            answer = self.pipe.recv() if in_time else f"took over {self.seconds:g} s"
        except (EOFError, OSError):
            answer = "crashed"
        if isinstance(answer, Result):
            return answer
        self.close()  # A failure can leave CUDA unusable in that process.
        raise Skipped(answer)

    def close(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.join()
            self.process = None
