"""Warm times against resolution and against the number of primitives, as an SVG file."""

from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from plan import ON_GPU, SWEPT_SCENE
from table import Row, distinct, having

MARKERS = "os^Dv<>PX*"


class Sweep(NamedTuple):
    title: str
    key: str  # What varies along it.
    rows: list[Row]


def sweeps(rows: list[Row]) -> list[Sweep]:
    by_cells = having(rows, scene=SWEPT_SCENE)
    found = [Sweep(f"{SWEPT_SCENE}, by cells along a side", "resolution", by_cells)]
    blobs = [row for row in rows if row["count"]]
    for cells in distinct(blobs, "resolution"):
        alike = having(blobs, resolution=cells)
        found.append(Sweep(f"blobs at {cells} cells, by number of balls", "count", alike))
    return [sweep for sweep in found if sweep.rows]


def draw_sweep(axes: Axes, sweep: Sweep, meshers: list[str]) -> None:
    for mesher in distinct(sweep.rows, "mesher"):
        points = sorted((row[sweep.key], row["warm"]) for row in having(sweep.rows, mesher=mesher))
        index = meshers.index(mesher)
        axes.loglog(
            *zip(*points, strict=True),
            label=mesher,
            color=f"C{index}",
            marker=MARKERS[index % len(MARKERS)],
            linestyle="solid" if mesher in ON_GPU else "dashed",
            linewidth=2.5 if mesher.startswith("zeroset") else 1.2,
        )
    steps = sorted(distinct(sweep.rows, sweep.key))
    axes.set_xticks(steps, [f"{step:,}" for step in steps])
    axes.set_xlabel(sweep.title)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)


def draw(rows: list[Row], path: Path) -> None:
    # zeroset on fewer threads is for the tables alone.
    timed = [row for row in rows if row["warm"] and ":" not in row["mesher"]]
    panels = sweeps(timed)
    if not panels:
        raise ValueError("nothing was timed for it")
    figure = Figure(figsize=(4.5 * len(panels), 4.6), layout="constrained")
    (across,) = figure.subplots(1, len(panels), sharey=True, squeeze=False)
    for axes, sweep in zip(across, panels, strict=True):
        draw_sweep(axes, sweep, distinct(timed, "mesher"))
    across[0].set_ylabel("warm milliseconds; dashed lines are on the CPU")
    lines = {line.get_label(): line for axes in across for line in axes.lines}
    figure.legend(handles=list(lines.values()), loc="outside upper center", ncols=4, frameon=False)
    # The same results then give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "zeroset", "svg.fonttype": "none"}):
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})
