"""What the compiler and the build say to a user, and to someone who breaks the layers."""

import concurrent.futures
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
struct Copier { using ShoalTerms = Aspect<Position>; Position position; };
struct Likes { static constexpr auto shoal_kind = ComponentKind::relation; int much; };
struct Huge { char bytes[20000]; };
struct Stunned { static constexpr auto shoal_kind = ComponentKind::enableable; int ticks; };
struct Team { static constexpr auto shoal_kind = ComponentKind::shared; int n; bool operator==(const Team&) const; };
void use(World& world, const World& frozen, Schedule& schedule, Commands& commands) {
"""


def compile_text(source, *flags):
    command = [os.environ["CXX"], "-std=c++20", "-fsyntax-only", f"-I{ROOT}/include", *flags, "-x", "c++", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True, check=False)


class Headers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """Most of a small program's time goes on <shoal/ecs.hpp>, so that is read once."""
        header = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "ecs.hpp"
        header.write_text("#include <shoal/ecs.hpp>\n")
        subprocess.run(
            [os.environ["CXX"], "-std=c++20", f"-I{ROOT}/include", header, "-o", f"{header}.gch"], check=True
        )
        cls.quick = ("-include", header)

    def test_compile_without_exceptions_or_rtti(self):
        source = "".join(f"#include <shoal/{header.name}>\n" for header in (ROOT / "include/shoal").glob("*.hpp"))
        result = compile_text(source + (ROOT / "examples/systems.cpp").read_text(), "-fno-exceptions", "-fno-rtti")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_include_no_outside_library_but_glm(self):
        for header in (ROOT / "include").rglob("*.hpp"):
            for included in re.findall(r"#include [<\"](.+)[>\"]", header.read_text()):
                is_asked_for = header.name in ("lanes-inl.hpp", "opengl.hpp")  # No other header includes these.
                self.assertTrue(is_asked_for or re.fullmatch(r"shoal/.*|glm/.*|[a-z_]+", included), (header, included))

    def test_a_mistake_gives_one_error_that_explains_it(self):
        mistakes = [
            ("world.spawn(Position{}, Position{});", "at most one component of each type"),
            ("commands.spawn(Position{}, Position{});", "at most one component of each type"),
            ("world.query<Position, const Position>();", "names one component twice"),
            ("world.query<Position&>();", "without '&'"),
            ("world.query<Entity, Position>();", "Entity is not a component"),
            ("frozen.query<Position>();", "can only read"),
            ("world.query<const Position>().each([](Position&) {});", "const T& for const T"),
            ("world.query<Position>().each([](Position) {});", "the write would be lost"),
            ("world.query<Copier>().each([](Copier) {});", "the write would be lost"),
            ("world.query<Position>().each([](auto) {});", "the write would be lost"),
            ("world.query<Position>().par_each([](Entity, auto) {});", "the write would be lost"),
            (
                "world.query<Position, const Velocity>().each([](Position, const auto&) mutable {});",
                "the write would be lost",
            ),
            ("world.query<Position, Velocity>().each([](auto...) {});", "the write would be lost"),
            ("world.spawn_many<Position>(1, [](auto, auto) {});", "the write would be lost"),
            ('schedule.add("a", [](const Commands&) {});', "is no singleton"),
            ('schedule.add("a", [](World*) {});', "is no singleton"),
            ('schedule.add("a", [](const EventReader<int>&) {});', "is no singleton"),
            ("world.has<Copier>({});", "An aspect is a query term"),
            ("commands.call(Entity{}, [](Entity) {});", "must take (World&, Entity)"),
            ("world.query<Team>();", "read-only"),
            ("world.query<Parent>();", "read-only"),
            ("world.add(Entity{}, Parent{});", "use set_parent()"),
            ("world.set_enabled<Position>({}, true);", "cannot be switched"),
            ("world.lookup<const Stunned>().set_enabled({}, true);", "only reads"),
            ("world.query<Stunned>().each_chunk([](std::span<Stunned>) {});", "take a Chunk"),
            ("(void)world.query<Position>().where(Position{});", "filters by a shared component"),
            ("world.on_add<Position>([](Position&) {});", "A hook takes an Entity"),
            ("world.add(Entity{}, Likes{});", "use relate()"),
            ("world.relate(Entity{}, Position{}, Entity{});", "is no relation"),
            ("world.query<With<PairsOf<Likes>>>();", "Name the relation itself"),
            ("world.get<Likes>({});", "a value for each pair"),
            ("world.query<PairsOf<Likes, Position>>();", "only reads the components of targets"),
            ("world.spawn(Huge{});", "an entity may have 16 KiB"),
            ("commands.add<Huge>(Entity{});", "an entity may have 16 KiB"),
            ("Hasher().add(0.7F);", "deleted"),
            ('schedule.add("a", [](Position) {});', "A system's parameter must be"),
            ('schedule.add("a", [](Commands) {});', "A system's parameter must be"),
            ('schedule.add("a", [](auto) {});', "cannot be auto"),
        ]
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            results = pool.map(lambda mistake: compile_text(PRELUDE + mistake[0] + "}", *self.quick), mistakes)
        for (statement, phrase), result in zip(mistakes, results):
            with self.subTest(statement):
                errors = [line for line in result.stderr.splitlines() if "error:" in line]
                self.assertEqual(len(errors), 1, result.stderr)
                self.assertIn(phrase, errors[0])
                self.assertLess(len(result.stderr.splitlines()), 20, result.stderr)

    def test_reflection_in_the_wrong_namespace_is_refused(self):
        source = "#include <shoal/core.hpp>\nnamespace game { struct A { int x; }; }\nSHOAL_REFLECT(game::A, x);"
        self.assertIn("inside the namespace of that type", compile_text(source).stderr)

    def test_a_generic_function_may_take_references_and_copy_what_it_only_reads(self):
        functions = ["[](auto&, auto) {}", "[](auto, auto&&, Velocity) mutable {}", "[](const auto&...) {}"]
        uses = "".join(f"world.query<Position, const Velocity>().each({function});" for function in functions)
        self.assertEqual(compile_text(PRELUDE + uses + "world.query<Position>().each_chunk([](auto) {}); }").stderr, "")

    def test_a_space_is_taken_as_const(self):
        source = (
            '#include <shoal/physics.hpp>\nvoid use(shoal::App& app) { app.add_system("a", [](shoal::Space&) {}); }'
        )
        self.assertIn("in its own form: const Space&", compile_text(source).stderr)

    def test_reflection_that_leaves_out_a_field_is_refused_unless_the_type_allows_it(self):
        types = [
            "struct A { int x[2]; std::string y; %s };",
            "struct A { A(); int x; int y; %s };",
            "struct A { A(); long z; char x; char y; %s };",
            "struct A { A(); int x; %s private: char y; };",
            "struct B { int x; }; struct A : B { A(); int y; %s };",
            "struct B { int x; int y; }; struct A : B { int z; %s };",
            "struct A { virtual ~A(); int x; int y; %s };",
        ]
        excuses = ["", "static constexpr bool shoal_partial = true;", "static constexpr bool shoal_transient = true;"]
        for definition in types:
            source = f"#include <shoal/core.hpp>\n{definition}\nSHOAL_REFLECT(A, x{', z' * ('z' in definition)});"
            with self.subTest(definition), concurrent.futures.ThreadPoolExecutor(2) as pool:
                refused, *excused = pool.map(
                    lambda excuse, source=source: compile_text(source % excuse, *self.quick), excuses
                )
                self.assertIn("leaves out a field", refused.stderr)
                self.assertEqual([result.stderr for result in excused], ["", ""])

    def test_reflection_of_every_field_is_taken_however_the_type_is_made(self):
        source = """#include <shoal/core.hpp>
            struct Padded { Padded(); char x; double y; char z; }; SHOAL_REFLECT(Padded, z, y, x);
            struct Base { int x; }; struct Heir : Base { Heir(); char y; }; SHOAL_REFLECT(Heir, x, y);
            struct alignas(64) Wide { Wide(); int x; }; SHOAL_REFLECT(Wide, x);
            struct Virtual { virtual ~Virtual(); int x; }; SHOAL_REFLECT(Virtual, x);
            struct Tag { Tag(); }; SHOAL_REFLECT(Tag);"""
        self.assertEqual(compile_text(source, "-Wall", "-Wextra", "-Wshadow").stderr, "")

    def test_a_float_is_no_seed(self):
        source = "#include <shoal/math/random.hpp>\nshoal::Random a(1, 2), b(0.5F), c(1, 0.5);"
        self.assertEqual(compile_text(source).stderr.count("error: use of deleted"), 2)


class Layers(unittest.TestCase):
    def test_no_two_headers_define_one_type(self):
        """The linker would merge their members in silence."""
        seen = {}
        for header in sorted([*(ROOT / "include").rglob("*.hpp"), *(ROOT / "src").rglob("*.hpp")]):
            scopes = []
            without_declarations = re.sub(r"namespace \S+ \{\n(.*;\n)+\}\n", "", header.read_text())
            for line in without_declarations.splitlines():
                if opened := re.fullmatch(r"namespace (\S+) \{", line):
                    scopes.append(opened[1])
                elif line.startswith("}  // namespace "):
                    scopes.pop()
                elif defined := re.match(r"(?:struct|class|enum class) (\w+)(?: final)?(?: :.*)? \{", line):
                    name = "::".join([*scopes, defined[1]])
                    self.assertEqual(seen.setdefault(name, header), header, name)
        self.assertIn("shoal::detail::Archetype", seen)

    def test_no_source_includes_a_private_header_of_a_library(self):
        for source in (ROOT / "src").rglob("*.?pp"):
            self.assertNotRegex(source.read_text(), r"#include <(?!shoal/)\S*/(impl|detail|internal|bits)/", source)

    def test_the_build_refuses_a_module_that_is_not_used_and_any_back_door(self):
        cases = [
            ("app", "#include <shoal/core/check.hpp>", True),
            ("app", "#include <shoal/transform.hpp>", False),
            ("app", '#include "shoal/transform.hpp"', False),
            ("app", "#include <shoal/ecs/detail/storage.hpp>", False),
            ("app", "#include <shoal/core/detail/scope_guard.hpp>", True),
            ("ecs", '#include "ecs/storage/chunk_pool.hpp"', True),
            ("app", '#include "ecs/storage/chunk_pool.hpp"', False),
            ("app", "#include <ecs/storage/chunk_pool.hpp>", False),
            ("app", '#include "../ecs/storage/chunk_pool.hpp"', False),
            ("command", '#include "runner/screen.hpp"', False),
            ("ecs", "WorldInternals::storage(world);", True),
            ("app", "detail::WorldInternals::storage(world);", False),
        ]
        with tempfile.NamedTemporaryFile("w") as source:
            for module, line, allowed in cases:
                pathlib.Path(source.name).write_text(line + "\n")
                result = subprocess.run(
                    [
                        "cmake",
                        f"-DMODULE={module}",
                        "-DVISIBLE=app;ecs;core",
                        f"-DFILES={source.name}",
                        "-P",
                        ROOT / "cmake/check_includes.cmake",
                    ],
                    capture_output=True,
                    check=False,
                )
                self.assertEqual(result.returncode == 0, allowed, (module, line))


if __name__ == "__main__":
    unittest.main()
