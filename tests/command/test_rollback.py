"""Rollback through the command and through a user's game, examples/sumo.cpp, with every server on loopback."""

import json
import pathlib
import signal
import unittest

from harness import GRAPHICS, SHOAL, CommandTest, OnlineHelpers, WindowTest

SMALL_HORDE = ("--set", "horde.enemies=30", "--set", "horde.wave=7")


class Servers(OnlineHelpers):
    def serve(self, *arguments):
        server = self.start(
            "serve",
            *arguments,
            "--rollback",
            "--listen",
            "127.0.0.1:0",
            "--json",
            "--ticks",
            "20000",
            "--threads",
            "1",
            env=self.own_env(),
        )
        return server, self.address_of(server)

    def address_of(self, server):
        return self.await_line(server, r"listening on (127\.0\.0\.1:\d+)")[1]

    def assert_played(self, stats, ticks):
        self.assertEqual(stats["desyncs"], 0)
        self.assertGreater(stats["verified_ticks"], ticks / 2)


class Headless(Servers, CommandTest):
    def test_players_by_udp_and_by_websocket_share_a_session_and_its_secret(self):
        (self.folder / "secret").write_text("keep")
        server, udp = self.serve("horde", *SMALL_HORDE, "--websocket", "127.0.0.1:0", "--secret-file", "secret")
        websocket = self.await_line(server, r"listening on (ws\S+) for those who have the secret")[1]
        self.assertIn("needs a secret", self.finish(self.join(websocket), status=1)[1])
        for player in [self.join(address, "--ticks", "90", SHOAL_SECRET="keep") for address in (udp, websocket)]:
            self.assert_played(self.stats(player), 90)
        self.assertIn("need --websocket", self.shoal("serve", "horde", "--origin", "https://a.test", status=2)[1])

    def test_horde_is_played_and_watched_and_its_recording_replays(self):
        server, address = self.serve("horde", *SMALL_HORDE, "--seed", "5", "--record", "a.replay")
        bots = self.join(address, "--bots", "2", "--ticks", "240", "--simd", "scalar", "--set", "link.round_trip_ms=80")
        spectator = self.stats(self.join(address, "--spectate", "--name", "Ada", "--ticks", "60"))
        self.assert_played(spectator, 60)
        self.assertEqual(spectator["enemies"], 30)
        played = self.stats(bots)
        self.assert_played(played, 240)
        self.assertGreater(played["corrections"], 0)
        self.await_line(server, 'spectator "Ada" joined')
        server.send_signal(signal.SIGTERM)
        served = json.loads(self.finish(server)[0])
        again = json.loads(self.shoal("run", "horde", "--headless", "--json", "--replay", "a.replay")[0])
        self.assertEqual(again["state_hash"], served["state_hash"])

    def test_whales_play_in_lockstep_from_a_scene_file(self):
        (self.folder / "sea.toml").write_text(self.shoal("run", "whales", "--print-scene")[0])
        _, address = self.serve("sea.toml", "--set", "whales.fish=300", "--set", "rollback.window=0")
        stats = self.stats(self.join(address, "--ticks", "60", "--scene", "sea.toml"))
        self.assert_played(stats, 60)
        self.assertEqual((stats["window"], stats["corrections"]), (0, 0))
        self.assertGreater(stats["fish"], 250)

    def test_a_player_hosts(self):
        host = self.start(
            "run",
            "horde",
            "--host",
            "--headless",
            "--json",
            "--listen",
            "127.0.0.1:0",
            *SMALL_HORDE,
            "--threads",
            "1",
            env=self.own_env(),
        )
        address = self.address_of(host)
        self.await_line(host, "player 1 .* joined")
        guest = self.stats(self.join(address, "--ticks", "60"))
        self.assert_played(guest, 60)
        self.assertEqual((guest["player"], guest["enemies"]), (2, 30))
        host.send_signal(signal.SIGINT)
        self.assert_played(self.stats(host), 60)

    def test_a_relay_waits_for_its_players_and_lets_nobody_in_late(self):
        _, address = self.serve("horde", *SMALL_HORDE, "--set", "rollback.relay=true", "--set", "rollback.wait_for=2")
        first = self.join(address)
        self.await_line(first, "waiting for more players")
        self.assertGreater(self.stats(self.join(address, "--ticks", "90"))["confirmed_tick"], 45)
        self.assertIn("the game has begun", self.finish(self.join(address), status=1)[1])

    def test_mistakes_are_named(self):
        _, address = self.serve("horde", *SMALL_HORDE)
        for words, status, phrase in [
            (("serve", "boids", "--rollback"), 2, "lacks the RollbackPlugin"),
            (("serve", "horde", "--set", "rollback.window=65"), 2, "from -1 to 64"),
            (("serve", "horde", "--set", "rollback.relay=true", "--record", "a"), 1, "cannot go with --record"),
            (("serve", "horde", "--set", "rollback.wait_for=5"), 1, "the game has 4 seats"),
            (("join", address, "--set", "horde.enemies=1"), 2, "not a client's to set"),
            (("join", address, "--set", "rollback.windw=1"), 2, "did you mean 'rollback.window'"),
            (
                ("join", address, "--headless", "--set", "horde.peaceful=true"),
                1,
                "the setting horde.peaceful is false on the server, and true on the client",
            ),
            (("join", address, "--sync-test", "4"), 2, "does not take --sync-test"),
        ]:
            with self.subTest(words):
                self.assertIn(phrase, self.finish(self.start(*words, env=self.own_env()), status)[1])


