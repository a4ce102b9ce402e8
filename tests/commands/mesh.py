"""The mesh command: its results, and what it leaves behind when it fails."""

import math
import os
import resource
import signal
import struct
import subprocess
import time

from harness import BALL, PROGRAM, TWO_PARTS, CommandTest, read_obj, read_ply, read_stl, volume_of


class Mesh(CommandTest):
    def mesh(self, text, output, *flags):
        return self.result("mesh", self.scene(text), "-o", output, "--resolution", 48, *flags)

    def test_json_describes_the_file(self):
        result = self.mesh(BALL, "pièce 1.STL", "--set", "r=5", "--backend", "cpu")
        triangles = read_stl(self.folder / "pièce 1.STL")
        self.assert_closed(triangles)
        self.assert_near(volume_of(triangles), 4 / 3 * math.pi * 125, 0.005)
        self.assertEqual(result["triangles"], len(triangles))
        self.assertEqual(result["vertices"], len(triangles) / 2 + 2)
        self.assert_near(result["cell"], 10 / 48, 0.01)
        self.assertEqual((result["backend"], result["evaluator"]), ("cpu", "interpreted"))
        self.assertEqual((result["warnings"], result["kernels_compiled"]), ([], 0))
        self.assertGreater(result["working_bytes"], 12 * result["triangles"])
        stages = {"scene", "codegen", "compile", "mesh", "download", "write"}
        self.assertLessEqual(stages, result["ms"].keys())

    def test_obj_holds_the_same_floats_as_stl(self):
        self.mesh(BALL, "a.stl")
        self.mesh(BALL, "a.obj")
        obj = read_obj(self.folder / "a.obj")
        points = [struct.unpack("3f", struct.pack("3f", *map(float, v))) for v in obj["v"]]
        triangles = [tuple(points[int(c.split("/")[0]) - 1] for c in f) for f in obj["f"]]
        self.assertEqual(triangles, read_stl(self.folder / "a.stl"))
        for point, normal in zip(points, obj["vn"], strict=True):
            self.assertLess(math.dist([x / 10 for x in point], map(float, normal)), 1e-3)

    def test_tuning_changes_no_byte(self):
        text = "return union { box(8), sphere(5):move(4, 0, 0), torus(6, 1), blend = 1 }"
        self.mesh(text, "plain.obj")
        for flags in ["--split 2 --streams 2", "--no-prune --no-cull", "--threads 1"]:
            self.mesh(text, "tuned.obj", *flags.split())
            self.run_tool("cmp", "plain.obj", "tuned.obj")

    def test_auto_says_what_it_chose(self):
        words = ["mesh", self.scene(BALL), "-o", "a.stl", "--cell", 1]
        self.assertRegex(self.zeroset(*words).said, "using (cpu|cuda)")
        self.assertEqual(self.zeroset(*words, "--quiet").said, "")

    def test_flags_override_the_scenes_grid(self):
        name = self.scene("return { sphere(4), cell = 0.5, bounds = {{-5,-5,-5}, {5,5,5}} }")
        words = ["mesh", name, "-o", "a.stl"]
        self.assertEqual(self.result(*words)["cell"], 0.5)
        self.assertEqual(self.result(*words, "--resolution", 40)["cell"], 0.25)
        result = self.result(*words, "--bounds", "-5,-5,-5,5,5,0")
        self.assertIn("clipped", result["warnings"][0])

    def test_a_wall_that_the_grid_misses_is_warned_of(self):
        text = "return box(10) + box(8, 8, 0.03):move(0, 0, 6.13) + box(1):move(0, 0, 8)"
        self.assertRegex(self.mesh(text, "a.stl")["warnings"][0], r"6\.13 is 0\.03 mm.* 0\.015 mm")
        self.assertEqual(self.mesh("return box(4) + box(4):move(4, 0, 0)", "a.stl")["warnings"], [])

    def test_every_wall_that_gets_holes_is_warned_of(self):
        name = self.scene("return sphere(8):shell(0.4)")
        for cell, has_holes in [(0.39, True), (0.3, True), (0.28, False)]:
            result = self.result("mesh", name, "-o", "a.stl", "--cell", cell)
            euler_number = result["vertices"] - result["triangles"] // 2
            self.assertEqual(euler_number != 4, has_holes)
            self.assertEqual("0.4 mm thick" in str(result["warnings"]), has_holes)

    def test_an_acute_edge_is_no_thin_wall(self):
        wedge = "return box(10) * half_space({ -0.35, 0, 0.94 }, -3)"
        self.assertEqual(self.mesh(wedge, "a.stl")["warnings"], [])

    def test_a_hidden_face_is_no_wall_and_no_gap(self):
        stack = "box(20, 20, 10):move(0, 0, 5) + box(20, 20, 10):move(0, 0, 15)"
        self.assertEqual(self.mesh(f"return {stack} - cylinder(5, 19.6)", "a.stl")["warnings"], [])
        pocket = "box(20) - box(10, 10, 0.2):move(0, 0, 9.9)"  # Cut flush, which leaves zeros.
        self.assertEqual(self.mesh(f"return {pocket}", "a.stl")["warnings"], [])

    def test_a_wall_is_measured_through_a_hidden_face(self):
        layer = "box(20, 20, 0.15)"
        text = f"return {layer} + {layer}:move(0, 0, 0.15) + box(2):move(0, 0, 5)"
        self.assertIn("0.3 mm thick", self.mesh(text, "a.stl")["warnings"][0])

    def test_a_gap_that_the_grid_closes_is_warned_of(self):
        plate, roller = "box(60, 30, 6) - cylinder(10.3, 10)", "cylinder(10, 6)"
        (warning,) = self.mesh(f"return {plate} + {roller}", "a.stl")["warnings"]
        self.assertRegex(warning, r"gap at .* is 0\.3 mm wide.* 0\.15 mm")
        finer = self.mesh(f"return {plate} + {roller}", "a.stl", "--resolution", 220)
        self.assertEqual(finer["warnings"], [])
        parts = f"return {{ parts = {{ plate = {plate}, roller = {roller} }} }}"
        self.assertIn("gap", str(self.mesh(parts, "a.stl")["warnings"]))
        self.assertEqual(self.mesh(parts, "a.3mf")["warnings"], [])

    def test_a_concave_edge_is_no_gap(self):
        for angle in [20, 45, 90]:
            leaf = "box(20, 10, 3):move(10, 0, 0)"
            text = f"return {leaf} + {leaf}:rotate('y', {angle})"
            self.assertEqual(self.mesh(text, "a.stl")["warnings"], [])

    def test_parts_are_objects_or_else_one_solid(self):
        self.mesh(TWO_PARTS, "a.obj")
        self.assertEqual(read_obj(self.folder / "a.obj")["o"], [['a_<&"_b'], ["pin"]])
        self.mesh(TWO_PARTS, "a.stl", "--sharp")
        self.assert_near(volume_of(read_stl(self.folder / "a.stl")), 1000 + 32 * math.pi, 0.002)

    def test_pieces_join_by_index_in_a_pipe(self):
        words = ["mesh", self.scene(BALL), "--resolution", 128]
        whole = self.result(*words, "-o", "a.stl")
        cap = ["--memory", "4M"]
        self.assertGreater(self.result(*words, *cap, "-o", "b.stl")["pieces"], 2)
        vertices, triangles = read_ply(self.zeroset(*words, *cap, "-o", "-", "--format=ply").stdout)
        self.assertEqual((len(vertices), len(triangles)), (whole["vertices"], whole["triangles"]))
        self.assert_closed(triangles)
        self.run_tool("cmp", "a.stl", "b.stl")
        self.refused("--memory raises it", *words, "-o", "a.stl", "--memory", "1K")

    def test_a_level_face_fits_a_tight_cap_in_every_pass(self):
        words = ["mesh", self.scene("return cylinder(10, 4)"), "--memory", "12M", "--sharp"]
        for threads in [1, 3]:
            result = self.result(
                *words, "--resolution=160", f"-o={threads}.ply", "--threads", threads
            )
            self.assertGreater(result["pieces"], 2)
        self.run_tool("cmp", "1.ply", "3.ply")
        self.assert_closed(read_ply((self.folder / "1.ply").read_bytes())[1])

    def test_remeshing_past_the_cap_is_warned_of(self):
        name = self.scene("return gyroid(6, 1) * box(20, 20, 2.2)")
        words = ["mesh", name, "-o", "a.stl", "--resolution=60", "--tolerance=0.05", "--memory"]
        self.assertRegex(str(self.result(*words, "2M")["warnings"]), r"about \d+ MiB.*limit of 2")
        self.assertNotIn("memory", str(self.result(*words, "200M")["warnings"]))

    def test_a_tolerance_remeshes_on_the_given_grid(self):
        result = self.mesh("return box(10):rotate('z', 30)", "a.stl", "--tolerance", 0.01)
        self.assertEqual((result["triangles"], result["resolution"], result["met"]), (12, 48, True))
        self.mesh("return box(10):rotate('z', 30)", "b.stl", "--tolerance", 0.01, "--sharp")
        self.run_tool("cmp", "a.stl", "b.stl")

    def test_crossings_of_a_sharp_mesh_are_warned_of(self):
        lens = "(sphere(21):move(0, 0, 19.4) * sphere(21):move(0, 0, -19.4)):rotate({1, 2, 1}, 37)"
        for cap, least_pieces in [("1G", 1), ("6M", 2)]:
            flags = ["--sharp", "--resolution=100", "--memory", cap]
            result = self.mesh(f"return {lens}", "a.stl", *flags)
            self.assertGreaterEqual(result["pieces"], least_pieces)
            self.assertRegex(str(result["warnings"]), r"\d+ triangles cross others, as at \S+, ")
            self.assertEqual(self.mesh("return cylinder(5, 9)", "a.stl", *flags)["warnings"], [])

    def test_a_failure_keeps_the_old_file(self):
        def cap_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000))

        (self.folder / "a.obj").write_text("old")
        words = ["mesh", self.scene(BALL), "-o", "a.obj", "--backend", "cpu"]
        self.refused("no surface", *words, "--bounds", "20,20,20,30,30,30")
        self.refused("limit", *words, "--cell", "1e-7")
        self.refused("cannot write .*a.obj", *words, "--cell", 0.5, preexec_fn=cap_file_size)
        self.refused("cannot write missing/a.obj", *words, "-o", "missing/a.obj")
        self.assertEqual((self.folder / "a.obj").read_text(), "old")
        self.assertEqual(self.files(), ["a.obj", "scene.lua"])

    def test_what_a_scene_reads_is_not_overwritten(self):
        self.mesh("return box(10)", "part.stl", "--resolution", 8)
        self.zeroset("slice", "scene.lua", "-o", "part.svg")
        (self.folder / "link.stl").symlink_to("part.stl")
        self.scene("return import_svg('part.svg'):extrude(1)", "module.lua")
        self.scene("return import_mesh('part.stl') + require('module')")
        before = [(self.folder / name).read_bytes() for name in self.files()]
        for name in self.files():
            self.refused("scene reads", "mesh", "scene.lua", "--format=stl", "-o", f"./{name}")
        self.refused("scene reads", "slice", "scene.lua", "-o", "part.svg")
        self.assertEqual([(self.folder / name).read_bytes() for name in self.files()], before)

    def test_a_hopeless_file_is_refused_with_an_estimate(self):
        words = ["mesh", self.scene(BALL), "--grid-limit", 50000, "--resolution", 50000]
        self.refused(r"about 23\d\d\d million triangles", *words, "-o", "a.stl")
        self.assertEqual(self.files(), ["scene.lua"])

    def test_a_closed_pipe_is_an_error(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        words = ["mesh", self.scene(BALL), "--cell", 1, "-o", "-", "--format", "stl"]
        self.refused("Broken pipe", *words, stdout=writer)
        self.refused("standard output", "kernel", "scene.lua", stdout=writer)

    def test_ctrl_c_leaves_no_partial_file(self):
        (self.folder / "a.obj").write_text("old")
        words = ["mesh", self.scene(BALL), "-o", "a.obj", "--resolution=1400", "--memory=64M"]
        with subprocess.Popen(
            [PROGRAM, *words, "--quiet"],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while len(self.files()) == 2 and process.poll() is None:
                time.sleep(0.002)
            process.send_signal(signal.SIGINT)
            self.assertIn(b"cancelled", process.stderr.read())
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual((self.folder / "a.obj").read_text(), "old")
        self.assertEqual(self.files(), ["a.obj", "scene.lua"])
