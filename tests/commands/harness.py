"""Runs the program as a user would, in a scratch folder, and reads what it writes."""

import contextlib
import ctypes
import json
import os
import signal
import struct
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["ZEROSET_BUILD_FOLDER"])
PROGRAM = BUILD / "zeroset"
MOCK = BUILD / "tests/commands/libmock_cuda.so"
RACING = {"export", "mesh", "eval", "measure", "slice", "render"}

BALL = "return sphere(param('r', 10))"
TWO_PARTS = """return { parts = {
    ["a <&\\" b"] = box(10), pin = cylinder(2, 10):move(0, 0, 8) } }"""


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def scene(self, text, name="scene.lua"):
        (self.folder / name).write_text(text)
        return name

    def run_tool(self, *words, status=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(
            list(map(str, words)), cwd=self.folder, stderr=subprocess.PIPE, **options
        )
        done.said = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, f"{done.said}{done.stdout!r:.2000}")
        return done

    def zeroset(self, *words, **options):
        # Most scenes here are so small that the CPU would always answer. A later flag overrides.
        if os.environ.get("ZEROSET_REQUIRE_GPU") and "env" not in options and words[1:]:
            words = (words[0], *["--backend=cuda"] * (words[0] in RACING), *words[1:])
        return self.run_tool(PROGRAM, *words, **options)

    def result(self, *words):
        return json.loads(self.zeroset(*words, "--json").stdout)

    def refused(self, cause, *words, status=1, **options):
        self.assertRegex(self.zeroset(*words, status=status, **options).said, cause)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def assert_near(self, actual, expected, share):
        self.assertAlmostEqual(actual, expected, delta=abs(expected) * share)

    def assert_closed(self, triangles):
        edges = Counter((t[i], t[i - 1]) for t in triangles for i in range(3))
        self.assertTrue(edges)
        self.assertTrue(all(count == 1 == edges[b, a] for (a, b), count in edges.items()))


class MockTest(CommandTest):
    """With the mock for a GPU. A test ends only when all that its commands left running has."""

    def setUp(self):
        super().setUp()
        set_child_subreaper = 36
        self.assertEqual(ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0), 0)
        self.addCleanup(self.await_background)

    def await_background(self):
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()

    def environment(self, **more):
        mock = {"ZEROSET_CUDA_DRIVER": MOCK, "ZEROSET_NVRTC": MOCK}
        changes = mock | {"ZEROSET_CACHE": self.folder / "cache"} | more
        return os.environ | {name: str(value) for name, value in changes.items()}


def defers_interrupts(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16) >> (signal.SIGINT - 1) & 1


def read_stl(path):
    """Each triangle's three corners."""
    records = struct.iter_unpack("<12x9f2x", path.read_bytes()[84:])
    return [(r[0:3], r[3:6], r[6:9]) for r in records]


def read_ply(data):
    """The vertices, and each triangle's indices."""
    header, body = data.split(b"end_header\n", 1)
    size = 12 * int(header.split(b"element vertex ")[1].split()[0])
    return list(struct.iter_unpack("<3f", body[:size])), list(
        struct.iter_unpack("<x3i", body[size:])
    )


def read_obj(path):
    """Each keyword's lines, split into words."""
    lines = {"o": [], "v": [], "vn": [], "f": [], "#": []}
    for line in path.read_text().splitlines():
        keyword, *words = line.split()
        lines[keyword].append(words)
    return lines


def volume_of(triangles):
    return (
        sum(
            a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2])
            for a, b, c in triangles
            for i in range(3)
        )
        / 6
    )
