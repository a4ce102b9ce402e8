"""A peer's field compiled for the CPU, with vector instructions and a thread for each core."""

import ctypes
import os
import subprocess
import sysconfig
import tempfile
from typing import Any

from cases import Case
from fields import field_of, kernel_text

FLAGS = ["-O3", "-march=native", "-ffast-math", "-fopenmp", "-fPIC"]
PYTHON_HEADERS = sysconfig.get_path("include")


class HostField:
    def __init__(self, case: Case, kernels: str) -> None:
        self.field = field_of(case)  # Owns the tables.
        tables = (self.field.starts, self.field.items)
        self.tables = [ctypes.c_void_p(table.ctypes.data) for table in tables]
        self.library = compile_library(self.field.source + kernel_text(kernels))

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        """Calls a function of the kernels, with the tables as its last arguments."""
        function = getattr(self.library, name)
        function.restype = result
        return function(*arguments, *self.tables)


def compile_library(source: str) -> ctypes.PyDLL:
    compiler = os.environ.get("CC", "cc")
    with tempfile.TemporaryDirectory() as folder:
        code, library = f"{folder}/field.o", f"{folder}/field.so"
        build = [compiler, *FLAGS, "-I", PYTHON_HEADERS, "-c", "-x", "c", "-", "-o", code]
        subprocess.run(build, input=source, text=True, check=True)
        # Linked with -ffast-math, it would change the rounding of the whole process.
        subprocess.run([compiler, "-shared", "-fopenmp", code, "-lm", "-o", library], check=True)
        return ctypes.PyDLL(library)
