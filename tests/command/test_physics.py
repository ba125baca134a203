import json
import pathlib
import unittest

from harness import GRAPHICS, CommandTest, read_png

EXAMPLE = pathlib.Path(__file__).resolve().parents[2] / "examples/physics.toml"


class Physics(CommandTest):
    def example(self, *arguments):
        out, err = self.shoal("run", EXAMPLE, "--headless", "--json", *arguments)
        self.assertEqual(err, "")
        return json.loads(out)

    def scene(self, text, *arguments, status=0):
        (self.folder / "a.toml").write_text('plugins = ["physics"]\n' + text)
        return self.shoal("run", "a.toml", "--headless", "--ticks", "40", *arguments, status=status)[1]

    def test_a_scene_has_hulls_height_fields_and_compounds(self):
        text = """[entities]
            ground = { Collider.shape = "height_field", HeightField = { columns = 2, heights = [0, 0, 0, 0] }, Scale = [9, 1, 9] }
            rock = { Position = [0, 1, 0], Body.mass = 0 }
            part = { parent = "rock", Collider = { shape = "hull", density = 9 }, CollisionMesh.vertices = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]] }
            """
        self.assertEqual(self.scene(text), "")
        self.assertIn("must not lie in one plane", self.scene(text.replace("[0, 1, 0]]", "[1, 0, 1]]"), status=1))
        self.assertIn("must have a density", self.scene(text.replace("density = 9", "density = 0"), status=1))

    def test_a_navigation_mesh_is_inspected(self):
        facts = json.loads(
            self.shoal("inspect", EXAMPLE.parents[1] / "tests/navigation/samples/v1.navmesh", "--json")[0]
        )
        self.assertEqual(facts["kind"], "navigation mesh")
        self.assertGreater(facts["polygons"], 0)

    def test_the_example_goes_on_from_a_save_as_the_run_would(self):
        whole = self.example("--ticks", "80", "--threads", "3")
        self.example("--ticks", "50", "--threads", "1", "--simd", "scalar", "--save", "a.save")
        self.assertEqual(self.example("--ticks", "30", "--load", "a.save")["state_hash"], whole["state_hash"])
        self.assertEqual(whole["stats"]["awake"], whole["stats"]["bodies"] - 10, "the stack sleeps")

    def test_a_wrong_value_in_a_scene_names_its_entity(self):
        for line, cause in (
            ("Body.mass = -2", "Body: mass must be from .* not -2"),
            ("Collider.radius = 0", "radius must be"),
            ("Collider = {}\nScale = [1, 0, 1]", "its Scale must be"),
            ('Collider.shape = "mesh"', "needs a CollisionMesh"),
            ('Joint = { a = "pot", b = "pot" }', "the same entity"),
        ):
            self.assertRegex(self.scene("[entities.pot]\n" + line, status=1), f"a.toml:3:1: .*{cause}.* \\(in 'pot'\\)")

    def test_a_wrong_value_in_a_run_is_reported_once(self):
        err = self.scene(
            "[entities.rocket]\nBody = {}\nPosition = [999400000, 0, 0]\nVelocity = [900000, 0, 0]\n"
            '[entities.tip]\nparent = "rocket"\nCollider = {}\nPosition = [500000, 0, 0]'
        )
        self.assertEqual(len(err.splitlines()), 1)
        self.assertRegex(err, "physics leaves out entity 1:1: Collider: its Position must be")

    @unittest.skipUnless(GRAPHICS, "this build has no graphics")
    def test_the_debugger_outlines_a_sleeping_body_and_marks_its_contacts(self):
        text = '[entities]\nfloor.Collider.shape = "plane"\nbox = { Collider.shape = "box", Body = {}, Position = [0, 0.5, 0] }'

        def count(*arguments):
            self.scene(
                text, "--screenshot", "a.png", "--set", "window.width=700", "--set", "window.height=440", *arguments
            )
            pixels = [row[x : x + 3] for row in read_png(self.folder / "a.png")[60:220] for x in range(0, 3 * 340, 3)]
            return sum(b > 220 and r < 125 for r, g, b in pixels), sum(r > 200 and g < 100 for r, g, b in pixels)

        self.assertEqual(count(), (0, 0))
        self.assertGreater(min(count("--debugger")), 10)


if __name__ == "__main__":
    unittest.main()
