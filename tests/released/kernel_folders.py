"""Kernel folders that the release saved, as far as they can be tested without a GPU."""

import hashlib
import os
import re
import shutil
import subprocess
import unittest

from driver import virtual_display
from harness import BUILD, PROGRAM, ROOT, CommandTest
from record import FIXTURES, read

KNOB = FIXTURES / "knob.lua"
MOCK = str(BUILD / "tests/commands/libmock_cuda.so")
WARNING = "--set does not reach"
# Their tables hold other edges and triangles now, in the layouts that polygon and hull still pin.
REFILLED = ["text(", "sweep("]


class KernelFolders(CommandTest):
    def mesh(self, *flags):
        words = ["mesh", KNOB, "-o", "-", "--format=stl", "--resolution=24", "--backend=cpu"]
        return [*words, *flags]

    def change(self, name, pattern, replacement):
        path = self.folder / name
        text, count = re.subn(pattern, replacement, path.read_text())
        self.assertTrue(count)
        path.write_text(text)

    def on_mock_gpu(self, *words, real_compiler=False):
        """Runs a command whose kernels do nothing, and returns what it said."""
        settings = {"ZEROSET_CUDA_DRIVER": MOCK, "ZEROSET_CACHE": str(self.folder / "cache")}
        if not real_compiler:
            settings["ZEROSET_NVRTC"] = MOCK
        words = [*words, "--backend=cuda"]
        return self.zeroset(*words, input=b"0 0 0\n", env=os.environ | settings).said

    def save_with_another_layout(self):
        self.zeroset("kernel", KNOB, "-o", "saved")
        self.change("saved/kernel_0.cu", "return r0", "return -r0")
        self.change("saved/field.cuh", r"(ZS_FOLDER_LAYOUT) \w+", r"\1 1")

    def test_the_untouched_folder_runs_on_the_cpu_with_the_numbers_of_the_scene(self):
        done = self.zeroset(*self.mesh("--set", "radius=7", "--kernel", FIXTURES / "untouched"))
        self.assertEqual(done.stdout, self.zeroset(*self.mesh("--set", "radius=7")).stdout)
        self.assertNotIn("warning", done.said)

    def test_a_folder_still_fits_a_scene_whose_shape_was_corrected(self):
        scene = FIXTURES / "corrected.lua"
        shutil.copytree(FIXTURES / "uncorrected", self.folder / "saved")
        # Beside the angle, where the release's fillet swelled.
        done = self.zeroset("eval", scene, "--kernel=saved", "--backend=cpu", input=b"8 5.25 0\n")
        self.assertAlmostEqual(float(done.stdout), 0.25, places=5)
        self.change("saved/kernel_0.cu", "return r0", "return -r0")
        self.assertIn("as it was then", self.on_mock_gpu("eval", scene, "--kernel=saved"))

    def test_the_edited_folder_still_needs_cuda(self):
        self.refused("only the CUDA back end", *self.mesh("--kernel", FIXTURES / "edited"))

    def test_an_edit_of_any_file_is_seen_and_a_comment_is_none(self):
        for name, pattern, replacement, status in [
            ("operations.cuh", "- radius", "- /// Outward.\n radius", 0),
            ("operations.cuh", "- radius", "+ radius", 1),
            ("operations.cuh", r"\Z", "#define zs_union zs_intersection\n", 1),
            ("field.cuh", r"values\[i\] =", "values[i] +=", 1),
            ("field.cuh", r"\Z", "static int more;\n", 1),
        ]:
            with self.subTest(replacement):
                shutil.copytree(FIXTURES / "untouched", self.folder / "saved", dirs_exist_ok=True)
                self.change(f"saved/{name}", pattern, replacement)
                said = self.zeroset(*self.mesh("--kernel", "saved"), status=status).said
                self.assertEqual("edited kernels" in said, status == 1)

    def test_another_scene_is_refused(self):
        for folder in ["untouched", "edited"]:
            words = ["eval", self.scene("return box(1)"), "--kernel", FIXTURES / folder]
            self.refused("do not fit", *words, input=b"")

    def test_a_folder_that_runs_with_its_own_arguments_warns(self):
        self.save_with_another_layout()
        self.assertIn(WARNING, self.on_mock_gpu("eval", KNOB, "--kernel=saved", "--quiet"))
        self.assertIn(WARNING, self.on_mock_gpu("bench", KNOB, "--kernel=saved", "--points=8"))

    @unittest.skipUnless("ZEROSET_HAS_WINDOW" in os.environ, "the build has no window to test")
    def test_the_viewer_warns_of_that_too(self):
        self.save_with_another_layout()
        settings = {"ZEROSET_CUDA_DRIVER": MOCK, "ZEROSET_NVRTC": MOCK, "ZEROSET_CACHE": "cache"}
        words = [PROGRAM, "view", KNOB, "--kernel=saved", "--backend=cuda", "--json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with virtual_display() as display:
            env = os.environ | settings | {"DISPLAY": display}
            with subprocess.Popen(words, cwd=self.folder, env=env, **pipes) as viewer:
                # The mock's kernels do nothing, so the mesh that follows the warning is empty.
                next((line for line in viewer.stdout if '"error"' in line), None)
                viewer.kill()
                self.assertIn(WARNING, viewer.stderr.read())

    def test_nvrtc_compiles_the_edited_folder_into_the_kernels_of_today(self):
        found = self.result("doctor")["NVRTC"]["found"]
        if not found and "ZEROSET_REQUIRE_NVRTC" not in os.environ:
            self.skipTest("no NVRTC")
        self.save_with_another_layout()
        for folder in [FIXTURES / "edited", "saved"]:
            self.on_mock_gpu("eval", KNOB, "--gradient", "--kernel", folder, real_compiler=True)
        self.assertEqual(len(list((self.folder / "cache").glob("*.kernel"))), 2)

    def test_a_mesh_whose_sign_lies_apart_is_another_layout(self):
        shutil.copy(ROOT / "scenes/gem.obj", self.folder)
        layouts = []
        for rest in ["):offset(0.5)", "):offset(1)", ", {thickness = 1})"]:
            self.zeroset("kernel", self.scene(f"return import_mesh('gem.obj'{rest}"), "-o", "saved")
            lines = (self.folder / "saved/field.cuh").read_text().splitlines()
            layouts += [line for line in lines if "ZS_FOLDER_LAYOUT" in line]
        self.assertEqual([layout == layouts[0] for layout in layouts], [True, True, False])

    def test_arguments_are_laid_out_as_released_or_else_the_change_is_known(self):
        # If a table is laid out anew, raise ZS_TABLE_LAYOUT. If an argument means something else,
        # rename it. The structure must stay: by that alone, an unstamped folder finds its scene.
        shutil.copy(ROOT / "scenes/dunes.png", self.folder)
        for text, released in read("arguments.json").items():
            with self.subTest(text):
                self.zeroset("kernel", self.scene(text), "-o", "saved")
                structure = f"ZS_STRUCTURE {released['structure']}"
                numbers = (self.folder / "saved/arguments.txt").read_bytes()
                # Redistance's numbers are not the release's, so its table is only counted.
                if "count" in released:
                    same = len(numbers.split()) == released["count"]
                else:
                    same = hashlib.sha256(numbers).hexdigest() == released["sha256"]
                is_corrected = structure not in (self.folder / "saved/field.cuh").read_text()
                if is_corrected or not (same or any(call in text for call in REFILLED)):
                    self.change("saved/field.cuh", "#define ZS_FOLDER_.*", "static int edited;")
                    self.change("saved/field.cuh", r"ZS_STRUCTURE 0x\w+", structure)
                    said = self.on_mock_gpu("eval", "scene.lua", "--kernel=saved")
                    self.assertIn("as it was then" if is_corrected else WARNING, said)


if __name__ == "__main__":
    unittest.main()
