"""The Microworld sample, through the command."""

import json
import os
import pathlib
import shutil
import sqlite3
import time
import unittest

from harness import GRAPHICS, CommandTest, WindowTest, read_png

# Fairies are slow under a sanitizer, above all in scalar code, and each chunk and step runs the same code.
SANITIZED = "SHOAL_SANITIZER" in os.environ
NEAR = (
    "--set",
    "microworld.view_radius=2",
    *["--set", "microworld.fairy_radius=0", "--set", "microworld.agents=0"] * SANITIZED,
)
SCALAR = () if SANITIZED else ("--simd", "scalar")
SPEED = 1 if SANITIZED else 4
KEPT = ("--set", "microworld.path=my world")
STILL = ("--set", "fairies.speed=0", "--set", "microworld.agents=0")
CYCLE = ("--set", "microworld.scenario=cycle", "--set", f"fairies.speed={SPEED}", "--set", "microworld.agents=6")
SAMPLES = pathlib.Path(__file__).parent.parent / "microworld" / "samples"


class MicroworldTest(CommandTest):
    def fly(self, *arguments):
        return json.loads(self.shoal("run", "microworld", "--headless", "--json", *NEAR, *arguments)[0])

    def inspect(self, name="my world", status=0):
        return json.loads(self.shoal("inspect", name, "--json", status=status)[0])


class Headless(MicroworldTest):
    def test_it_flies_a_straight_course_and_writes_nothing(self):
        start = self.fly("--ticks", "0")["stats"]
        end = self.fly("--ticks", "300", *STILL)["stats"]
        self.assertAlmostEqual(end["x"] - start["x"], 250, delta=0.1)
        self.assertAlmostEqual(end["z"], start["z"], delta=0.01)
        self.assertGreater(end["chunks_released"], 30)
        north = self.fly("--ticks", "60", "--set", "microworld.heading=0", *STILL)["stats"]
        self.assertAlmostEqual(north["z"], 6144 - 50, delta=0.1)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_one_hash_on_any_threads_and_simd(self):
        ways = (("--threads", "1", *SCALAR), ("--threads", "3"), KEPT)
        self.assertEqual(len({self.fly("--ticks", "40", *way)["state_hash"] for way in ways}), 1)

    def test_a_file_keeps_its_seed_and_size(self):
        self.fly("--ticks", "1", *KEPT, "--seed", "11", "--set", "microworld.chunks=4")
        _, err = self.shoal(
            "run",
            "microworld",
            "--headless",
            "--ticks",
            "1",
            *NEAR,
            *KEPT,
            "--seed",
            "12",
            "--set",
            "microworld.chunks=5",
        )
        self.assertIn("this one has 11", err)
        self.assertIn("this one has 4", err)
        facts = self.inspect()
        self.assertEqual([facts[key] for key in ("kind", "version", "seed", "chunks_x")], ["block world", 1, 11, 4])

    def test_a_default_that_is_given_in_vain_gets_a_remark_too(self):
        def remarks(*arguments):
            return self.shoal("run", "microworld", "--headless", "--ticks", "0", *NEAR, *KEPT, *arguments)[1]

        self.fly("--ticks", "1", *KEPT, "--seed", "11", "--set", "microworld.chunks=4")
        usual_chunks = json.loads(self.shoal("run", "microworld", "--list-settings", "--json")[0])["microworld.chunks"][
            "value"
        ]
        self.assertEqual(remarks(), "")
        self.assertEqual(remarks("--seed", "11", "--set", "microworld.chunks=4"), "")
        self.assertIn("the seed has no effect on a stored world, and this one has 11", remarks("--seed", "3"))
        self.assertIn("and this one has 4", remarks("--set", f"microworld.chunks={usual_chunks}"))

    def test_a_path_is_always_the_name_of_a_file(self):
        for name in (":memory:", "file:a?mode=memory"):
            self.fly("--ticks", "1", "--set", f"microworld.path={name}")
            self.assertEqual(self.inspect(name)["kind"], "block world")

    def test_a_wrong_file_or_kind_is_named(self):
        (self.folder / "my world").write_text("a letter")
        self.assertIn(
            "'my world': it is not a block world", self.shoal("run", "microworld", "--headless", *KEPT, status=1)[1]
        )
        scene = self.shoal("run", "microworld", "--print-scene")[0]
        (self.folder / "own.toml").write_text(scene.replace('"planks"', '"stone"'))
        self.assertRegex(self.shoal("run", "own.toml", "--headless", status=1)[1], r"own.toml:\d+.*'stone'.*already")

    def test_no_output_replaces_the_world(self):
        for flag in ("--save", "--record", "--dump", "--trace"):
            _, err = self.shoal("run", "microworld", "--headless", *KEPT, flag, "./my world", status=1)
            self.assertIn("holds that file open", err)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_world_that_is_cut_short_is_a_bad_file(self):
        self.fly("--ticks", "10", *CYCLE, *KEPT)
        (self.folder / "cut").write_bytes((self.folder / "my world").read_bytes()[:-100])
        self.assertIn("damaged", self.shoal("inspect", "cut", status=1)[1])

    def test_a_save_and_a_replay_go_on_as_the_flight_did(self):
        whole = self.fly("--ticks", "60", "--record", "a.replay")["state_hash"]
        self.assertEqual(self.fly("--replay", "a.replay")["state_hash"], whole)
        self.fly("--ticks", "25", "--save", "a.save")
        self.assertEqual(self.fly("--ticks", "35", "--load", "a.save")["state_hash"], whole)

    @unittest.skipUnless(GRAPHICS, "needs the renderer")
    def test_a_screenshot_has_land_under_sky(self):
        picture = self.fly(
            "--ticks",
            "1",
            "--screenshot",
            "a.png",
            "--set",
            "window.width=160",
            "--set",
            "window.height=90",
            "--set",
            "microworld.view_radius=6",
        )["picture"]
        self.assertEqual(picture["problems"], 0)
        red, green, blue = read_png(self.folder / "a.png")[85][150:153]
        self.assertGreater(green, max(red, blue) + 20)


