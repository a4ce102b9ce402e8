"""Warm times against resolution and against the number of primitives, as an SVG file."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from table import Row, distinct, sweeps

MARKERS = "os^Dv<>PX*"


def draw_sweep(axes: Axes, key: str, rows: list[Row], meshers: list[str]) -> None:
    for mesher in distinct(rows, "mesher"):
        points = sorted((row[key], row["warm"]) for row in rows if row["mesher"] == mesher)
        index = meshers.index(mesher)
        axes.loglog(
            *zip(*points, strict=True),
            label=mesher,
            color=f"C{index}",
            marker=MARKERS[index % len(MARKERS)],
            linewidth=2.5 if mesher.startswith("zeroset") else 1.2,
        )
    steps = sorted(distinct(rows, key))
    axes.set_xticks(steps, [f"{step:,}" for step in steps])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)


def draw(rows: list[Row], path: Path) -> None:
    panels = sweeps(rows)
    if not panels:
        raise ValueError("nothing was timed")
    meshers = distinct([row for row in rows if row["warm"]], "mesher")
    figure = Figure(figsize=(4.5 * len(panels), 4.4), layout="constrained")
    (across,) = figure.subplots(1, len(panels), sharey=True, squeeze=False)
    for axes, (title, key, own) in zip(across, panels, strict=True):
        draw_sweep(axes, key, own, meshers)
        axes.set_xlabel(title)
    across[0].set_ylabel("warm time in milliseconds; lower is faster")
    lines = {line.get_label(): line for axes in across for line in axes.lines}
    figure.legend(handles=list(lines.values()), loc="outside upper center", ncols=4, frameon=False)
    # The same results then give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "zeroset", "svg.fonttype": "none"}):
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})