@unittest.skipUnless(GRAPHICS, "this build has no graphics")
class TwoWindows(Servers, WindowTest):
    program = pathlib.Path(SHOAL).with_name("example_sumo")

    def open(self, top, *arguments):
        """Starts a process with a window of 400 by 240, which it moves to the given height."""
        known = set(getattr(self, "windows", ()))
        process = self.start(
            *arguments,
            "--json",
            "--threads",
            "1",
            "--dump",
            f"{top}.json",
            "--set",
            "window.width=400",
            "--set",
            "window.height=240",
            "--set",
            "window.samples=1",
            env=self.own_env(self.env),
        )

        def find():
            self.windows = self.xdotool("search", "--sync", "--onlyvisible", "--name", "sumo").split()
            return set(self.windows) - known

        self.wait_until(find)
        (window,) = find()
        self.xdotool("windowmove", "--sync", window, 0, top)
        return process, window

    def column_of(self, top, is_its_color):
        """Where a ball is along the middle of the ring, or None."""
        return next((x for x in range(400) if is_its_color(*self.pixel(x, top + 99))), None)

    def test_each_player_sees_the_other_roll(self):
        def red(r, g, b):
            return r > 150 and r > 2 * g

        def blue(r, g, b):
            return b > 150 and b > 2 * r

        host, hosts_window = self.open(0, "--host", "--listen", "127.0.0.1:0")
        guest, guests_window = self.open(300, "join", self.address_of(host), "--set", "link.round_trip_ms=100")
        self.wait_until(lambda: self.column_of(0, blue) and self.column_of(300, red))
        for window, key, watcher, color in ((hosts_window, "a", 300, red), (guests_window, "d", 0, blue)):
            self.xdotool("windowfocus", "--sync", window)
            self.xdotool("keydown", key)
            self.wait_until(lambda: self.column_of(watcher, color) is None)
            self.wait_until(lambda: self.column_of(watcher, color))
            self.xdotool("keyup", key)
        guest.send_signal(signal.SIGINT)
        played = self.stats(guest)
        host.send_signal(signal.SIGINT)
        for stats in (played, self.stats(host)):
            self.assert_played(stats, 200)
            self.assertGreater(stats["corrections"], 0)
        for top in (0, 300):
            entities = json.loads((self.folder / f"{top}.json").read_text())["entities"]
            falls = [each["components"]["Wrestler"]["falls"] for each in entities if "Wrestler" in each["components"]]
            self.assertEqual([count > 0 for count in falls], [True, True])


if __name__ == "__main__":
    unittest.main()
