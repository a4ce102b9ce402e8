"""The released header's functions, structs and enums are still those of the library."""

import os
import re
import unittest
from pathlib import Path

from harness import BUILD, CommandTest

RELEASED = [Path(__file__).resolve().parent / "fixtures/include"]
TODAY = os.environ["ZEROSET_HEADER_FOLDERS"].split(":")


def members(body):
    """The names that the body of a struct declares."""
    return [re.search(r"(\w+)(\)\(|\[|$)", line.strip())[1] for line in body.split(";")[:-1]]


class Abi(CommandTest):
    def compile(self, folders, text, *flags):
        words = [os.environ["CC"], *(f"-I{folder}" for folder in folders), *flags, "-xc", "-"]
        return self.run_tool(*words, input=f"#include <zeroset.h>\n{text}".encode()).stdout.decode()

    def find(self, folders, pattern):
        found = re.findall(pattern, self.compile(folders, "", "-E", "-P"))
        self.assertTrue(found)
        return found

    def structs(self, folders):
        return dict(self.find(folders, r"typedef struct (zs_\w+) \{([^}]*)\}"))

    def functions(self):
        return self.find(RELEASED, r'visibility\("default"\)\)\) ([^;(]*\b(zs_\w+)\([^;]*;)')

    def assert_hold(self, declarations, claims):
        """The compiler checks each claim against today's header, and names any that is false."""
        checks = "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
        self.compile(TODAY, declarations + checks, "-fsyntax-only")

    def test_every_function_is_exported(self):
        symbols = self.run_tool("nm", "-D", "--defined-only", "-j", BUILD / "libzeroset.so.0")
        names = {name for _, name in self.functions()}
        self.assertEqual(len(names), 43)
        self.assertEqual(names - set(symbols.stdout.decode().split()), set())

    def test_every_function_keeps_its_type(self):
        functions = self.functions()
        self.assert_hold(
            "".join(text.replace(f"{name}(", f"old_{name}(") for text, name in functions),
            [f"__builtin_types_compatible_p(typeof({n}), typeof(old_{n}))" for _, n in functions],
        )

    def test_every_constant_keeps_its_value(self):
        enums = self.find(RELEASED, r"typedef enum zs_\w+ \{([^}]*)\}")
        claims = [
            f"{name} == {value}"
            for body in enums
            for value, name in enumerate(re.findall(r"\w+", body))
        ]
        claims += ["ZS_ALL_PARTS == SIZE_MAX", "_Generic((zs_term)0, uint32_t: 1, default: 0)"]
        self.assert_hold("", claims)

    def test_structs_grow_only_at_their_end_and_only_if_they_have_a_size(self):
        today = self.structs(TODAY)
        for name, body in self.structs(RELEASED).items():
            with self.subTest(name):
                old = members(body)
                added = [member for member in members(today[name]) if member not in old]
                if old[0] != "size":
                    self.assertEqual(added, [])
                claims = [f"sizeof({name}) {'>' if added else '=='} sizeof(old)"]
                for member in old:
                    types = f"typeof((({name} *)0)->{member}), typeof(((old *)0)->{member})"
                    claims.append(f"__builtin_types_compatible_p({types})")
                    claims.append(f"offsetof({name}, {member}) == offsetof(old, {member})")
                # A member in the old padding would be read from whatever the program left there.
                claims += [f"offsetof({name}, {member}) >= sizeof(old)" for member in added]
                self.assert_hold(f"typedef struct {{{body}}} old;\n", claims)


if __name__ == "__main__":
    unittest.main()
