"""The kernel command. NVRTC compiles every example."""

import json
import os

from harness import BALL, ROOT, CommandTest


class Kernel(CommandTest):
    def test_source_report_and_tree(self):
        name = self.scene("return union {\n  sphere(1),\n  box(2),\n  torus(3, 1) }")
        source = self.zeroset("kernel", name).stdout
        self.assertRegex(source, rb"zs_box\(.*scene\.lua:3")
        self.assertEqual(source, self.zeroset("kernel", name).stdout)
        report = json.loads(self.zeroset("kernel", name, "--report").stdout)
        self.assertEqual([report[key] for key in ["nodes", "height", "arity"]], [4, 1, 3])
        self.assertLessEqual(report["registers"], report["register_bound"])
        self.assertIn(b"digraph", self.zeroset("kernel", name, "--tree").stdout)

    def test_sources_are_saved(self):
        self.assertEqual(self.zeroset("kernel", self.scene(BALL), "-o", "a/b").stdout, b"")
        self.assertTrue(list((self.folder / "a/b").glob("*.cu")))

    def test_nvrtc_compiles_every_example(self):
        if (
            not self.result("doctor")["NVRTC"]["found"]
            and "ZEROSET_REQUIRE_NVRTC" not in os.environ
        ):
            self.skipTest("no NVRTC")
        examples = [path for path in (ROOT / "scenes").iterdir() if path.suffix in (".lua", ".vm")]
        self.assertTrue(examples)
        for path in examples:
            with self.subTest(path.name):
                self.assertIn(b".entry", self.zeroset("kernel", path, "--ptx").stdout)
