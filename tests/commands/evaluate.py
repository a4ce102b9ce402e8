"""The eval command, and the forms that its input comes in."""

import subprocess

from harness import BALL, PROGRAM, CommandTest


class Evaluate(CommandTest):
    def values(self, data, *flags):
        return self.zeroset("eval", self.scene(BALL), *flags, input=data).stdout

    def test_values_and_gradients(self):
        self.assertEqual(self.values(b"0 0 0\n3 4 0\n"), b"-10\n-5\n")
        numbers = map(float, self.values(b"0 16 0\n", "--gradient").split())
        self.assertEqual(list(numbers), [6, 0, 1, 0])
        self.assertEqual(self.values(b""), b"")

    def test_ordinary_files_read_alike(self):
        plain = "0 0 1.5\n3 -4 0\n"
        for data in [
            plain.encode("utf-8-sig"),
            plain.encode("utf-16"),
            ("\ufeff" + plain).encode("utf-16-be"),
            plain.replace("\n", "\r\n").encode(),
            plain.replace("\n", "\r").encode(),
            plain.replace(" ", "\t").encode(),
            plain.replace(" ", "\u00a0").encode(),
            plain.replace(" ", ", ").encode(),
            plain.replace(" ", ";").encode(),
            b'"X","Y","Z"\n"0","0","1.5"\n,,\n3,-4,0\n',
            b"z,y,x\n1.5,0,0\n0,-4,3\n",
            b'id;X;note;"Y";Z\n#1;0;"a; b";0;1.5\n;;;;\n;3;;-4;0\n',
            b"\tx\ty\tz\n\t0\t0\t1.5\n2\t3\t-4\t0\n",
            b" n  x y z\n 1  0 0 1.5 \n 2  3 -4 0\n",
            b"# x y z\n\n  0 0 +15e-1  # first\n\n3 -4 0",
        ]:
            with self.subTest(data):
                self.assertEqual(self.values(data), b"-8.5\n-5\n")
        self.refused("not text", "eval", "scene.lua", input=b"1 2\0 3")
        for data in [b"x,y,z,note\n1,5,2,3,a\n", b"x\ty\tz\tn\n1\t\t2\t3\n", b"z;y;x\n1,5;2;3\n"]:
            self.refused("a cell for each column", "eval", "scene.lua", input=data)

    def test_an_empty_module_is_named(self):
        scene = self.scene("require('blank') return sphere(1)")
        (self.folder / "blank.lua").write_text("\n")
        self.assertIn("blank.lua is empty", self.zeroset("eval", scene, input=b"").said)

    def test_a_bad_line_is_named(self):
        numbers = ["1 2", "1 2 3 4", "1,5 2", "1,5 2,5 3,5", "1 2 nan", "1 2 1e99", "1-2-3"]
        for line in [*numbers, "x", "#N/A,2,3", '"1,5",2', ",2,3"]:
            data = f"0 0 0\r\n\r\n{line}\r\n".encode()
            done = self.zeroset("eval", self.scene(BALL), input=data, status=1)
            self.assertRegex(done.said, f"line 3 .*{line}")
            self.assertEqual(done.stdout, b"-10\n")
        self.refused("too long", "eval", "scene.lua", input=b" " * (1 << 21))

    def test_long_input_keeps_its_order(self):
        data = "".join(f"{i % 1000} 0 0\r\n" for i in range(300000)).encode()
        expected = "".join(f"{i % 1000 - 10}\n" for i in range(300000)).encode()
        self.assertTrue(self.values(data) == expected)
        self.assertTrue(self.values(data.decode().encode("utf-16")) == expected)

    def test_each_line_is_answered_before_the_next(self):
        words = [PROGRAM, "eval", self.folder / self.scene(BALL), "--quiet"]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            for x in range(3):
                process.stdin.write(b"%d 0 0\n" % x)
                process.stdin.flush()
                self.assertEqual(float(process.stdout.readline()), x - 10)
