"""Records docs/pictures/pull.gif. Run from the root as: record_pull.py PATH/TO/zeroset"""

import os
import shutil
import sys
import tempfile
import time

from driver import Viewer, virtual_display
from PIL import Image, ImageDraw

SIZE = (1000, 640)
STEPS = 6
PULLS = [  # From where to where, in the window: the fillet, the wall and the width.
    ((495, 426), (502, 421)),
    ((722, 468), (722, 450)),
    ((571, 507), (541, 533)),
]
ARROW = [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)]


def frame(viewer, x, y):
    """Waits for the preview to be refined. A screen grab has no cursor, so this draws one."""
    time.sleep(1.2)
    picture = viewer.picture()
    ImageDraw.Draw(picture).polygon([(x + i, y + j) for i, j in ARROW], "white", "black")
    return picture


def record(viewer):
    """Yields each frame, and the milliseconds for which it is shown."""
    viewer.focus()
    viewer.wait_for_mesh()
    viewer.keys("r", "t")
    time.sleep(1)  # The picture must have its new width before it is framed.
    viewer.keys("f", "p")
    time.sleep(1)
    for start, end in PULLS:
        viewer.point_at(*start)
        viewer.wait("hover")
        yield frame(viewer, *start), 1100
        with viewer.dragging(start, start):
            for step in range(1, STEPS + 1):
                place = [a + (b - a) * step // STEPS for a, b in zip(start, end, strict=True)]
                viewer.point_at(*place)
                yield frame(viewer, *place), 110
        viewer.wait("edit")
        yield frame(viewer, *end), 700


if __name__ == "__main__":
    with virtual_display() as display, tempfile.TemporaryDirectory() as folder:
        shutil.copy("scenes/bracket.lua", folder)
        arguments = ["bracket.lua", "--resolution", "160"]
        with Viewer(os.path.abspath(sys.argv[1]), display, folder, arguments, SIZE) as window:
            pictures, times = zip(*record(window), strict=True)
    palette = pictures[-1].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save("docs/pictures/pull.gif", save_all=True, append_images=rest, duration=times, loop=0)
