"""Files are read back by ADMesh and lib3mf. Assimp reads every format in export/formats.c."""

import ctypes
import math
import re
import zipfile

from harness import TWO_PARTS, CommandTest

LIB3MF = ctypes.CDLL("lib3MF.so")


def ask(function, *arguments, kind=ctypes.c_void_p):
    """Calls a function of lib3mf whose last argument receives its answer."""
    answer = kind()
    status = getattr(LIB3MF, f"lib3mf_{function}")(*arguments, ctypes.byref(answer))
    assert status == 0, f"{function} gave {status:#x}"
    return answer


class Readers(CommandTest):
    def test_admesh_has_nothing_to_repair(self):
        name = self.scene("return box(40, 30, 5) - cylinder(5, 10)")
        self.zeroset("mesh", name, "-o", "a.stl", "--cell", 0.5, "--sharp", "--tolerance", 0.01)
        report = self.run_tool("admesh", "a.stl").stdout.decode()
        for fault in ["disconnected facets", "Degenerate facets", "reversed", "Normals fixed"]:
            self.assertRegex(report, rf"{fault} +: +0\b")
        volume = float(re.search(r"Volume +: +(\S+)", report)[1])
        self.assert_near(volume, 6000 - 125 * math.pi, 0.0005)

    def read_3mf(self, name):
        self.assertIsNone(zipfile.ZipFile(self.folder / name).testzip())
        model = ask("createmodel")
        reader = ask("model_queryreader", model, b"3mf")
        LIB3MF.lib3mf_reader_setstrictmodeactive(reader, 1)
        self.assertEqual(
            LIB3MF.lib3mf_reader_readfromfileutf8(reader, bytes(self.folder / name)), 0
        )
        self.assertEqual(ask("reader_getwarningcount", reader, kind=ctypes.c_uint).value, 0)
        iterator = ask("model_getmeshobjects", model)
        objects = {}
        while ask("resourceiterator_movenext", iterator, kind=ctypes.c_int):
            mesh = ask("resourceiterator_getcurrent", iterator)
            self.assertTrue(ask("meshobject_ismanifoldandoriented", mesh, kind=ctypes.c_int))
            label = ctypes.create_string_buffer(100)
            ask("object_getnameutf8", mesh, label, len(label))
            objects[label.value.decode()] = mesh
        return objects

    def test_lib3mf_finds_named_manifold_parts(self):
        words = ["mesh", self.scene(TWO_PARTS), "-o", "a.3mf", "--resolution", 100]
        result = self.result(*words, "--memory", "4M")
        self.assertGreater(result["pieces"], 2)
        objects = self.read_3mf("a.3mf")
        self.assertEqual(list(objects), ['a <&" b + pin'])
        counts = [
            ask("meshobject_gettrianglecount", o, kind=ctypes.c_uint) for o in objects.values()
        ]
        self.assertEqual(sum(count.value for count in counts), result["triangles"])

        apart = self.scene(TWO_PARTS.replace("0, 0, 8", "9, 0, 0"))
        self.zeroset("mesh", apart, "-o", "a.3mf", "--resolution", 16)
        self.assertEqual(list(self.read_3mf("a.3mf")), ['a <&" b', "pin"])

    def test_lib3mf_finds_the_colours(self):
        name = self.scene("return box(4):color('#ff8000') + box(4):move(6, 0, 0):color('#0000ff')")
        result = self.result("mesh", name, "-o", "a.3mf", "--resolution", 16)
        handler = ask("meshobject_createpropertyhandler", self.read_3mf("a.3mf")["scene"])
        colours = {
            bytes(ask("propertyhandler_getcolor", handler, triangle, kind=ctypes.c_ubyte * 12))
            for triangle in range(result["triangles"])
        }
        self.assertEqual(colours, {3 * bytes.fromhex(rgba) for rgba in ["ff8000ff", "0000ffff"]})
