"""--part, which narrows a scene to some of its parts."""

import math

from harness import BALL, CommandTest, read_obj, read_stl, volume_of

THREE = """return { tolerance = 0.1, parts = {
    base = box(10), lid = box(10, 10, 2):move(0, 0, 7), pin = cylinder(2, 10):move(20, 0, 0) } }"""


class Parts(CommandTest):
    def test_mesh_writes_only_the_named_parts(self):
        words = ["mesh", self.scene(THREE), "--resolution", 48, "--sharp"]
        self.zeroset(*words, "-o", "a.obj", "--part", "pin", "--part=base", "--part", "pin")
        self.assertEqual(read_obj(self.folder / "a.obj")["o"], [["base"], ["pin"]])
        result = self.result(*words, "-o", "a.stl", "--part", "lid")
        self.assert_near(volume_of(read_stl(self.folder / "a.stl")), 200, 0.001)
        self.assertLess(math.dist(result["bounds"], [-5, -5, 6, 5, 5, 8]), 0.01)

    def test_other_commands_see_the_part_alone(self):
        self.scene(THREE)
        self.scene("return { parts = { pin = cylinder(2, 10):move(20, 0, 0) } }", "pin.lua")
        for command, output, flag in [("slice", "svg", "--z=1"), ("render", "png", "--size=32x24")]:
            flags = [flag, "--resolution", 24]
            self.zeroset(command, "scene.lua", "-o", f"a.{output}", "--part", "pin", *flags)
            self.zeroset(command, "pin.lua", "-o", f"b.{output}", *flags)
            self.run_tool("cmp", f"a.{output}", f"b.{output}")
        found = self.result("measure", "scene.lua", "--part", "lid", "--resolution", 24)
        self.assertEqual([part["name"] for part in found["parts"]], ["lid"])
        self.assert_near(found["volume"], 200, 0.001)

    def test_an_unknown_name_lists_the_names(self):
        words = ["mesh", self.scene(THREE), "-o", "a.stl", "--part", "lid", "--part"]
        self.refused('no part "Pin", only "base", "lid", "pin"', *words, "Pin")
        self.refused("--kernel holds every part", *words, "pin", "--kernel", "saved", status=2)
        self.assertEqual(self.files(), ["scene.lua"])

    def test_a_plain_scene_has_one_part_named_after_its_file(self):
        words = ["mesh", self.scene(BALL, "ball.lua"), "-o", "a.stl", "--cell", 2, "--part"]
        self.refused('only "ball"', *words, "body")
        self.assertGreater(self.result(*words, "ball")["triangles"], 0)
