"""Kernel folders that the release saved, on a GPU."""

import json
import os
import re
import subprocess
import sys
import unittest

from harness import PROGRAM, CommandTest, read_stl, volume_of
from record import FIXTURES

SKIPPED = 77
KNOB = FIXTURES / "knob.lua"
WARNING = "--set does not reach"


class KernelFoldersOnCuda(CommandTest):
    def value(self, folder):
        """The field 9 mm from the centre of a ball of radius 7, and what was said."""
        words = ["eval", KNOB, "--backend=cuda", "--set", "radius=7", "--kernel", folder]
        done = self.zeroset(*words, input=b"-9 0 0\n")
        return float(done.stdout), done.said

    def mesh(self, scene, *flags):
        words = ["mesh", scene, "-o", "a.stl", "--bounds=-9,-9,-9,12,9,9", "--resolution=64"]
        self.zeroset(*words, "--backend=cuda", *flags)
        return read_stl(self.folder / "a.stl")

    def assert_coated(self, *flags):
        """The mesh is that of the knob as it was saved, grown by the edit's half millimetre."""
        scene = self.scene(f"return (function() {KNOB.read_text()} end)():offset(0.5)")
        triangles = self.mesh(KNOB, *flags)
        self.assert_closed(triangles)
        self.assert_near(volume_of(triangles), volume_of(self.mesh(scene)), 0.01)

    def test_the_untouched_folder_gives_the_scene(self):
        self.assertEqual(self.mesh(KNOB, "--kernel", FIXTURES / "untouched"), self.mesh(KNOB))
        self.assertAlmostEqual(self.value(FIXTURES / "untouched")[0], 2, places=5)

    def test_the_edited_folder_gives_its_edit(self):
        value, said = self.value(FIXTURES / "edited")
        self.assertAlmostEqual(value, 2.5 if WARNING in said else 1.5, places=5)
        for flags in [[], ["--sharp"], ["--sharp", "--tolerance=0.02"]]:
            with self.subTest(flags):
                self.assert_coated("--kernel", FIXTURES / "edited", *flags)

    def test_the_edited_folder_is_rendered(self):
        words = ["render", KNOB, "-o", "-", "--size=64x48", "--samples=1", "--backend=cuda"]
        coated = self.zeroset(*words, "--kernel", FIXTURES / "edited").stdout
        self.assertEqual(coated[1:4], b"PNG")
        self.assertNotEqual(coated, self.zeroset(*words).stdout)

    def test_after_a_change_of_layout_a_folder_runs_with_its_own_arguments(self):
        self.zeroset("kernel", KNOB, "-o", "saved")
        for name, pattern, replacement in [
            ("kernel_0.cu", "return r0", "return r0 - 0.5f"),
            ("field.cuh", r"(ZS_FOLDER_LAYOUT) \w+", r"\1 1"),
        ]:
            path = self.folder / "saved" / name
            path.write_text(re.sub(pattern, replacement, path.read_text()))
        value, said = self.value("saved")
        self.assertAlmostEqual(value, 2.5, places=5)
        self.assertIn(WARNING, said)
        self.assert_coated("--kernel", "saved", "--set", "radius=7")


if __name__ == "__main__":
    backend = json.loads(subprocess.check_output([PROGRAM, "doctor", "--json"]))["backend"]["text"]
    if not backend.startswith("cuda") and os.environ.get("ZEROSET_REQUIRE_GPU") != "1":
        print(f"Skipped: {backend}", file=sys.stderr)
        sys.exit(SKIPPED)
    unittest.main()
