"""Results as Markdown."""

from typing import Any

from cases import SWEPT_SCENE

Row = dict[str, Any]

LEGEND = """\
Times are in milliseconds. Warm is the median time to evaluate the field and leave an indexed mesh
in the device's memory. Cold is a first run with empty caches: loading, compiling and meshing, but
not starting CUDA or Python. Write is to a binary PLY file. Volumes are compared with an estimate
from random samples of the field, whose standard error follows the ±."""


def milliseconds(time: float | None) -> str:
    if time is None:
        return ""
    return f"{time:,.0f}" if time >= 99.95 else f"{time:#.3g}"


def markdown(headings: list[str], lines: list[list[str]], text_columns: int) -> str:
    rule = ["---"] * text_columns + ["---:"] * (len(headings) - text_columns)
    cells = ([cell.replace("|", "\\|") for cell in line] for line in [headings, rule, *lines])
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def distinct(rows: list[Row], key: str) -> list[Any]:
    return list(dict.fromkeys(row[key] for row in rows))


def volume_error(row: Row, references: dict[str, list[float]]) -> str:
    if row["scene"] not in references:
        return ""
    volume, error = references[row["scene"]]
    return f"{100 * (row['volume'] / volume - 1):+.3f} ± {100 * error / volume:.3f}%"


def main_table(rows: list[Row], references: dict[str, list[float]]) -> str:
    times = ["warm", "cold", "download", "write"]
    scenes = distinct(rows, "scene")
    lines = [
        [row["scene"], row["mesher"], str(row["resolution"])]
        + [milliseconds(row[time]) for time in times]
        + [f"{row['triangles']:,}", volume_error(row, references)]
        for row in sorted(rows, key=lambda row: (row["resolution"], scenes.index(row["scene"])))
    ]
    headings = ["Scene", "Mesher", "Cells", *map(str.title, times), "Triangles", "Volume error"]
    return markdown(headings, lines, 2)


def sweeps(rows: list[Row]) -> list[tuple[str, str, list[Row]]]:
    """For each series of warm times: its title, the key that varies, and its rows."""
    timed = [row for row in rows if row["warm"]]
    swept = [row for row in timed if row["scene"] == SWEPT_SCENE]
    found = [(f"{SWEPT_SCENE}, by cells along a side", "resolution", swept)] if swept else []
    blobs = [row for row in timed if row["count"]]
    for cells in distinct(blobs, "resolution"):
        alike = [row for row in blobs if row["resolution"] == cells]
        found.append((f"blobs at {cells} cells, by number of balls", "count", alike))
    return found


def sweep_table(title: str, key: str, rows: list[Row]) -> str:
    steps = sorted(distinct(rows, key))
    warm = {(row["mesher"], row[key]): row["warm"] for row in rows}
    lines = [
        [mesher, *(milliseconds(warm.get((mesher, step))) for step in steps)]
        for mesher in distinct(rows, "mesher")
    ]
    return markdown([f"Warm: {title}", *(f"{step:,}" for step in steps)], lines, 1)


def notes(rows: list[Row]) -> str:
    lines = []
    for mesher in distinct(rows, "mesher"):
        own = [row for row in rows if row["mesher"] == mesher]
        lines += [f"- {mesher}: {device}." for device in distinct(own, "device") if device]
        for reason in filter(None, distinct(own, "skipped")):
            missed = [row for row in own if row["skipped"] == reason]
            names = "; ".join(f"{row['scene']} at {row['resolution']}" for row in missed)
            what = "everything" if len(missed) == len(own) else names
            lines.append(f"- {mesher} skipped {what}: {' '.join(reason.split())}.")
    return "\n".join(lines)


def report(results: dict[str, Any]) -> str:
    rows = results["rows"]
    tabled = [row for row in rows if row["in_table"] and not row["skipped"]]
    tables = [main_table(tabled, results["volumes"]), LEGEND]
    return "\n\n".join([*tables, *(sweep_table(*sweep) for sweep in sweeps(rows)), notes(rows)])
