"""The measure command, against answers known in closed form."""

import math

from harness import TWO_PARTS, CommandTest


class Measure(CommandTest):
    def measure(self, text, *flags, tolerance=1):
        """A coarse tolerance counts bodies on cells of the grid's own size, which is quick."""
        if tolerance:
            text = f"""local result = (function() {text} end)()
                result = type(result) == "table" and result or {{ result }}
                result.tolerance = {tolerance}
                return result"""
        return self.result("measure", self.scene(text), "--resolution", 64, *flags)

    def test_mass_properties_of_a_box(self):
        found = self.measure(
            "return box(10, 20, 30):rotate('z', 45):move(100, 2, 3)", "--density=2"
        )
        for key, expected in [("volume", 6000), ("area", 2200), ("mass", 12)]:
            self.assert_near(found[key], expected, 1e-3)
        self.assertLess(math.dist(found["centroid"], [100, 2, 3]), 0.01)
        expected = [1150, 150, 0, 150, 1150, 0, 0, 0, 500]
        self.assertLess(math.dist(sum(found["inertia"], []), expected), 2)
        self.assertLess(abs(found["sampled_volume"] - 6000), 5 * found["sampled_error"])
        self.assertLess(found["volume_error"], 12)
        self.assert_near(found["thinnest_wall"]["thickness"], 10, 1e-3)

    def test_derivatives_of_each_part_and_of_all(self):
        text = """local s = param("side", 6)
            param("snapped", 1, { step = 1 })
            local b = box(5):move(2 * s, 0, 0):array(param("count", 1), { 0, 9, 0 })
            return { parts = { a = box(s, 5, 5), b = b } }"""
        found = self.measure(text, "--derivatives", "--resolution", 24)
        self.assertIn("'count' has no derivative", str(found["warnings"]))
        a, b = (part["derivatives"] for part in found["parts"])
        self.assertEqual(list(a["volume"]), ["side"])
        self.assert_near(a["volume"]["side"], 25, 1e-3)
        self.assert_near(b["centroid"]["side"][0], 2, 1e-3)
        self.assert_near(found["derivatives"]["area"]["side"], 20, 1e-3)
        self.scene(
            'return { box(param("side", 6), 5, 5, { round = param("r", 0) }), tolerance = 1 }'
        )
        done = self.zeroset("measure", "scene.lua", "--derivatives", "--resolution", 16)
        self.assertIn(b"side: volume 25 mm^3, area 20 mm^2, centroid 0, 0, 0\n", done.stdout)
        self.assertIn("'r' changes no measure", done.said)

    def test_bodies_and_the_thinnest_wall(self):
        text = "return (sphere(10) - sphere(8):move(0, 1.2, 0)) + torus(5, 2):move(0, 0, 14)"
        for flags in [[], ["--memory", "6M"]]:
            found = self.measure(text, *flags)
            self.assertEqual([found[key] for key in ["solids", "cavities", "genus"]], [2, 1, 1])
            self.assert_near(found["thinnest_wall"]["thickness"], 0.8, 0.005)
            self.assertLess(math.dist(found["thinnest_wall"]["at"], [0, 9.6, 0]), 0.5)

    def test_specks_along_an_acute_edge_are_no_bodies(self):
        lens = "(sphere(46):move(0, 0, 45.3) * sphere(46):move(0, 0, -45.3)):rotate({1, 2, 0}, 37)"
        found = self.measure(f"return {lens} + sphere(0.6):move(0, 0, 4)", tolerance=0.02)
        self.assertEqual([found["solids"], found["cavities"], found["genus"]], [2, 0, 0])

    def test_a_speck_smaller_than_a_cell_is_a_body(self):
        found = self.measure("return box(20, 2, 2) + sphere(0.1):move(0, 0, 1.5)", tolerance=0.015)
        self.assertEqual(found["solids"], 2)

    def test_a_gap_that_the_grid_closes_still_separates(self):
        text = "return box(120, 8, 2) - cylinder(2.3, 10) + cylinder(2, 2)"
        found = self.measure(text, tolerance=None)
        self.assertEqual([found[key] for key in ["solids", "cavities", "genus"]], [2, 0, 1])

    def test_a_gap_that_no_grid_finds_still_separates(self):
        text = "return box(20, 20, 2):move(0, 0, 1.01) + box(20, 20, 2):move(0, 0, -1.01)"
        found = self.measure(text, tolerance=0.01)
        self.assertEqual([found[key] for key in ["solids", "cavities", "genus"]], [2, 0, 0])

    def test_a_vast_surface_with_fine_detail_is_counted_in_doubt(self):
        text = """local plates = {}
            for i = 1, 12 do plates[i] = box(20, 20, 0.8):move(0, 0, 1.6 * i) end
            return union(plates) + box(20, 20, 0.8):move(0, 0, 2.415)"""
        warnings = self.measure(text, tolerance=None)["warnings"]
        self.assertTrue("miscounted" in str(warnings), warnings)

    def test_a_mesh_that_is_off_the_sampled_volume_is_warned_of(self):
        coarse = self.measure("return sphere(10)", "--resolution", 8)
        self.assertLess(coarse["volume"], 0.98 * 4000 * math.pi / 3)
        self.assertIn("off the sampled", str(coarse["warnings"]))
        self.assertEqual(self.measure("return sphere(10)")["warnings"], [])

    def test_parts_and_their_overlap(self):
        found = self.measure(TWO_PARTS)
        self.assertEqual([part["name"] for part in found["parts"]], ['a <&" b', "pin"])
        self.assert_near(found["parts"][1]["volume"], 40 * math.pi, 0.01)
        self.assert_near(found["volume"], 1000 + 32 * math.pi, 0.002)
        self.assert_near(found["overlaps"][0]["volume"], 8 * math.pi, 0.01)
        text = self.zeroset("measure", "scene.lua", "--cell", 0.5).stdout
        self.assertRegex(text, rb"(?s)pin\n  volume +12.*overlap +25")
