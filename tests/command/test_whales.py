import json
import unittest

from harness import GRAPHICS, CommandTest, WindowTest

SMALL = ("--set", "window.width=426", "--set", "window.height=240", "--set", "window.samples=1")


class Headless(CommandTest):
    def test_only_computer_whales_play_and_a_save_goes_on_without_a_remark(self):
        game = ("run", "whales", "--headless", "--json", "--set", "whales.bots=2")
        self.shoal(*game, "--ticks", "40", "--save", "a.save")
        out, err = self.shoal(*game, "--ticks", "20", "--load", "a.save")
        whole = json.loads(self.shoal(*game, "--ticks", "60")[0])
        self.assertEqual((json.loads(out)["state_hash"], err), (whole["state_hash"], ""))
        self.assertEqual([whole["stats"][key] for key in ("whales", "fish", "round", "caught")], [2, 2000, 1, 0])

    def test_a_wrong_rule_of_the_fish_is_named(self):
        scene = self.shoal("run", "whales", "--print-scene")[0]
        (self.folder / "my.toml").write_text(scene.replace("max_speed = ", "max_speed = -"))
        _, err = self.shoal("run", "my.toml", "--headless", status=1)
        self.assertRegex(err, r"my.toml:\d+:\d+: .*max_speed must be from 0")


@unittest.skipUnless(GRAPHICS, "this build has no graphics")
class AtTheKeys(WindowTest):
    def test_a_round_is_played_heard_and_replayed(self):
        game = ("run", "whales", "--json")
        env = {**self.env, "SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(self.folder / "heard.raw")}
        process = self.start(
            *game,
            "--record",
            "a.replay",
            "--set",
            "whales.fish=200",
            "--set",
            "whales.bots=0",
            "--set",
            "whales.seconds=5",
            *SMALL,
            env=env,
        )
        self.xdotool("windowmove", "--sync", self.focus(), 0, 0)

        def playing():
            """The breath's meter is bright only in a round that is not paused."""
            return self.pixel(36, 221)[1] > 220

        self.xdotool("key", "Return")
        self.wait_until(playing)
        self.xdotool("key", "p")
        self.wait_until(lambda: not playing())
        self.xdotool("key", "p")
        self.wait_until(playing)
        self.xdotool("keydown", "d", "keydown", "space", "key", "Shift_L")
        self.wait_until(lambda: not playing())
        self.xdotool("key", "Escape")

        played = json.loads(self.finish(process)[0])
        self.assertEqual((played["stats"]["lunges"], played["picture"]["problems"]), (1, 0))
        self.assertGreater(played["stats"]["bubbles"], 0)
        self.assertTrue(any((self.folder / "heard.raw").read_bytes()))
        again = json.loads(self.shoal(*game, "--headless", "--replay", "a.replay")[0])
        self.assertEqual((again["stats"], again["state_hash"]), (played["stats"], played["state_hash"]))


if __name__ == "__main__":
    unittest.main()
