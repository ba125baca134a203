import json
import signal
import socket
import time
import unittest

from harness import GRAPHICS, CommandTest, OnlineHelpers, WindowTest

SMALL = ("--set", "window.width=426", "--set", "window.height=240", "--set", "window.samples=1")
FEW_FISH = ("--set", "whales.fish=200", "--threads", "1")


class WhalesServers(OnlineHelpers):
    def serve(self, *arguments):
        server = self.start(
            "serve",
            "whales",
            "--listen",
            "127.0.0.1:0",
            "--json",
            "--ticks",
            "9000",
            *FEW_FISH,
            *arguments,
            env=self.own_env(),
        )
        return server, self.await_line(server, r"listening on (127\.0\.0\.1:\d+)")[1]


class Headless(WhalesServers, CommandTest):
    def test_bots_play_and_the_server_stops_cleanly(self):
        server, address = self.serve("--record", "a.replay")
        stats = self.stats(self.join(address, "--bots", "3", "--ticks", "60", "--set", "link.round_trip_ms=60"))
        self.assertEqual(stats["bots"], 3)
        self.assertGreater(stats["snapshots"], 10)
        self.assertGreater(stats["replicated_entities"], 200)
        self.assertGreater(stats["bytes_received"], 5000)
        self.assertGreater(stats["round_trip_ms"], 50)
        self.await_line(server, r'whale \d "Bot 3" left')

        last = self.join(address, "--name", '{0} %s "鯨"')
        self.await_line(server, r'"\{0\} %s "鯨"" joined from 127')
        server.send_signal(signal.SIGTERM)
        served = json.loads(self.finish(server)[0])
        self.assertIn("the server has shut down", self.finish(last, status=1)[1])
        again = json.loads(self.shoal("run", "whales", "--headless", "--json", "--replay", "a.replay")[0])
        self.assertEqual(again["state_hash"], served["state_hash"])

    def test_a_player_who_is_killed_or_stalled_gets_the_same_whale(self):
        server, address = self.serve("--set", "net.timeout=1.5")
        self.join(address)
        self.await_line(server, "whale 1 .* joined")
        player = self.join(address, "--name", "Ada")
        self.await_line(server, 'whale 2 "Ada" joined')
        player.kill()
        player = self.join(address, "--name", "Ada")
        self.await_line(server, 'whale 2 "Ada" rejoined')
        time.sleep(0.3)
        player.send_signal(signal.SIGSTOP)
        self.await_line(server, '"Ada" left: it was silent')
        player.send_signal(signal.SIGCONT)
        self.await_line(player, "reconnected")
        player.send_signal(signal.SIGINT)
        self.assertEqual(self.stats(player)["whale"], 2)

    def test_only_the_secret_gets_in_and_noise_costs_nothing(self):
        (self.folder / "pod.secret").write_bytes(b"krill and kelp\r\n")
        server, address = self.serve("--secret-file", "pod.secret")
        self.assertIn("the secret is wrong", self.finish(self.join(address, SHOAL_SECRET="krill"), status=1)[1])
        self.await_line(server, r"refused 127\.0\.0\.1:\d+: the secret is wrong")
        self.assertIn("needs a secret", self.finish(self.join(address), status=1)[1])
        with socket.socket(type=socket.SOCK_DGRAM) as noise:
            for size in (0, 1, 4, 50, 1400, 9000):
                noise.sendto(b"\xff" * size, ("127.0.0.1", int(address.split(":")[1])))
        holder = self.join(address, "--ticks", "20", SHOAL_SECRET="krill and kelp")
        self.assertGreater(self.stats(holder)["snapshots"], 0)

    def test_mistakes_are_named(self):
        _, address = self.serve()
        for words, status, phrase in [
            (("serve",), 2, "which game"),
            (("join",), 2, "which server"),
            (("serve", "boids"), 2, "cannot be played online"),
            (("serve", "whales", "--listen", address), 1, "Address already in use"),
            (("serve", "whales", "--listen", "7777"), 2, "is not HOST:PORT"),
            (("serve", "whales", "--set", "net.max_clients=65"), 2, "64"),
            (("serve", "whales", "--secret-file", "nowhere"), 1, "nowhere"),
            (("join", "127.0.0.1"), 2, "is not HOST:PORT"),
            (("join", address, "--record", "a"), 2, "shoal join does not take --record"),
            (("join", address, "--bots", "0"), 2, "from 1 to 256"),
            (("join", address, "--name", "a\x1bb"), 2, "control characters"),
            (("join", address, "--set", "whales.fish=1"), 2, "not a client's to set"),
            (("join", address, "--set", "link.loss=10"), 2, "from 0 to 1"),
        ]:
            with self.subTest(words):
                self.assertIn(phrase, self.finish(self.start(*words, env=self.own_env()), status)[1])


@unittest.skipUnless(GRAPHICS, "this build has no graphics")
class AtTheKeys(WhalesServers, WindowTest):
    def playing(self):
        """The breath's meter is bright only in a round."""
        return self.pixel(36, 221)[1] > 220

    def test_a_window_and_a_headless_client_play_a_round_and_agree_on_the_score(self):
        server, address = self.serve(
            "--set", "whales.seconds=20", "--set", "whales.bots=3", "--set", "whales.bubbles=false"
        )
        window = self.start("join", address, "--json", *SMALL, env=self.own_env(self.env, SDL_AUDIODRIVER="dummy"))
        self.xdotool("windowmove", "--sync", self.focus(), 0, 0)
        self.wait_until(self.playing)
        other = self.join(address)
        self.xdotool("keydown", "d", "key", "Shift_L")
        self.wait_until(lambda: not self.playing())
        time.sleep(0.5)
        server.send_signal(signal.SIGTERM)
        served, played, watched = self.stats(server), self.stats(window, status=1), self.stats(other, status=1)
        for key in ("score", "best", "lunges", "round"):
            self.assertEqual((played[key], watched[key]), (served[key], served[key]), key)
        self.assertGreater(served["best"], 0)

    def test_the_title_hosts_a_game_that_others_can_join(self):
        host = self.start(
            "run",
            "whales",
            "--json",
            "--listen",
            "127.0.0.1:0",
            "--record",
            "a.replay",
            *FEW_FISH,
            *SMALL,
            env=self.own_env(self.env, SDL_AUDIODRIVER="dummy"),
        )
        self.focus()
        time.sleep(1)
        self.xdotool("key", "h")
        address = self.await_line(host, r"listening on (\S+)")[1]
        self.await_line(host, "whale 1 .* joined")
        self.assertEqual(self.stats(self.join(address, "--ticks", "30"))["whale"], 2)
        self.xdotool("windowmove", "--sync", self.focus(), 0, 0)
        self.assertFalse(self.playing())
        self.wait_until(lambda: self.xdotool("key", "Return") or self.playing())
        self.xdotool("key", "Escape")
        self.assertGreater(self.stats(host)["replicated_entities"], 100)
        for recording in ("a.offline.replay", "a.replay"):
            self.shoal("run", "whales", "--headless", "--replay", recording)


if __name__ == "__main__":
    unittest.main()
