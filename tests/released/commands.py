"""The released commands still take their flags, and still print their JSON keys."""

import json
import os
import unittest

from harness import CommandTest
from record import keys_of, read

# A plate, which has a wall to measure, and a post that overlaps it.
SCENE = "return { parts = { plate = box(20, 20, 4), post = box(6, 6, 12) } }"


class Commands(CommandTest):
    def test_flags_are_accepted(self):
        # A flag that is not accepted gives status 2, before the scene or driver is looked for.
        env = os.environ | {"ZEROSET_CUDA_DRIVER": "missing.so"}
        for command, flags in read("flags.json").items():
            for flag in flags:
                with self.subTest(f"{command} {flag}"):
                    words = [*command.split(), "missing.lua", *flag.split()]
                    self.refused(r"missing\.(lua|so)", *words, env=env)

    def test_flags_that_need_no_scene_are_accepted(self):
        self.assertRegex(self.zeroset("--version").stdout, rb"\d+\.\d+\.\d+")
        self.assertIn(b"mesh", self.zeroset("--help").stdout)
        self.assertIn(b"--resolution", self.zeroset("mesh", "--help").stdout)
        self.assertEqual(self.zeroset("doctor", "--json").said, "")

    def test_json_keeps_its_keys_and_their_types(self):
        self.scene(SCENE)
        for command, keys in read("keys.json").items():
            with self.subTest(command):
                result = json.loads(self.zeroset(*command.split()).stdout)
                self.assertEqual(set(keys) - keys_of(result), set())


if __name__ == "__main__":
    unittest.main()
