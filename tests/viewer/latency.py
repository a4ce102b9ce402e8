"""Measures how soon the viewer answers, with a picture of 1920 x 1080 and 256 cells.

Run as: latency.py PATH/TO/zeroset SCENE...

The surface of each scene is pulled, and its first slider is dragged. Then the scene is saved
several times with one more shape, so that its structure changes. A .vm tape is only ray-traced.
"""

import itertools
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from driver import Viewer, save, virtual_display

WINDOW = (1920 + 270, 1080 + 72)  # The picture, and the panels without the inspector.
FIRST_SLIDER_Y = 119
CHECK_BOX_HEIGHT = 32
STEPS = 20
SAVES = 5
TURNS = 8
COMPILE_SECONDS = 20
PREPARE_SECONDS = 2

# Runs the scene in a function, to add to what it returns.
EDITED = """\
local result = (function() {scene}
end)()
local shape = type(result) == "table" and result[1] or result
for i = 1, {count} do shape = shape - torus(0.1, 0.02):move(0, 0, i / 10) end
return {{ shape, bounds = type(result) == "table" and result.bounds or nil }}
"""


def report(name, meshes):
    stages = ", ".join(
        f"{stage} {statistics.median(mesh['ms'][stage] for mesh in meshes):.2f}"
        for stage in meshes[0]["ms"]
    )
    worst = max(mesh["ms"]["total"] for mesh in meshes)
    cells = min(mesh["resolution"] for mesh in meshes)
    compiled = sum(mesh["kernels_compiled"] for mesh in meshes)
    print(f"  {name}: median ms: {stages}")
    print(f"    worst total {worst:.2f} ms, at least {cells} cells, {compiled} kernels compiled")


def drag(viewer, parameters):
    check_boxes = [isinstance(value, bool) for value in parameters.values()].index(False)
    y = FIRST_SLIDER_Y + CHECK_BOX_HEIGHT * check_boxes
    meshes = []
    with viewer.dragging((40, y), (40, y)):
        viewer.wait("mesh")
        for step in range(1, STEPS + 1):
            time.sleep(0.05)
            viewer.point_at(40 + 10 * step, y)
            meshes.append(viewer.wait("mesh", lambda mesh: mesh["ms"]["scene"] > 0))
    return meshes


def pull(viewer):
    """Hovers along the middle of the picture, and then drags what was last found."""
    viewer.keys("0", "p")
    time.sleep(PREPARE_SECONDS)
    hovers = []
    for x in range(1100, 1300, 10):
        viewer.catch_up()
        seen = len(viewer.history)
        viewer.point_at(x, 700)
        time.sleep(0.15)
        viewer.catch_up()
        hovers += [(x, event["ms"]) for event in viewer.history[seen:] if event.get("name")]
    times = [ms for _, ms in hovers]
    print(f"  hover: median {statistics.median(times):.2f} ms, worst {max(times):.2f} ms")
    x = hovers[-1][0]
    meshes = []
    with viewer.dragging((x, 700), (x, 700)):
        for step in range(1, STEPS + 1):
            time.sleep(0.05)
            viewer.point_at(x + 4 * step, 700 - 4 * step)
            meshes.append(viewer.wait("mesh", lambda mesh: mesh["ms"]["scene"] > 0))
        viewer.keys("Escape", "Escape")
    viewer.wait("mesh", unsaved=False)
    print(f"  first step of a pull: {meshes[0]['ms']['total']:.2f} ms")
    return meshes


def edit(viewer, path, text):
    meshes = []
    for count in range(1, SAVES + 1):
        time.sleep(0.2)
        save(path, EDITED.format(scene=text, count=count))
        meshes.append(viewer.wait("mesh", lambda mesh: mesh["ms"]["scene"] > 0))
    return meshes


def first_rays(viewer, is_on_gpu):
    """Turns the camera until the scene's own kernel has compiled, and then a few times more.

    A scene of several kernels has none for rays, so this gives up on it after a while.
    """
    deadline = time.monotonic() + (COMPILE_SECONDS if is_on_gpu else 0)
    times = {"interpreted": [], "compiled": []}
    for view in itertools.cycle("0123"):
        viewer.keys(view)
        rays = viewer.wait("rays", samples=1)
        times[rays["evaluator"]].append(rays["first_ms"])
        has_given_up = time.monotonic() > deadline and len(times["interpreted"]) >= TURNS
        if len(times["compiled"]) == TURNS or (has_given_up and not times["compiled"]):
            return times
        viewer.wait("rays", lambda rays: rays["samples"] > 1)


def measure(program, display, scene, folder):
    path = Path(folder) / scene.name
    text = scene.read_text()
    save(path, text)
    bounds = ["--bounds", "-1,-1,-1,1,1,1"] if scene.suffix == ".vm" else []
    with Viewer(program, display, folder, [path.name, *bounds], WINDOW) as viewer:
        viewer.focus()
        mesh = viewer.wait_for_mesh()
        print(f"{scene.name}: {mesh['triangles']} triangles on {mesh['device']}")
        viewer.keys("t", "2")
        viewer.wait("rays", samples=1)
        for evaluator, times in first_rays(viewer, not mesh["device"].startswith("CPU")).items():
            if times:
                print(f"  first ray-traced frame, {evaluator}: {statistics.median(times):.2f} ms")
        viewer.keys("r")
        if mesh["parameters"]:
            report("pull", pull(viewer))
            report("slider", drag(viewer, mesh["parameters"]))
            report("save", edit(viewer, path, text))
        print(f"  downloaded: {viewer.last('mesh')['downloaded_bytes']} bytes")


if __name__ == "__main__":
    with virtual_display() as name, tempfile.TemporaryDirectory() as scratch:
        for argument in sys.argv[2:]:
            measure(os.path.abspath(sys.argv[1]), name, Path(argument), scratch)
