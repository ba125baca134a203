import itertools
import json
import math
import unittest

from harness import GRAPHICS, CommandTest, WindowTest

# Half of the canvas.
SMALL = ("--set", "window.width=640", "--set", "window.height=360")


class Horde(CommandTest):
    def horde(self, *arguments):
        out, err = self.shoal("run", "horde", "--headless", "--json", *arguments)
        self.assertEqual(err, "")
        return json.loads(out)


class Headless(Horde):
    def test_a_fight_goes_on_from_a_save_and_replays(self):
        fight = ("--set", "horde.enemies=600", "--set", "horde.wave=7", "--seed", "5")
        whole = self.horde("--ticks", "1000", *fight, "--record", "a.replay", "--threads", "3")
        half = self.horde("--ticks", "800", *fight, "--save", "a.save", "--simd", "scalar")
        self.assertTrue(0 < half["stats"]["kills"] < whole["stats"]["kills"])
        self.assertEqual(self.horde("--ticks", "200", "--load", "a.save")["state_hash"], whole["state_hash"])
        self.assertEqual(self.horde("--replay", "a.replay", "--threads", "1")["state_hash"], whole["state_hash"])

    def test_peaceful_enemies_arrive_and_are_not_replaced(self):
        stats = self.horde("--ticks", "2400", "--set", "horde.enemies=50", "--set", "horde.peaceful=true")["stats"]
        self.assertEqual([stats[key] for key in ("arrived", "fallen", "enemies", "shots")], [50, 0, 0, 0])

    @unittest.skipUnless(GRAPHICS, "this build has no graphics")
    def test_the_view_draws_a_fight_and_leaves_it_alone(self):
        fight = ("--ticks", "900", "--set", "horde.enemies=300", "--set", "horde.wave=7")
        seen = self.horde(*fight, "--screenshot", "a.png", *SMALL)
        self.assertEqual((seen["picture"]["problems"], seen["state_hash"]), (0, self.horde(*fight)["state_hash"]))


@unittest.skipUnless(GRAPHICS, "this build has no graphics")
class AtTheKeys(Horde, WindowTest):
    def shows(self, x, y, color):
        return all(abs(seen - wanted) < 12 for seen, wanted in zip(self.pixel(x, y), color))

    def own_mark(self):
        near_the_keep = itertools.product(range(562, 602), range(38, 78))
        return next((at for at in near_the_keep if self.shows(*at, (51, 140, 255))), (0, 0))

    def hold(self, down, up, what, condition):
        self.xdotool(down, what)
        self.wait_until(condition)
        self.xdotool(up, what)

    def test_a_lost_game_is_begun_again_and_played_and_replays_without_a_window(self):
        blood, brass, green = (217, 31, 26), (255, 204, 77), (115, 230, 102)
        defeat, last_bullets, last_grenade = (20, 227), (94, 307), (91, 319)
        lone = ("--set", "horde.players=1", "--set", "horde.wave=1000", "--set", "horde.enemies=300")
        stats = self.horde("--ticks", "900", *lone, "--save", "a.save")["stats"]
        while stats["standing"] > 0:
            stats = self.horde("--ticks", "300", "--load", "a.save", "--save", "a.save")["stats"]

        # The next game has no enemies, so no key can come too late.
        process = self.start(
            "run",
            "horde",
            "--json",
            "--load",
            "a.save",
            "--set",
            "horde.enemies=0",
            *SMALL,
            "--set",
            "horde.sensitivity=1",
            "--record",
            "a.replay",
            "--dump",
            "a.json",
            env=self.env,
        )
        self.xdotool("windowmove", "--sync", self.focus(), 0, 0)
        self.wait_until(lambda: self.shows(*defeat, blood))
        self.xdotool("key", "Return")
        self.wait_until(lambda: not self.shows(*defeat, blood) and self.shows(*last_bullets, brass))
        self.hold("mousedown", "mouseup", 1, lambda: not self.shows(*last_bullets, brass))
        self.assertTrue(self.shows(*last_grenade, green))
        self.xdotool("key", "g")
        self.wait_until(lambda: not self.shows(*last_grenade, green))

        # The radar turns with the camera, and shows where the player is.
        start = self.own_mark()
        self.xdotool("mousemove_relative", 200, 0)
        self.wait_until(lambda: math.dist(self.own_mark(), start) > 3)
        start = self.own_mark()
        self.xdotool("key", "space")
        self.hold("keydown", "keyup", "w", lambda: math.dist(self.own_mark(), start) > 2)
        self.xdotool("key", "Escape")

        played = json.loads(self.finish(process)[0])
        self.assertEqual([played["stats"][key] for key in ("defeats", "standing", "enemies")], [1, 1, 0])
        self.assertGreater(played["stats"]["shots"], stats["shots"])
        entities = [entity["components"] for entity in json.loads((self.folder / "a.json").read_text())["entities"]]
        x, _, z = next(entity["Position"] for entity in entities if "Player" in entity)
        self.assertGreater(math.dist((x, z), (0, -6.9)), 1)
        again = self.horde("--replay", "a.replay")
        self.assertEqual((again["stats"], again["state_hash"]), (played["stats"], played["state_hash"]))


if __name__ == "__main__":
    unittest.main()
