import contextlib
import itertools
import json
import math
import subprocess
import time
import unittest

from harness import GRAPHICS, CommandTest, OnlineHelpers, WindowTest

# Half of the canvas.
SMALL = ("--set", "window.width=640", "--set", "window.height=360")
# The colour of the widget that has the focus.
FOCUS = (64, 71, 92)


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
class AtTheKeys(Horde, OnlineHelpers, WindowTest):
    def shows(self, x, y, color):
        return all(abs(seen - wanted) < 12 for seen, wanted in zip(self.pixel(x, y), color))

    def own_mark(self):
        near_the_keep = itertools.product(range(562, 602), range(38, 78))
        return next((at for at in near_the_keep if self.shows(*at, (51, 140, 255))), (0, 0))

    def focused_row(self):
        """The top of the widget that has the focus, on the title or a screen in the middle, or None."""
        return next((y for y in range(360) for x in (44, 226) if self.pixel(x, y) == FOCUS), None)

    def keys(self, *keys):
        """Each must move the focus, or open or close a screen."""
        for key in keys:
            before = self.focused_row()
            self.xdotool("key", key)
            self.wait_until(lambda before=before: self.focused_row() not in (before, None))

    def hold(self, down, up, what, condition):
        self.xdotool(down, what)
        self.wait_until(condition)
        self.xdotool(up, what)

    def test_a_lost_game_is_begun_again_and_played_and_replays_without_a_window(self):
        brass, green = (255, 204, 77), (115, 230, 102)
        last_bullets, last_grenade = (94, 307), (91, 319)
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
        self.wait_until(self.focused_row)
        self.xdotool("key", "Return")
        self.wait_until(lambda: self.shows(*last_bullets, brass))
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
        self.keys("Escape", "Up")
        self.xdotool("key", "Return", "Right", "Return")

        played = json.loads(self.finish(process)[0])
        self.assertEqual([played["stats"][key] for key in ("defeats", "standing", "enemies")], [1, 1, 0])
        self.assertGreater(played["stats"]["shots"], stats["shots"])
        entities = [entity["components"] for entity in json.loads((self.folder / "a.json").read_text())["entities"]]
        x, _, z = next(entity["Position"] for entity in entities if "Player" in entity)
        self.assertGreater(math.dist((x, z), (0, -6.9)), 1)
        again = self.horde("--replay", "a.replay")
        self.assertEqual((again["stats"], again["state_hash"]), (played["stats"], played["state_hash"]))

    def open_online_page(self, *arguments):
        few = ("--set", "horde.enemies=10", "--threads", "1")
        process = self.start("run", "horde", "--json", *few, *SMALL, *arguments, env=self.own_env(self.env))
        self.xdotool("windowmove", "--sync", self.focus(), 0, 0, "mousemove", 800, 600)
        self.wait_until(self.focused_row)
        self.keys("Down", "Return")
        return process

    def is_in_lobby(self):
        return any(self.shows(185, y, (51, 140, 255)) for y in range(60, 180))

    def is_host_seated(self):
        """Whether the first seat's text in the lobby differs from the second's, which is "Computer"."""
        first, second = (
            [self.pixel(x, y)[0] > 80 for x in range(405, 460) for y in range(top, top + 8)] for top in (130, 146)
        )
        return sum(a != b for a, b in zip(first, second, strict=True)) > 80

    def await_new_window(self, shows_it):
        """Going online or offline replaces the window, perhaps just as it is moved."""

        def is_there():
            with contextlib.suppress(subprocess.CalledProcessError):
                self.xdotool("windowmove", self.focus(), 0, 0, "mousemove", 800, 600)
                return self.focused_row() and shows_it()

        self.wait_until(is_there)
        self.xdotool("windowmove", self.focus(), 0, 0, "mousemove", 800, 600)

    def test_a_host_waits_in_the_lobby_for_a_guest_and_leaves_for_the_title(self):
        host = self.open_online_page("--listen", "127.0.0.1:0", "--record", "a.replay", "--set", "window.quality=low")
        self.keys("Down", "Down")
        self.xdotool("key", "Return", "Down", "Return")
        self.await_line(host, "open to the network needs a password")
        self.xdotool("key", "Up", "Return", "Down", "Return")
        address = self.await_line(host, r"listening on (127\S+)")[1]
        self.await_line(host, "player 1 .* joined")
        self.await_new_window(self.is_in_lobby)
        self.wait_until(self.is_host_seated)  # A slow host takes its seat only once it has caught up.
        self.assertEqual(self.stats(self.join(address, "--ticks", "240"))["best_wave"], 0)
        self.xdotool("key", "Return")
        self.wait_until(lambda: not self.focused_row())
        self.assertEqual(self.stats(self.join(address, "--ticks", "240"))["best_wave"], 1)

        self.keys("Escape", "Up", "Up")
        self.xdotool("key", "Return", "Right", "Return")
        self.await_new_window(lambda: self.pixel(44, self.focused_row() or 0) == FOCUS)
        self.xdotool("key", "Up", "Return")
        self.finish(host)
        self.assertEqual(self.horde("--replay", "a.replay")["stats"]["best_wave"], 1)

    def test_a_guest_joins_by_the_menu_and_comes_back_to_it_when_the_server_stops(self):
        (self.folder / "a.secret").write_text("krill")
        flags = ("--listen", "127.0.0.1:0", "--secret-file", "a.secret", "--set", "horde.enemies=10", "--threads", "1")
        server = self.start("serve", "horde", *flags, "--set", "horde.lobby=true", env=self.own_env())
        address = self.await_line(server, r"listening on (127\S+)")[1]
        guest = self.open_online_page()

        def fill_in(text):
            self.xdotool("type", text)
            self.keys("Down")

        fill_in("Ada")
        self.keys("Down", "Down", "Down")
        fill_in(address)
        self.xdotool("key", "Return")
        self.await_line(guest, "secret")
        time.sleep(1)
        self.keys("Up", "Up", "Up", "Up")
        fill_in("krill")
        self.xdotool("key", "Down", "Down", "Down", "Return")
        self.await_line(server, 'player 1 "Ada" joined')
        self.await_new_window(self.is_in_lobby)
        server.terminate()
        self.await_new_window(lambda: not self.is_in_lobby())
        self.xdotool("key", "Escape", "Up", "Return")
        self.assertIn("the server has shut down", self.finish(guest)[1])
        self.assertIn(address, (self.screen / "shoal/horde/options.json").read_text())


if __name__ == "__main__":
    unittest.main()
