"""A faulty driver, compiler or cache gives a clear message or a stated fallback."""

import itertools
import json
import os
import re
import shutil
import subprocess

from harness import BALL, BUILD, PROGRAM, CommandTest

MOCK = BUILD / "tests/commands/libmock_cuda.so"

# Nothing can be done about a failure to give something back.
RELEASING = "Free|Unload|Destroy|Release"


class Faults(CommandTest):
    def environment(self, **more):
        mock = {"ZEROSET_CUDA_DRIVER": MOCK, "ZEROSET_NVRTC": MOCK}
        changes = mock | {"ZEROSET_CACHE": self.folder / "cache"} | more
        return os.environ | {name: str(value) for name, value in changes.items()}

    def mesh(self, *flags):
        return ["mesh", self.scene(BALL), "-o", "a.stl", "--resolution", "16", *flags]

    def render(self, *flags):
        return ["render", self.scene(BALL), "-o", "a.png", "--size=8x8", "--backend=cuda", *flags]

    def compiled(self, **more):
        """Runs a kernel that does nothing, and tells how many had to be compiled."""
        words = ["bench", self.scene(BALL), "--points", 8, "--repeat", 1, "--backend", "cuda"]
        done = self.zeroset(*words, "--json", env=self.environment(**more))
        return json.loads(done.stdout)[0]["kernels_compiled"]

    def test_auto_falls_back_and_cuda_does_not(self):
        for cause, settings in [
            ("no NVIDIA driver", {"ZEROSET_CUDA_DRIVER": "missing.so"}),
            ("driver lacks cuInit", {"ZEROSET_CUDA_DRIVER": "libm.so.6"}),
            ("too old.* 11.8", {"MOCK_RELEASE": 11080}),
            ("newer than the driver", {"MOCK_RELEASE": 12040}),
            ("finds no GPU", {"MOCK_FAIL": "cuInit", "MOCK_STATUS": 100}),
            ("ZEROSET_NVRTC", {"ZEROSET_NVRTC": "missing.so"}),
            ("out of memory", {"MOCK_FAIL": "cuDevicePrimaryCtxRetain", "MOCK_STATUS": 2}),
        ]:
            with self.subTest(cause):
                env = self.environment(**settings)
                self.assertRegex(self.zeroset(*self.mesh(), env=env).said, f"using cpu.*{cause}")
                self.refused(cause, *self.mesh("--backend", "cuda"), env=env)
                self.assertRegex(self.zeroset("doctor", env=env).stdout.decode(), cause)

    def test_each_failing_driver_call_is_reported(self):
        words = self.mesh("--backend", "cuda", "--evaluator", "compiled")
        for call in itertools.count(1):
            said = self.zeroset(*words, status=1, env=self.environment(MOCK_FAIL=call)).said
            self.assertNotIn("leaked", said)
            failed = re.search(r"mock: (\w+) fails", said)
            if not failed:
                break
            # Entering and leaving the context fail silently only while things are given back.
            if not re.search(f"{RELEASING}|Ctx(Push|Pop)", failed[1]):
                self.assertIn("mock fault (error 999)", said, f"call {call}")
        self.assertGreater(call, 40)
        self.assertEqual(self.files(), ["cache", "scene.lua"])

    def test_rays_obey_the_evaluator(self):
        words = self.render("--json")
        for evaluator in ["compiled", "interpreted"]:
            done = self.zeroset(*words, "--evaluator", evaluator, env=self.environment())
            self.assertEqual(json.loads(done.stdout)["evaluator"], evaluator)
            self.assertNotIn("leaked", done.said)

    def test_rays_interpret_a_scene_of_several_kernels(self):
        scene = self.scene("return sphere(1) + box(1.5) + cylinder(0.5, 3)")
        words = ["render", scene, "-o", "a.png", "--size=8x8", "--backend=cuda", "--json"]
        done = self.zeroset(*words, "--split=2", "--evaluator=compiled", env=self.environment())
        self.assertEqual(json.loads(done.stdout)["evaluator"], "interpreted")

    def test_tuning_needs_a_gpu(self):
        words = ["bench", self.scene(BALL), "--tune", "--resolution=16", "--points=8"]
        self.refused("only the CUDA", *words, "--backend", "cpu")
        self.assertIn("tuned to", self.zeroset(*words, env=self.environment()).said)

    def test_a_full_device_is_named(self):
        env = self.environment(MOCK_FAIL="cuLaunchKernel", MOCK_STATUS=2)
        self.refused("out of memory", *self.mesh(), env=env)

    def test_a_failed_compile_is_named_and_not_cached(self):
        env = self.environment(MOCK_FAIL="nvrtcCompileProgram", MOCK_STATUS=6)
        self.refused("error: .*compile", *self.mesh(), env=env)
        self.assertGreater(self.compiled(), 0)

    def test_a_damaged_cache_is_compiled_again(self):
        cold = self.compiled()
        self.assertEqual((cold > 0, self.compiled()), (True, 0))
        for damage in [lambda data: data[:-3], lambda data: data.upper(), lambda data: b""]:
            for entry in (self.folder / "cache").iterdir():
                entry.write_bytes(damage(entry.read_bytes()))
            self.assertEqual(self.compiled(), cold)

    def test_an_unwritable_cache_is_a_warning(self):
        env = self.environment(ZEROSET_CACHE=self.folder / self.scene(BALL) / "cache")
        said = self.zeroset("eval", "scene.lua", input=b"0 0 0", env=env).said
        self.assertRegex(said, "using cuda.*\n.*warning: .*scene.lua/cache")

    def test_processes_share_a_cache(self):
        words = [PROGRAM, "bench", self.scene(BALL), "--points=8", "--backend=cuda"]
        options = {"cwd": self.folder, "env": self.environment(), "stdout": subprocess.DEVNULL}
        processes = [subprocess.Popen(words, **options) for _ in range(3)]
        self.assertEqual([process.wait() for process in processes], [0, 0, 0])
        self.assertEqual(self.compiled(), 0)

    def test_nvrtc_is_found_in_toolkits_conda_and_wheels(self):
        for variable, place in [
            ("CUDA_HOME", "lib64"),
            ("CONDA_PREFIX", "lib"),
            ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu13/lib"),
        ]:
            library = self.folder / variable / place / "libnvrtc.so.13"
            library.parent.mkdir(parents=True)
            shutil.copy(MOCK, library)
            env = self.environment(**{variable: self.folder / variable})
            for other in {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "ZEROSET_NVRTC"} - {variable}:
                env.pop(other, None)
            # The system's own is tried first, so one that cannot be opened stands in its way.
            (self.folder / "libnvrtc.so.13").write_text("no library" * 100)
            env["LD_LIBRARY_PATH"] = str(self.folder)
            self.assertIn(bytes(library), self.zeroset("doctor", env=env).stdout)