class Closed(MicroworldTest):
    def test_one_hash_on_any_threads_and_simd_and_across_a_restart(self):
        whole = self.fly("--ticks", "24", *CYCLE, "--seed", "5", "--threads", "3")
        stats = whole["stats"]
        self.assertEqual(stats["water_total"], stats["water_total_start"])
        self.assertGreater(stats["water_in_air"], 0)
        self.assertGreater(stats["lake_blocks_start"], 500)
        self.assertEqual(stats["fairy_steps"], 24 * SPEED)

        self.fly("--ticks", "7", *CYCLE, "--seed", "5", "--save", "a.save", "--threads", "1", *SCALAR)
        self.assertEqual(self.fly("--ticks", "17", "--load", "a.save")["state_hash"], whole["state_hash"])
        self.fly("--ticks", "11", *CYCLE, "--seed", "5", *KEPT)
        self.assertEqual(self.fly("--ticks", "13", *CYCLE, "--seed", "5", *KEPT)["state_hash"], whole["state_hash"])

    def test_the_frozen_save_and_world_open_whole(self):
        shutil.copy(SAMPLES / "cycle.world", self.folder / "my world")
        for way in (("--load", SAMPLES / "lake.save"), ("--load", SAMPLES / "version2.save"), (*CYCLE, *KEPT)):
            stats = self.fly("--ticks", "0", *way)["stats"]
            self.assertEqual((stats["fairy_steps"], stats["agents_alive"]), (40, 6))
            self.assertEqual(stats["water_total"], stats["water_total_start"])
            self.assertGreater(stats["water_in_air"], 1000)

    def test_a_save_goes_on_with_its_file_or_without(self):
        hashed = self.fly("--ticks", "1", *CYCLE, *KEPT, "--save", "a.save")["state_hash"]
        for given in ((), KEPT):
            self.assertEqual(self.fly("--ticks", "0", "--load", "a.save", *given)["state_hash"], hashed)

    def test_the_list_of_settings_shows_the_rates_of_the_scenario(self):
        asked = ("--set", "fairies.evaporation=0.25", "--set", "microworld.scenario=lake")
        listed = json.loads(self.shoal("run", "microworld", "--list-settings", "--json", *asked)[0])
        self.assertEqual([listed[f"fairies.{name}"]["value"] for name in ("air_celsius", "evaporation")], [38, 0.25])

    def test_a_world_of_another_scenario_asks_for_that(self):
        self.fly("--ticks", "0", *CYCLE, *KEPT)
        _, err = self.shoal("run", "microworld", "--headless", *KEPT, status=1)
        self.assertIn("the generator 'cycle', not 'landscape'. Set microworld.scenario", err)

    def test_a_wrong_scenario_overlay_or_rate_is_named(self):
        for setting, words in (
            ("microworld.scenario=lakes", "'lake'"),
            ("microworld.overlay=presure", "'pressure'"),
            ("fairies.rain=2", "fairies.rain"),
        ):
            self.assertIn(words, self.shoal("run", "microworld", "--headless", "--set", setting, status=2)[1])


