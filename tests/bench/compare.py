#!/usr/bin/env python3
"""Times zeroset and other meshers on the same scenes and grids, and prints Markdown tables.

Needs NumPy, SciPy and a C compiler with OpenMP; the chart needs Matplotlib. A peer that is not
installed is skipped. Peers on the GPU need CuPy, and libfive needs LIBFIVE=/path/to/libfive.so.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cases import Case, Result, Skipped, plan
from product import Zeroset
from table import report
from volumes import sampled_volume
from worker import Peer

BACK_ENDS = {"zeroset-cuda": "cuda", "zeroset-cpu": "cpu"}
PEERS = {
    "own-dense-baseline": "peers.dense",
    "diso": "peers.diso",
    "isoext": "peers.isoext",
    "libfive": "peers.libfive",
    "scikit-image": "peers.scikit_image",
    "manifold3d": "peers.manifold3d",
}
MESHERS = [*BACK_ENDS, *PEERS]


def mesher_name(text: str) -> str:
    name, colon, threads = text.partition(":")
    if name not in MESHERS or (colon and not (name == "zeroset-cpu" and threads.isdigit())):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(MESHERS)}, zeroset-cpu:THREADS")
    return text


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tapes", nargs="*", type=Path, metavar="TAPE.vm", help="more scenes, meshed within ±1")
    add("--zeroset", default="zeroset", metavar="PROGRAM", help="default: the one on the PATH")
    add("--meshers", nargs="+", type=mesher_name, default=MESHERS, help=" ".join(MESHERS))
    add("--scenes", nargs="+", metavar="NAME", help="only these, as in: drilled blobs")
    add("--resolution", type=int, default=1024, help="cells along a side, in the main table")
    add("--seconds", type=float, default=60, help="the time allowed for one case")
    add("--save", type=Path, metavar="FILE.json", help="keep the results, updated after each case")
    add("--load", type=Path, nargs="+", metavar="FILE.json", help="show these; measure nothing")
    add("--chart", type=Path, metavar="FILE.svg", help="draw the chart")
    options = parser.parse_args()
    if not options.load and not shutil.which(options.zeroset):
        parser.error(f"there is no program {options.zeroset}: give its path with --zeroset")
    for path in [*options.tapes, *(options.load or [])]:
        if not path.is_file():
            parser.error(f"there is no file {path}")
    if options.resolution < 32:
        parser.error("the resolution must be at least 32")
    return options


def open_mesher(name: str, options: argparse.Namespace) -> Zeroset | Peer:
    if name in PEERS:
        return Peer(PEERS[name], options.seconds)
    name, _, threads = name.partition(":")
    flags = ["--backend", BACK_ENDS[name], *(["--threads", threads] if threads else [])]
    return Zeroset(options.zeroset, flags, options.seconds)


def reference_volumes(cases: list[Case], options: argparse.Namespace) -> dict[str, Any]:
    volumes = {}
    for case in (case for case in cases if case.in_table):
        try:
            volumes[case.label] = sampled_volume(case)
        except Skipped:
            try:
                zeroset = Zeroset(options.zeroset, ["--backend", "cpu"], options.seconds)
                volumes[case.label] = zeroset.sampled_volume(case)
            except Skipped as reason:
                print(f"no volume for {case.label}: {reason}", file=sys.stderr)
    return volumes


def measure_row(name: str, mesher: Zeroset | Peer, case: Case) -> dict[str, Any]:
    try:
        result = mesher.measure(case)
    except Skipped as reason:
        result = Result(skipped=str(reason))
    outcome = result.skipped or f"{result.warm:.3f} ms"
    print(f"{name}: {case.label} at {case.resolution}: {outcome}", file=sys.stderr)
    grid = {"resolution": case.resolution, "count": case.count, "in_table": case.in_table}
    return {"mesher": name, "scene": case.label, **grid, **asdict(result)}


def measure_all(options: argparse.Namespace) -> dict[str, Any]:
    cases = plan(options.resolution, options.tapes)
    cases = [case for case in cases if not options.scenes or case.path.stem in options.scenes]
    results: dict[str, Any] = {"volumes": reference_volumes(cases, options), "rows": []}
    for name in options.meshers:
        with closing(open_mesher(name, options)) as mesher, tempfile.TemporaryDirectory() as cache:
            os.environ.update(CUPY_CACHE_DIR=cache, CUDA_CACHE_DISABLE="1")  # For cold times.
            for case in cases:
                results["rows"].append(measure_row(name, mesher, case))
                if options.save:
                    save(results, options.save)
    return results


def save(results: dict[str, Any], path: Path) -> None:
    draft = path.with_name(path.name + ".part")
    draft.write_text(json.dumps(results, indent=1) + "\n")
    draft.replace(path)


def load(paths: list[Path]) -> dict[str, Any]:
    """Where two files have measured the same thing, the later one counts."""
    volumes, rows = {}, {}
    for path in paths:
        saved = json.loads(path.read_text())
        volumes |= saved["volumes"]
        rows |= {(row["mesher"], row["scene"], row["resolution"]): row for row in saved["rows"]}
    return {"volumes": volumes, "rows": list(rows.values())}


def main() -> None:
    options = parse_arguments()
    results = load(options.load) if options.load else measure_all(options)
    print(report(results))
    if options.chart:
        try:
            from chart import draw

            draw(results["rows"], options.chart)
        except (ImportError, ValueError) as failure:
            sys.exit(f"no chart: {failure}")


if __name__ == "__main__":
    main()
