import json
import os
import pathlib
import unittest

from harness import GRAPHICS, CommandTest

ROOT = pathlib.Path(__file__).resolve().parents[2]
FOX = ROOT.parent / "shared/gltf/Fox/glTF-Binary/Fox.glb"
ARM = ROOT / "tests/assets/samples/arm.gltf"


class Crowd(CommandTest):
    def crowd(self, *arguments):
        return json.loads(self.shoal("run", "crowd", "--headless", "--json", "--set", "crowd.count=200", *arguments)[0])

    def test_a_save_in_mid_fade_goes_on_as_the_run_would(self):
        whole = self.crowd("--ticks", "150")
        self.crowd("--ticks", "100", "--save", "a.save")
        self.assertEqual(self.crowd("--ticks", "50", "--load", "a.save")["state_hash"], whole["state_hash"])
        self.assertEqual(sum(whole["stats"][pace] for pace in ("idle", "walking", "running")), 200)

    def test_takes_a_baked_model_and_names_a_bad_one(self):
        self.shoal("bake", ARM, "-o", "팔.model")
        self.assertEqual(
            self.crowd("--ticks", "1", "--set", "crowd.model=팔.model", "--save", "a.save")["stats"]["characters"], 200
        )
        self.assertEqual(self.shoal("run", "crowd", "--headless", "--ticks", "1", "--load", "a.save")[1], "")
        _, err = self.shoal("run", "crowd", "--headless", "--set", "crowd.model=gone.glb", status=1)
        self.assertRegex(err, "crowd.model: .*gone.glb")

    @unittest.skipUnless(FOX.exists(), "the public models are not here")
    @unittest.skipIf(
        os.environ.get("SHOAL_SANITIZER") == "thread", "nearly all of its time goes on baking, on one thread"
    )
    def test_foxes_use_all_three_clips(self):
        self.crowd("--ticks", "30", "--set", f"crowd.model={FOX}", "--dump", "a.json")
        entities = [entity["components"] for entity in json.loads((self.folder / "a.json").read_text())["entities"]]
        self.assertEqual({entity["Playback"]["clip"] for entity in entities if "Playback" in entity}, {0, 1, 2})

    def test_the_gallery_runs(self):
        out, err = self.shoal("run", ROOT / "examples/gallery.toml", "--headless", "--json", "--ticks", "1")
        self.assertEqual((json.loads(out)["entities"], err), (305, ""))

    @unittest.skipUnless(GRAPHICS, "this build has no graphics")
    def test_a_picture_changes_no_bit_and_is_summed_up(self):
        drawn = self.crowd(
            "--ticks", "5", "--screenshot", "a.png", "--set", "window.width=160", "--set", "window.height=90"
        )
        self.assertEqual(drawn["state_hash"], self.crowd("--ticks", "5")["state_hash"])
        self.assertTrue(drawn["picture"]["seen"] > 100 and 0 < drawn["picture"]["draws"] < 20, drawn["picture"])


if __name__ == "__main__":
    unittest.main()