@unittest.skipUnless(GRAPHICS, "needs the renderer")
class Played(MicroworldTest, WindowTest):
    def dig(self, *arguments):
        """Looks down, and digs until the file has it."""
        game = self.start(
            "run",
            "microworld",
            "--json",
            *NEAR,
            *KEPT,
            *STILL,
            "--set",
            "window.width=240",
            "--set",
            "window.height=160",
            *arguments,
            env=self.env,
        )
        self.focus()
        self.xdotool("keydown", "Down", "keydown", "q")
        empty = (self.folder / "my world").read_bytes().count(b"\x28\xb5\x2f\xfd")
        self.wait_until(lambda: (self.folder / "my world").read_bytes().count(b"\x28\xb5\x2f\xfd") > empty)
        self.xdotool("keyup", "Down", "keyup", "q")
        return game

    def test_digging_is_kept_and_replayed_and_a_damaged_chunk_is_reported(self):
        self.fly("--ticks", "0", *KEPT, *STILL)
        untouched = (self.folder / "my world").read_bytes()
        game = self.dig("--record", "a.replay")
        self.assertIn("open already", self.shoal("run", "microworld", "--headless", *KEPT, status=1)[1])
        self.xdotool("key", "F1", "key", "F1", "key", "Escape")
        played = json.loads(self.finish(game)[0])
        self.assertGreater(played["stats"]["edits"], 0)
        self.assertEqual(played["stats"]["edits_saved"], played["stats"]["edits"])

        (self.folder / "copy").write_bytes(untouched)
        self.assertEqual(
            self.fly("--replay", "a.replay", "--set", "microworld.path=copy")["state_hash"], played["state_hash"]
        )
        self.assertEqual((self.folder / "copy").read_bytes(), untouched)

        with sqlite3.connect(self.folder / "my world") as database:
            database.execute("UPDATE contents SET checksum = 1")
        database.close()
        self.assertGreater(self.inspect(status=1)["damaged_chunks"], 0)
        _, err = self.shoal("run", "microworld", "--headless", "--ticks", "2", *NEAR, *KEPT)
        self.assertRegex(err, r"chunk \d+, \d+ of 'my world' cannot be read")

    def test_the_first_escape_only_warns_while_the_world_cannot_be_saved(self):
        self.fly("--ticks", "0", *KEPT)
        game = self.dig()
        (self.folder / "my world").rename(self.folder / "elsewhere")
        self.xdotool("keydown", "Left")  # The file keeps the way that the player looks.
        self.assertTrue(any("Move it back" in line for line in game.stderr))
        self.xdotool("keyup", "Left", "key", "Escape")
        time.sleep(1)
        self.assertIsNone(game.poll())
        self.wait_until(lambda: self.xdotool("key", "Escape") or game.poll() is not None)
        self.assertIn("cannot save", self.finish(game, status=1)[1])


if __name__ == "__main__":
    unittest.main()
