"""The Windows command under Wine, beside the native one. scripts/platforms runs this."""

import json
import pathlib
import subprocess
import unittest

from harness import SHOAL, OnlineHelpers, WindowTest, read_png

EXE = pathlib.Path(SHOAL).parents[2] / "windows/bin/shoal.exe"
SMALL = ("--set", "window.width=320", "--set", "window.height=180")


class Wine(OnlineHelpers, WindowTest):
    def wine(self, *arguments, **env):
        """Starts the Windows command."""
        self.program = "wine"
        self.addCleanup(subprocess.run, ["wineserver", "--wait"], timeout=60)
        process = self.start(
            EXE, *arguments, env=self.own_env(self.env, LC_ALL="C.UTF-8", WINEDLLOVERRIDES="winedbg.exe=d", **env)
        )
        self.program = SHOAL
        return process

    def test_paths_are_unicode_and_a_save_is_replaced_whole(self):
        (self.folder / "鯨 ü").mkdir()
        name = "鯨 ü/群れ"
        run = ("run", "boids", "--headless", "--json", "--ticks", "5", "--save", f"{name}.save")
        self.finish(self.wine(*run))
        later = json.loads(
            self.finish(self.wine(*run, "--load", f"{name}.save", "--screenshot", f"{name}.png", *SMALL))[0]
        )
        self.assertEqual(sorted(path.name for path in (self.folder / "鯨 ü").iterdir()), ["群れ.png", "群れ.save"])
        self.assertEqual(later["state_hash"], self.summary("--ticks", "10")["state_hash"])
        self.assertGreater(len({bytes(row) for row in read_png(self.folder / f"{name}.png")}), 50)

    def test_a_block_world_has_one_writer_and_opens_natively(self):
        world = ("run", "microworld", "--set", "microworld.path=世界.world", "--set", "microworld.view_radius=1")
        first = self.wine(*world, *SMALL)
        self.focus()
        self.assertIn("open already", self.finish(self.wine(*world, "--headless", "--ticks", "1"), status=1)[1])
        self.xdotool("key", "Escape")
        self.finish(first)
        self.shoal(*world, "--headless", "--ticks", "1")

    def test_workers_end_cleanly_with_their_scratch_memory(self):
        run = (
            "run",
            "microworld",
            "--headless",
            "--ticks",
            "25",
            "--threads",
            "4",
            "--set",
            "microworld.view_radius=1",
        )
        for _ in range(12):
            self.finish(self.wine(*run))

    def test_a_window_with_sound_plays_horde_on_a_native_server(self):
        few = ("--set", "horde.enemies=100", "--threads", "1")
        server = self.start("serve", "horde", "--listen", "127.0.0.1:0", *few, env=self.own_env())
        address = self.await_line(server, r"listening on (127\S+)")[1]
        native = self.join(address, "--ticks", "600")
        sound = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "heard.raw"}
        for stats in map(self.stats, (self.wine("join", address, "--json", "--ticks", "600", *SMALL, **sound), native)):
            self.assertTrue(stats["verified_ticks"] > 100 and stats["desyncs"] == 0, stats)
        self.assertTrue(any((self.folder / "heard.raw").read_bytes()))

    def test_it_serves_by_websocket(self):
        listen = ("--listen", "127.0.0.1:0", "--websocket", "127.0.0.1:0")
        server = self.wine("serve", "horde", *listen, "--set", "horde.enemies=30", "--ticks", "600")
        stats = self.stats(self.join(self.await_line(server, r"listening on (ws\S+)")[1], "--ticks", "120"))
        self.assertTrue(stats["verified_ticks"] > 60 and stats["desyncs"] == 0, stats)
        self.finish(server)


if __name__ == "__main__":
    unittest.main()
