"""A faulty driver, compiler or cache gives a clear message or a stated fallback."""

import itertools
import json
import re
import shutil
import subprocess

from harness import BALL, MOCK, PROGRAM, MockTest

# Nothing can be done about a failure to give something back.
RELEASING = "Free|Unload|Destroy|Release"


class Faults(MockTest):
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
                said = self.zeroset(*self.mesh("--evaluator=interpreted"), env=env).said
                self.assertRegex(said, f"using cpu.*{cause}")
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
        self.refused("out of memory", *self.mesh("--backend=cuda"), env=env)

    def test_a_failed_compile_is_named_and_not_cached(self):
        env = self.environment(MOCK_FAIL="nvrtcCompileProgram", MOCK_STATUS=6)
        self.refused("error: .*compile", *self.mesh("--backend=cuda"), env=env)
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
        said = self.zeroset("eval", "scene.lua", "--streams=1", input=b"0 0 0", env=env).said
        self.assertRegex(said, "using cuda.*\n.*warning: .*scene.lua/cache")

    def test_processes_share_a_cache(self):
        words = [PROGRAM, "bench", self.scene(BALL), "--points=8", "--backend=cuda"]
        options = {"cwd": self.folder, "env": self.environment(), "stdout": subprocess.DEVNULL}
        processes = [subprocess.Popen(words, **options) for _ in range(3)]
        self.assertEqual([process.wait() for process in processes], [0, 0, 0])
        self.assertEqual(self.compiled(), 0)

    def install(self, major, place):
        library = self.folder / place / f"libnvrtc.so.{'11.2' if major == 11 else major}"
        library.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(MOCK.with_stem(f"libmock_cuda_{major}") if major < 13 else MOCK, library)
        return str(library)

    def nvrtc(self, **settings):
        """What doctor finds, with no other variables, and the folder `system` on the path."""
        env = self.environment(HOME=self.folder, LD_LIBRARY_PATH=self.folder / "system", **settings)
        others = {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV", "PYENV_ROOT"}
        for name in (others | {"ZEROSET_NVRTC"}) - set(settings):
            env.pop(name, None)
        # The search may try and close the machine's own NVRTC, whose C++ runtime then leaks.
        env["ASAN_OPTIONS"] = "detect_leaks=0"
        return json.loads(self.zeroset("doctor", "--json", env=env).stdout)["NVRTC"]

    def hide_the_systems_nvrtc(self):
        (self.folder / "system").mkdir()
        for major in [12, 13]:
            (self.folder / f"system/libnvrtc.so.{major}").write_text("no library" * 100)

    def test_nvrtc_is_found_in_toolkits_conda_and_wheels(self):
        self.hide_the_systems_nvrtc()
        for variable, place in [
            ("CUDA_HOME", "lib64"),
            ("CONDA_PREFIX", "lib"),
            ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu13/lib"),
        ]:
            library = self.install(13, f"{variable}/{place}")
            self.assertIn(library, self.nvrtc(**{variable: self.folder / variable})["text"])

    def test_nvrtc_is_found_in_pyenv(self):
        self.hide_the_systems_nvrtc()
        wheel = "versions/3.12.1/lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib"
        for root, settings in [("own", {"PYENV_ROOT": self.folder / "own"}), (".pyenv", {})]:
            library = self.install(12, f"{root}/{wheel}")
            text = self.nvrtc(MOCK_GENERATION=6, **settings)["text"]
            if self.folder.name not in text and "/cuda" in text:
                self.skipTest("this machine has a toolkit of CUDA 12, which comes first")
            self.assertIn(library, text)

    def test_cuda_home_wins_unless_it_is_too_old_for_the_card(self):
        newer, home = self.install(13, "system"), self.install(12, "home/lib64")
        for generation, library in [(9, home), (12, newer)]:
            found = self.nvrtc(CUDA_HOME=self.folder / "home", MOCK_GENERATION=generation)
            self.assertIn(library, found["text"])
            self.assertTrue(found["found"])

    def test_an_old_nvrtc_is_named(self):
        found = self.nvrtc(ZEROSET_NVRTC=self.install(12, "lib"), MOCK_GENERATION=12)
        self.assertRegex(found["text"], r"12.0.*too old for this GPU \(sm_120\)")
        self.assertFalse(found["found"])
        self.install(11, "home/lib64")
        found = self.nvrtc(CUDA_HOME=self.folder / "home", MOCK_GENERATION=99)  # Which none suits.
        self.assertRegex(found["text"], "libnvrtc.so.11.2 is NVRTC 11.0, which is too old")
        self.assertFalse(found["found"])
