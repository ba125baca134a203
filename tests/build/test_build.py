"""What the compiler and the build say to a user, and to someone who breaks the layers."""

import os
import pathlib
import re
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]

PRELUDE = """
#include <shoal/ecs.hpp>
using namespace shoal;
struct Position { float x; };
struct Velocity { float x; };
void use(World& world, const World& frozen, Schedule& schedule) {
"""


def compile_text(source, *flags):
    command = [os.environ["CXX"], "-std=c++20", "-fsyntax-only", f"-I{ROOT}/include", *flags, "-x", "c++", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True, check=False)


class Headers(unittest.TestCase):
    def test_compile_without_exceptions_or_rtti(self):
        source = "".join(f"#include <shoal/{header.name}>\n" for header in (ROOT / "include/shoal").glob("*.hpp"))
        result = compile_text(source + (ROOT / "examples/systems.cpp").read_text(), "-fno-exceptions", "-fno-rtti")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_include_no_outside_library_but_glm(self):
        for header in (ROOT / "include").rglob("*.hpp"):
            for included in re.findall(r"#include [<\"](.+)[>\"]", header.read_text()):
                self.assertRegex(included, r"^(shoal/.*|glm/.*|[a-z_]+)$", header)

    def test_a_mistake_is_explained_by_the_first_error(self):
        for statement, phrase in [
            ("world.spawn(Position{}, Position{});", "at most one component of each type"),
            ("world.query<Position, const Position>();", "names one component twice"),
            ("world.query<Position&>();", "without '&'"),
            ("world.query<Entity, Position>();", "Entity is not a component"),
            ("frozen.query<Position>();", "can only read"),
            ("world.query<const Position>().each([](Position&) {});", "const T& for const T"),
            ("struct Huge { char bytes[20000]; }; world.spawn(Huge{});", "too large for a 16 KiB chunk"),
            ('schedule.add("a", [](Position) {});', "A system's parameter must be"),
            ('schedule.add("a", [](auto) {});', "cannot be auto"),
        ]:
            with self.subTest(statement):
                errors = [line for line in compile_text(PRELUDE + statement + "}").stderr.splitlines() if "error" in line]
                self.assertIn(phrase, errors[0])

    def test_reflection_in_the_wrong_namespace_is_refused(self):
        source = "#include <shoal/core.hpp>\nnamespace game { struct A { int x; }; }\nSHOAL_REFLECT(game::A, x);"
        self.assertIn("inside the namespace of that type", compile_text(source).stderr)


class Layers(unittest.TestCase):
    def test_a_module_cannot_include_one_that_it_does_not_use(self):
        with tempfile.NamedTemporaryFile("w") as source:
            for line, allowed in [("<shoal/core/check.hpp>", True), ("<shoal/app.hpp>", False), ('"render/gl.hpp"', False)]:
                pathlib.Path(source.name).write_text(f"#include {line}\n")
                result = subprocess.run(["cmake", "-DMODULE=ecs", "-DVISIBLE=ecs;core", f"-DFILES={source.name}", "-P",
                                         ROOT / "cmake/check_includes.cmake"], capture_output=True, check=False)
                self.assertEqual(result.returncode == 0, allowed, line)


class Manual(unittest.TestCase):
    def test_its_code_comes_from_the_examples(self):
        def lines(text):
            return "\n".join(line.strip() for line in text.splitlines() if line.strip())

        examples = [lines(path.read_text()) for path in (ROOT / "examples").glob("*.cpp")]
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            for block in re.findall(r"```cpp\n(.*?)```", page.read_text(), re.DOTALL):
                self.assertTrue(any(lines(block) in example for example in examples), f"{page.name}:\n{block}")


if __name__ == "__main__":
    unittest.main()
