"""The slice command's three formats."""

import ast
import math
import re
import struct
import zlib
from array import array
from xml.etree import ElementTree

from harness import BALL, TWO_PARTS, CommandTest

SVG = "{http://www.w3.org/2000/svg}"


def loops_of(path):
    loops = path.get("d").split("Z")
    assert not loops.pop().strip()
    points = [re.findall(r"[ML](\S+) ([^ML]+)", loop) for loop in loops]
    return [[(float(x), -float(y)) for x, y in loop] for loop in points]


def area_of(loop):
    return sum(loop[i - 1][0] * y - x * loop[i - 1][1] for i, (x, y) in enumerate(loop)) / 2


def read_png(path):
    """The rows of a grey picture, in which no row is filtered by more than its neighbours."""
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    packed, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    raw, rows = zlib.decompress(packed), [[0] * (width + 1)]
    for start in range(0, len(raw), width + 1):
        row = [0]
        for x in range(1, width + 1):
            left, up, corner = row[-1], rows[-1][x], rows[-1][x - 1]
            paeth = min([left, up, corner], key=lambda near: abs(left + up - corner - near))  # noqa: B023
            row.append((raw[start + x] + [0, left, up, (left + up) // 2, paeth][raw[start]]) % 256)
        rows.append(row)
    assert len(rows) == height + 1
    return [row[1:] for row in rows[1:]]


class Slices(CommandTest):
    def test_outlines_are_closed_and_keep_corners(self):
        name = self.scene("return box(20, 10, 4):rotate('z', 30) - cone(2, 4, 4):move(3, 2, 0)")
        self.zeroset("slice", name, "-o", "a.svg", "--z", 1, "--cell", 0.25)
        svg = ElementTree.parse(self.folder / "a.svg").getroot()
        self.assertEqual(svg.get("width"), svg.get("viewBox").split()[2] + "mm")
        plate, hole = loops_of(svg.find(f"{SVG}path"))
        self.assert_near(area_of(plate), 200, 1e-4)
        self.assertLess(len(plate), 12)
        for point in hole:
            self.assert_near(math.dist(point, (3, 2)), 3.5, 1e-4)
        self.assert_near(area_of(hole), -math.pi * 3.5**2, 0.003)

    def test_each_part_has_a_path_and_bounds_cut_it(self):
        words = ["slice", self.scene(TWO_PARTS), "-o", "a.svg", "--z", 4, "--cell", 0.3]
        self.zeroset(*words, "--bounds", "0,-6,0,6,6,6")
        paths = ElementTree.parse(self.folder / "a.svg").findall(f"{SVG}path")
        self.assertEqual([path.findtext(f"{SVG}title") for path in paths], ['a <&" b', "pin"])
        self.assert_near(area_of(loops_of(paths[0])[0]), 50, 2e-3)

    def test_layers_are_seen_from_above(self):
        name = self.scene("return box(4, 2, 1):move(2, 1, 0.5) + box(1, 1, 2):move(0.5, 1.5, 1)")
        words = ["slice", name, "-o", "out", "--cell", 1, "--bounds", "0,0,0,4,2,2"]
        self.assertEqual(self.result(*words, "--layer", 0.5)["layers"], 4)
        layers = [read_png(path) for path in sorted((self.folder / "out").iterdir())]
        self.assertEqual(layers, 2 * [2 * [4 * [255]]] + 2 * [[[255, 0, 0, 0], [0, 0, 0, 0]]])
        self.assertIn("earlier stack", self.result(*words)["warnings"][0])
        self.zeroset("slice", name, "-o", "cut.SVG", "--layer", 1)
        self.assertEqual(self.files(), ["cut-00000.svg", "cut-00001.svg", "out", "scene.lua"])

    def test_bounds_that_cut_the_solid_give_a_warning(self):
        words = ["slice", self.scene("return box(4)"), "--cell", 0.5]
        for bounds, in_picture, in_stack in [
            ("-2,-2,-2,2,2,2", False, False),
            ("-1.9,-3,-3,3,3,3", True, True),
            ("-3,-3,-3,3,1.9,3", True, True),
            ("-3,-3,-1.9,3,3,3", False, True),
            ("-3,-3,-3,3,3,1.9", False, True),
        ]:
            for output, clipped in [("a.png", in_picture), ("a.svg", in_picture), ("b", in_stack)]:
                warnings = self.result(*words, "-o", output, f"--bounds={bounds}")["warnings"]
                self.assertEqual("clipped" in str(warnings), clipped, (bounds, output))

    def test_a_shared_face_leaves_no_gap(self):
        """The cut lies in one such face, and a row of pixels in another."""
        name = self.scene("return box(4, 1.5, 0.3):array(2, { 0, 1.5, 0 }):array(2, { 0, 0, 0.3 })")
        self.zeroset("slice", name, "-o", "a.png", "--cell", 1)
        self.assertEqual(read_png(self.folder / "a.png"), 3 * [4 * [255]])
        for flags in [[], ["--z", -0.15], ["--z", -0.15, "--bounds=-3,-3,-0.15,3,3,1"]]:
            self.zeroset("slice", name, "-o", "a.svg", "--cell", 0.2, *flags)
            (loop,) = loops_of(ElementTree.parse(self.folder / "a.svg").find(f"{SVG}path"))
            self.assert_near(area_of(loop), 12, 1e-3)

    def test_npy_holds_the_field(self):
        words = ["slice", self.scene(BALL), "-o", "a.npy", "--cell", 2, "--bounds=0,0,0,4,6,8"]
        self.assertEqual(self.result(*words)["origin"], [1, 1, 1])
        data = (self.folder / "a.npy").read_bytes()
        self.assertEqual(data[:10], b"\x93NUMPY\1\0\x76\0")
        self.assertEqual(ast.literal_eval(data[10:128].decode().strip())["shape"], (4, 3, 2))
        expected = [
            math.hypot(x, y, z) - 10 for z in (1, 3, 5, 7) for y in (1, 3, 5) for x in (1, 3)
        ]
        self.assertLess(math.dist(array("f", data[128:]), expected), 1e-4)

    def test_an_empty_slice_writes_nothing(self):
        words = ["slice", self.scene(BALL), "--bounds", "20,20,20,30,30,30", "--cell", 2]
        for output in ["a.svg", "a.png", "a.npy"]:
            self.refused("empty", *words, "-o", output)
        self.refused("empty", *words, "-o", "a.png", "--layer", 1)
        self.refused("outside the bounds", *words, "-o", "a.svg", "--z", 0)
        self.assertEqual(self.files(), ["scene.lua"])
