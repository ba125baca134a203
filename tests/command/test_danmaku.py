import json
import unittest

from harness import GRAPHICS, CommandTest, WindowTest

# Half of the canvas, with the field at its left edge.
SMALL = ("--set", "window.width=435", "--set", "window.height=360")


class Headless(CommandTest):
    def danmaku(self, *arguments):
        return json.loads(self.shoal("run", "danmaku", "--headless", "--json", *arguments)[0])

    def test_the_autopilot_plays_alike_with_pools_and_without(self):
        pooled, plain = (
            self.danmaku("--ticks", "1000", "--set", f"danmaku.pooled={on}")["stats"] for on in ("true", "false")
        )
        self.assertTrue(pooled["score"] == plain["score"] > 10_000, (pooled, plain))
        self.assertTrue(pooled["reused"] > 0 == plain["reused"])
        self.assertEqual(pooled["made"] + pooled["reused"], plain["made"])

    def test_a_save_loads_without_a_remark_and_goes_on_as_the_run_would(self):
        self.danmaku("--ticks", "400", "--save", "a.save")
        out, err = self.shoal("run", "danmaku", "--headless", "--json", "--ticks", "200", "--load", "a.save")
        self.assertEqual((json.loads(out)["state_hash"], err), (self.danmaku("--ticks", "600")["state_hash"], ""))

    def test_a_wrong_pattern_is_named(self):
        _, err = self.shoal("run", "danmaku", "--headless", "--ticks", "1", "--set", "danmaku.pattern=vortx")
        self.assertRegex(err, "danmaku.pattern: .*'vortx'.*'vortex'")
        scene = self.shoal("run", "danmaku", "--print-scene")[0]
        (self.folder / "my.toml").write_text(scene.replace("every = 30", "every = 0", 1))
        _, err = self.shoal("run", "my.toml", "--headless", status=1)
        self.assertRegex(err, r"my.toml:\d+:\d+: .*pattern 'reference': every must be from 1")


@unittest.skipUnless(GRAPHICS, "this build has no graphics")
class AtTheKeys(WindowTest):
    def shows(self, x, y, color):
        return all(abs(seen - wanted) < 12 for seen, wanted in zip(self.pixel(x, y), color))

    def test_a_game_goes_from_the_title_to_its_end_and_replays_without_a_window(self):
        rose, mint = (255, 92, 122), (89, 242, 179)
        notice, second_life, first_bomb, second_bomb = (20, 133), (371, 91), (362, 107), (371, 107)
        # Nothing attacks until the file is edited, so no key can come too late.
        stages = "[[singletons.Script.stages]]\n"
        head = self.shoal("run", "danmaku", "--print-scene")[0].split(stages)[0] + stages
        calm, deadly = head + 'waves = [{ at = 3600, foe = "gnat" }]', head + 'phases = [{ patterns = ["lance"] }]'
        scene = self.folder / "my.toml"
        scene.write_text(calm)
        game = ("run", "my.toml", "--json")
        process = self.start(
            *game,
            "--record",
            "a.replay",
            "--dump",
            "a.json",
            "--set",
            "danmaku.lives=1",
            "--set",
            "app.tick_rate=240",
            *SMALL,
            env=self.env,
        )
        self.xdotool("windowmove", "--sync", self.focus(), 0, 0)

        def dimmed(color):
            return [0.55 * channel for channel in color]

        self.wait_until(lambda: self.shows(*second_life, dimmed(rose)))
        self.xdotool("key", "z")
        self.wait_until(lambda: self.shows(*second_bomb, mint) and not self.shows(*second_life, rose))
        self.xdotool("key", "Right", "x")
        self.wait_until(lambda: not self.shows(*second_bomb, mint))
        self.xdotool("key", "p")
        self.wait_until(lambda: self.shows(*first_bomb, dimmed(mint)))
        self.xdotool("key", "p")
        (self.folder / "next.toml").write_text(deadly)
        (self.folder / "next.toml").replace(scene)
        self.wait_until(lambda: self.shows(*notice, rose))
        self.xdotool("key", "Escape")

        played = json.loads(self.finish(process)[0])
        self.assertEqual([played["stats"][key] for key in ("lives", "bombs", "hits")], [0, 1, 1])
        self.assertGreater(played["stats"]["score"], 0)
        entities = [entity["components"] for entity in json.loads((self.folder / "a.json").read_text())["entities"]]
        self.assertGreater(next(entity["Position"][0] for entity in entities if "Ship" in entity), 0)
        scene.write_text(calm)
        again = json.loads(self.shoal(*game, "--headless", "--replay", "a.replay")[0])
        self.assertEqual((again["stats"], again["state_hash"]), (played["stats"], played["state_hash"]))


if __name__ == "__main__":
    unittest.main()
