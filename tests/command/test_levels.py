import json
import pathlib
import shutil
import unittest

from harness import GRAPHICS, CommandTest, read_png

COURTYARD = pathlib.Path(__file__).resolve().parents[1] / "assets/samples/courtyard.gltf"


class Levels(CommandTest):
    def test_a_level_is_inspected(self):
        facts = json.loads(self.shoal("inspect", COURTYARD, "--json")[0])
        self.assertEqual([facts[key] for key in ("nodes", "meshes", "lights", "cameras")], [5, 2, 1, 1])
        self.assertEqual(facts["extras"]["Collider.shape"], 3)
        (self.folder / "markers.gltf").write_text('{"asset": {"version": "2.0"}, "nodes": [{"name": "Start"}]}')
        facts = json.loads(self.shoal("inspect", "markers.gltf", "--json")[0])
        self.assertEqual(facts["nodes"], 1)
        self.assertIn("no triangles", facts["notes"]["1"])

    def test_a_level_runs_alone_and_notes_what_it_leaves_out(self):
        picture = ("--screenshot", "a.png", "--set", "window.width=64", "--set", "window.height=36") if GRAPHICS else ()
        err = self.shoal("run", COURTYARD, "--headless", "--ticks", "2", *picture)[1]
        self.assertIn("courtyard.gltf: nodes[3] 'Chest': the property 'Treasure' names no component", err)
        self.assertTrue(not GRAPHICS or read_png(self.folder / "a.png"))
        (self.folder / "cut.GLB").write_text("glTF")
        self.assertIn("cut short", self.shoal("run", "cut.GLB", "--headless", status=1)[1])

    def test_a_scene_of_a_level_passes_the_sync_test_and_goes_on_from_a_save(self):
        shutil.copy(COURTYARD, self.folder)
        (self.folder / "a.toml").write_text('plugins = ["physics"]\nentities.yard.prefab = "courtyard.gltf"')

        def hash_after(*arguments):
            return json.loads(self.shoal("run", "a.toml", "--headless", "--json", *arguments)[0])["state_hash"]

        whole = hash_after("--ticks", "60", "--threads", "3", "--sync-test", "4")
        hash_after("--ticks", "20", "--threads", "1", "--simd", "scalar", "--save", "a.save")
        self.assertEqual(hash_after("--ticks", "40", "--load", "a.save"), whole)


if __name__ == "__main__":
    unittest.main()
