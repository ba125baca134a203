"""Baking models, through the command."""

import base64
import json
import pathlib
import unittest

from harness import CommandTest

ARM = str(pathlib.Path(__file__).resolve().parents[1] / "assets/samples/arm.gltf")


class Bake(CommandTest):
    def facts(self, *arguments):
        return json.loads(self.shoal(*arguments, "--json")[0])

    def test_it_tells_of_clips_frames_size_and_error(self):
        baked = self.facts("bake", ARM, "-o", "腕 1.model")
        self.assertEqual(
            (baked["bytes"], baked["clips"], baked["clip_frames"]["Blink"]),
            ((self.folder / "腕 1.model").stat().st_size, 2, 6),
        )
        self.assertEqual(
            (baked["clip_seconds"], baked["frames"]), ({"Wave": 2, "Blink": 1}, sum(baked["clip_frames"].values()))
        )
        self.assertTrue(0 < baked["largest_error_percent"] <= 0.1)
        self.assertEqual(self.facts("inspect", "腕 1.model"), baked)
        self.assertEqual(self.facts("inspect", ARM)["clip_frames"], baked["clip_frames"])
        self.assertLess(self.facts("bake", ARM, "-o", "rough", "--tolerance", "0.02")["frames"], baked["frames"])
        self.assertRegex(self.shoal("bake", ARM, "-o", "a")[0], r"\nclips +2\n")

    def test_mistakes(self):
        (self.folder / "a.gltf").write_text("{}")
        for words, status, phrase in [
            ("bake", 2, "which model?"),
            ("bake a.gltf", 2, "needs -o"),
            ("bake a.gltf -o ./a.gltf", 2, "both name"),
            ("bake a.gltf -o b.glb", 2, "cannot end in '.glb'"),
            ("bake a.gltf -o b --tolerance 0", 2, "--tolerance must be a number from"),
            ("bake a.gltf -o b --max-mib 5000", 2, "--max-mib must be a whole number from 1 to 4095"),
            ("bake a.gltf -o b --tolerence 1", 2, "did you mean '--tolerance'"),
            ("bake a.gltf -o b", 1, "cannot load 'a.gltf': asset is missing"),
            ("bake a.gltf -o absent/b", 1, "cannot write 'absent/b'"),
            ("bake absent.glb -o b", 1, "cannot read 'absent.glb'"),
        ]:
            self.assertIn(phrase, self.shoal(*words.split(), status=status)[1])
        self.assertEqual([each.name for each in self.folder.iterdir()], ["a.gltf"])

    def test_the_output_replaces_no_file_of_the_model(self):
        model = json.loads(pathlib.Path(ARM).read_text())
        data = base64.b64decode(model["buffers"][0]["uri"].partition(",")[2])
        model["buffers"][0]["uri"] = "data"
        (self.folder / "data").write_bytes(data)
        (self.folder / "a.gltf").write_text(json.dumps(model))
        self.assertIn("read from that file", self.shoal("bake", "a.gltf", "-o", "data", status=1)[1])
        self.assertEqual((self.folder / "data").read_bytes(), data)

    def test_a_baked_model_is_not_baked_again(self):
        self.shoal("bake", ARM, "-o", "a")
        self.assertIn("is no glTF", self.shoal("bake", "a", "-o", "b", status=1)[1])


if __name__ == "__main__":
    unittest.main()
