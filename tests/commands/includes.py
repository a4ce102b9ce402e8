"""The build lets the viewer and the commands include only the public header and engine/base."""

import json
import shlex
import unittest
from pathlib import Path

from harness import BUILD, ROOT

VISIBLE = ["zeroset.h", "engine/base/error.h"]
HIDDEN = ["library/handles.h", "runtime/host/runtime.h", "engine/model/tree.h"]


class Includes(unittest.TestCase):
    def test_nothing_else_is_on_their_include_paths(self):
        self.assertTrue(all((ROOT / header).exists() for header in HIDDEN))
        sources = [
            entry
            for entry in json.loads((BUILD / "compile_commands.json").read_text())
            if any(Path(entry["file"]).is_relative_to(ROOT / name) for name in ["cli", "viewer"])
        ]
        self.assertGreater(len(sources), 10)
        for entry in sources:
            words = shlex.split(entry["command"])
            folders = [Path(entry["directory"], word[2:]) for word in words if word[:2] == "-I"]
            found = [h for h in VISIBLE + HIDDEN if any((f / h).exists() for f in folders)]
            self.assertEqual(found, VISIBLE, entry["file"])
