"""The export command: how it chooses a grid, and what it says when it misses its tolerance."""

import math
import signal
import statistics
import subprocess
import time

from harness import (
    BALL,
    PROGRAM,
    CommandTest,
    defers_interrupts,
    read_obj,
    read_ply,
    read_stl,
    volume_of,
)

PLATE = "return box(24, 12, 3)"
ROLLER = "return box(24, 12, 3) - cylinder(4.5, 10) + cylinder(4, 3)"
BIG_AND_SMALL = "return { parts = { big = box(20), small = box(1):move(14, 0, 0) }, %s }"


class Export(CommandTest):
    def export(self, text, *flags, output="a.stl"):
        return self.result("export", self.scene(text), "-o", output, *flags)

    def assert_met(self, result):
        self.assertEqual((result["met"], result["warnings"]), (True, []))
        self.assertLessEqual(result["deviation"], result["tolerance"])

    def assert_missed(self, result, cause):
        (warning,) = result["warnings"]
        self.assertIs(result["met"], False)
        self.assertRegex(warning, rf"not met.* up to \S+ mm .* at \S+, \S+, \S+.*{cause}")
        self.assert_closed(read_stl(self.folder / "a.stl"))

    def test_a_ball_is_small_and_within_its_tolerance(self):
        result = self.export(BALL, "--tolerance", 0.1)
        self.assert_met(result)
        triangles = read_stl(self.folder / "a.stl")
        self.assert_closed(triangles)
        self.assertEqual(result["triangles"], len(triangles))
        self.assertLess(len(triangles), 1500)
        for corners in triangles:
            for point in [*corners, [sum(axis) / 3 for axis in zip(*corners, strict=True)]]:
                self.assertAlmostEqual(math.hypot(*point), 10, delta=0.1)
        plain = self.result("mesh", "scene.lua", "-o", "b.stl", "--cell", 2)
        self.assertLessEqual(plain.keys(), result.keys())
        self.assertEqual(plain["ms"].keys(), result["ms"].keys())

    def test_the_tolerance_is_the_flags_or_the_scenes_or_by_size(self):
        text = "return { box(10), tolerance = 0.2, cell = 4 }"
        self.assertEqual(self.export(text, "--tolerance", 0.1)["tolerance"], 0.1)
        result = self.export(text)
        self.assert_met(result)  # The scene's cell is no limit.
        self.assertEqual(result["tolerance"], 0.2)
        self.assertNotIn("tolerance", self.result("mesh", "scene.lua", "-o", "b.stl"))
        self.assert_near(self.export("return box(50, 1, 1)")["tolerance"], 0.01, 0.01)

    def test_each_part_has_its_own_size(self):
        text = "return { parts = { a = box(50, 1, 1), b = box(5, 0.1, 0.1):move(0, 90, 0) } }"
        result = self.export(text, output="a.obj")
        self.assert_met(result)
        self.assert_near(result["tolerance"], 0.01, 0.01)
        self.assert_near(result["bounds"][4], 90.05, 1e-4)
        obj = read_obj(self.folder / "a.obj")
        self.assertEqual((obj["o"], len(obj["f"])), ([["a"], ["b"]], 24))
        self.assert_near(self.export(text, "--part", "b")["tolerance"], 0.001, 0.01)

    def test_loose_bounds_do_not_coarsen_and_tight_ones_cap(self):
        text = "return { box(50, 1, 1), bounds = { { -900, -900, -900 }, { 900, 900, 900 } } }"
        self.assert_near(self.export(text)["tolerance"], 0.01, 0.01)
        result = self.export("return box(10)", "--tolerance=0.1", "--bounds=-9,-9,-9,9,9,0")
        self.assertTrue(result["met"])
        self.assertRegex("".join(result["warnings"]), "^the solid is clipped[^:]*$")
        self.assert_near(volume_of(read_stl(self.folder / "a.stl")), 500, 0.002)

    def test_a_coarse_tolerance_keeps_a_small_or_thin_part(self):
        for text, volume in [("return box(1)", 1), ("return box(10, 10, 0.2)", 20)]:
            self.assert_met(self.export(text, "--tolerance", 5))
            self.assert_near(volume_of(read_stl(self.folder / "a.stl")), volume, 0.2)

    def test_a_grid_that_is_held_back_is_one_warning(self):
        for flag, cause in [
            ("--cell=1", "cell size that was given"),
            ("--resolution=24", "resolution that was given"),
            ("--grid-limit=24", "limit on the grid"),
        ]:
            result = self.export(PLATE, "--tolerance", 0.04, flag)
            self.assert_missed(result, f"0.22 mm.*{cause} allows only 1 mm")
        self.assert_met(self.export(PLATE, "--tolerance", 0.04, "--cell", 0.001))

    def test_float32_and_absurd_tolerances_coarsen_the_grid(self):
        far = self.export("return box(10):move(200000, 0, 0)", "--tolerance", 0.001)
        self.assert_missed(far, "float32")
        absurd = self.export("return box(50, 2, 2)", "--tolerance", 1e-30)
        self.assert_missed(absurd, "size of the surface")

    def test_only_the_worst_part_is_warned_of(self):
        result = self.export(BIG_AND_SMALL % "tolerance = 0.01", "--resolution=10", output="a.3mf")
        (warning,) = result["warnings"]
        self.assertIn('not met in the part "big"', warning)

    def test_a_part_outside_the_bounds_is_named(self):
        text = BIG_AND_SMALL % "tolerance = 0.2, bounds = { { -11, -11, -11 }, { 11, 11, 11 } }"
        result = self.export(text, output="a.glb")
        self.assertTrue(result["met"])
        self.assertEqual(result["warnings"], ['the part "small" has no surface on this grid'])

    def test_strict_writes_nothing(self):
        (self.folder / "a.stl").write_text("old")
        words = ["export", self.scene(PLATE), "--tolerance", 0.04, "--strict"]
        for output in [["a.stl"], ["b.3mf"], ["-", "--format=obj"]]:
            done = self.zeroset(*words, "--cell", 1, "-o", *output, status=1)
            self.assertRegex(done.said, "error: the tolerance of 0.04 mm is not met")
            self.assertEqual(done.stdout, b"")
        self.assertEqual((self.folder / "a.stl").read_text(), "old")
        self.assertEqual(self.files(), ["a.stl", "scene.lua"])
        self.assert_met(self.result(*words, "-o", "a.stl"))

    def test_edge_gives_even_triangles(self):
        self.assert_met(self.export("return box(10)", "--tolerance", 0.05, "--edge", 1))
        triangles = read_stl(self.folder / "a.stl")
        sides = [math.dist(t[i], t[i - 1]) for t in triangles for i in range(3)]
        self.assert_near(statistics.median(sides), 1, 0.3)
        self.assertLess(max(sides), 2)
        self.assert_near(volume_of(triangles), 1000, 0.001)

    def test_threads_and_pipes_change_no_byte(self):
        self.export(ROLLER, "--tolerance=0.04", "--threads=3", output="a.ply")
        words = ["export", "scene.lua", "--tolerance=0.04", "--threads=1", "--format=ply"]
        piped = self.zeroset(*words, "-o", "-").stdout
        self.assertEqual(piped, (self.folder / "a.ply").read_bytes())
        self.assert_closed(read_ply(piped)[1])

    def test_slabs_leave_no_seam(self):
        result = self.export(BALL, "--tolerance", 0.04, "--memory", "4M")
        self.assertTrue(result["met"])
        self.assertGreater(result["pieces"], 1)
        self.assert_closed(read_stl(self.folder / "a.stl"))

    def test_bad_input_is_named(self):
        words = ["export", self.scene(BALL), "-o", "a.stl"]
        self.refused("export needs -o", *words[:2], status=2)
        self.refused("no option --sharp", *words, "--sharp", status=2)
        for flag in ["--tolerance=0", "--edge=-1", "--tolerance=nan"]:
            self.refused("positive number", *words, flag, status=2)
        self.refused("no surface", *words, "--tolerance=0.5", "--bounds=20,20,20,30,30,30")
        self.refused("cannot write missing/a.stl", *words, "-o", "missing/a.stl")
        for text, cause in [
            ("return box(1) - box(2)", "empty"),
            ("return half_space('z')", "endless"),
            ("return box(1):move(1e9, 0, 0)", "float32"),
        ]:
            self.refused(cause, "export", self.scene(text), "-o", "a.stl")
        self.assertEqual(self.files(), ["scene.lua"])

    def test_ctrl_c_leaves_no_partial_file(self):
        words = ["export", self.scene("return gyroid(4, 0.5) * sphere(30)"), "-o", "a.stl"]
        with subprocess.Popen(
            [PROGRAM, *words, "--quiet", "--backend=cpu"],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while process.poll() is None and not defers_interrupts(process):
                time.sleep(0.002)
            process.send_signal(signal.SIGINT)
            self.assertIn(b"cancelled", process.stderr.read())
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(self.files(), ["scene.lua"])
