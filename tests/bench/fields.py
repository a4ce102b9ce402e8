"""The peers' fields, as source that is both C and CUDA. Each defines `field` of kernels/field.h."""

from typing import NamedTuple

import numpy as np
from cases import FOLDER, LOW, SIDE, Case, Skipped
from formulas import Tape, formula
from scipy.spatial import KDTree

BINS = 64  # Along a side.

C_FORMS = {
    **{f"var-{axis}": axis for axis in "xyz"},
    **{name: name + "f({0})" for name in ("sqrt", "sin", "cos", "exp")},
    "const": "{constant:.9e}F",
    "neg": "-{0}",
    "abs": "fabsf({0})",
    "square": "{0} * {0}",
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "div": "{0} / {1}",
    "min": "fminf({0}, {1})",
    "max": "fmaxf({0}, {1})",
}


class Field(NamedTuple):
    source: str
    starts: np.ndarray = np.zeros(1, np.int32)
    balls: np.ndarray = np.zeros(4, np.float32)


def kernel_text(name: str) -> str:
    return (FOLDER / "kernels" / name).read_text()


def definition(tape: Tape) -> str:
    lines = ["FIELD {"]
    for index, step in enumerate(tape.steps):
        if step.operation not in C_FORMS:
            raise Skipped(f"the peers' fields lack the operation {step.operation}")
        operands = (f"v{operand}" for operand in step.operands)
        value = C_FORMS[step.operation].format(*operands, constant=step.constant)
        lines.append(f"    float v{index} = {value};")
    return "\n".join([*lines, f"    return v{len(tape.steps) - 1};", "}", ""])


def scatter_balls(count: int, shrink: float) -> np.ndarray:
    """Rows of x, y, z and radius, drawn as blobs.lua draws them."""
    modulus, drawn, fractions = 2**31 - 1, 1, []
    for _ in range(4 * count):
        drawn = drawn * 48271 % modulus
        fractions.append(drawn / modulus)
    rows = np.reshape(fractions, (count, 4))
    return np.column_stack([1.6 * rows[:, 1:] - 0.8, shrink * (0.05 + 0.07 * rows[:, 0])])


def bin_balls(balls: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """Lists, for each bin, the balls that come within `reach` of it."""
    width = SIDE / BINS
    middles = LOW + width * (np.indices((BINS,) * 3).reshape(3, -1).T + 0.5)
    radii = balls[:, 3] + reach + width * np.sqrt(3) / 2
    near = KDTree(middles).query_ball_point(balls[:, :3], radii, workers=-1)
    bins = np.concatenate(near)
    owners = np.repeat(np.arange(len(balls)), [len(found) for found in near])
    starts = np.concatenate([[0], np.cumsum(np.bincount(bins, minlength=BINS**3))])
    listed = balls[owners[np.argsort(bins, kind="stable")]]
    return starts.astype(np.int32), listed.astype(np.float32)


def field_of(case: Case) -> Field:
    header = f"#define CELLS {case.resolution}\n" + kernel_text("field.h")
    if case.count is None:
        return Field(header + definition(formula(case)))
    # Trying every ball at every sample would make any peer look slow.
    shrink = (256 / case.count) ** (1 / 3)
    blend = 0.03 * shrink
    header += f"#define BINS {BINS}\n#define BLEND {blend:.9e}F\n"
    tables = bin_balls(scatter_balls(case.count, shrink), reach=2 * blend + case.cell)
    return Field(header + kernel_text("blobs.h"), *tables)
