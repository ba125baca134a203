"""Scenes, saves, replays and traces, through the command."""

import json
import os
import signal
import subprocess
import time
import unittest

from harness import SHOAL, CommandTest


class Scenes(CommandTest):
    def run_scene(self, name, *arguments):
        return json.loads(self.shoal("run", name, "--headless", "--json", "--ticks", "20", *arguments)[0])

    def test_a_sample_is_its_scene_however_that_is_saved(self):
        text = self.shoal("run", "boids", "--print-scene")[0]
        expected = self.summary("--ticks", "20")["state_hash"]
        (self.folder / "바다").mkdir()
        for variant in (
            text,
            "\ufeff" + text.replace("\n", "\r\n"),
            text.replace("= 5", "= 5.0").replace("wall_", "Wall_"),
        ):
            (self.folder / "바다/魚 1.TOML").write_bytes(variant.encode())
            self.assertEqual(self.run_scene("바다/魚 1.TOML")["state_hash"], expected)

    def test_the_sample_file_states_the_defaults(self):
        (self.folder / "bare.toml").write_text('plugins = ["boids"]')
        self.assertEqual(
            self.shoal("run", "bare.toml", "--list-settings")[0], self.shoal("run", "boids", "--list-settings")[0]
        )

    def test_a_scene_of_pools(self):
        (self.folder / "a.toml").write_text("""plugins = ["pool"]
            prefabs.spark = { Pool.capacity = 5, Population = "sparks", Lifetime = 0.1 }
            entities.anvil.Spawner = { prefab = "spark", count = 5 }""")
        self.assertEqual(self.run_scene("a.toml")["entities"], 7)

    def test_a_fish_keeps_what_the_scene_gives_it(self):
        fish = "[entities.a]\nFish = {}\nPosition = [1, 2, 0.5]\n[spawners.b]\ncount = 3\nFish = {}\nbetween.Scale = [3, 4]"
        (self.folder / "a.toml").write_text(fish)
        self.assertIn('lists "boids" under plugins', self.shoal("run", "a.toml", "--headless", "--ticks", "0")[1])
        (self.folder / "a.toml").write_text('plugins = ["boids"]\n' + fish)
        self.shoal("run", "a.toml", "--headless", "--ticks", "0", "--dump", "d.json")
        first, *others = (each["components"] for each in json.loads((self.folder / "d.json").read_text())["entities"])
        self.assertEqual(first["Position"], [1, 2, 0.5])
        self.assertEqual([3 <= each["Scale"][0] <= 4 for each in others], [True] * 3)

    def test_a_bad_scene_names_the_place(self):
        for text, phrase in [
            ('plugins = ["boid"]', "a.toml:1:12: unknown plugin 'boid'; did you mean 'boids'?"),
            (
                'plugins = ["boids"]\n[settings.boids]\nmin_speed = 9',
                "a.toml:3:1: boids.min_speed (9) must not be over",
            ),
            (
                'plugins = ["boids"]\n[singletons]\nFlockSettings.wall_scale = 0',
                "a.toml:3:1: this changes the setting boids.wall_scale",
            ),
            ('[entities.a]\n"\\u001b{}%s" = 1', "a.toml:2:1: unknown component '?{}%s'"),
        ]:
            (self.folder / "a.toml").write_text(text)
            for command in (["run", "a.toml", "--headless"], ["inspect", "a.toml"]):
                self.assertIn(phrase, self.shoal(*command, status=1)[1])
        self.assertIn("cannot read 'absent.toml'", self.shoal("run", "absent.toml", status=1)[1])

    def test_settings_reload_and_the_replay_has_them(self):
        scene = self.folder / "a.toml"
        text = self.shoal("run", "boids", "--print-scene")[0]
        scene.write_text(text)
        process = self.start(
            "run",
            "a.toml",
            "--headless",
            "--ticks",
            "1e9",
            "--json",
            "--record",
            "a.replay",
            "--set",
            "boids.count=3000",
            "--set",
            "boids.wall_scale=15",
        )
        while process.poll() is None and not (self.folder / "a.replay").exists():
            time.sleep(0.05)
        scene.write_text(text.replace("max_speed = 5", "max_speed = fast"))
        self.assertIn("a.toml:10:", process.stderr.readline())
        scene.write_text(text.replace("max_speed = 5", "max_speed = 2"))
        self.assertIn("boids.max_speed = 2", process.stderr.readline())
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        live = json.loads(self.finish(process)[0])
        self.assertAlmostEqual(live["stats"]["mean_speed"], 2, places=4)
        self.assertEqual(self.summary("--replay", "a.replay")["state_hash"], live["state_hash"])


class Saves(CommandTest):
    def test_300_ticks_and_300_more_are_600(self):
        size = ("--set", "boids.count=1200", "--set", "boids.wall_scale=14")
        half = 30 if "SHOAL_SANITIZER" in os.environ else 300  # Ticks are slow there, and each runs the same code.
        self.summary("--ticks", str(half), "--threads", "1", "--save", "半分.save", *size)
        resumed = self.summary("--ticks", str(half), "--threads", "3", "--load", "半分.save", "--save", "半分.save")
        self.assertEqual(
            (resumed["ticks"], resumed["state_hash"]),
            (half, self.summary("--ticks", str(2 * half), *size)["state_hash"]),
        )
        facts = json.loads(self.shoal("inspect", "半分.save", "--json")[0])
        self.assertEqual(
            [facts[key] for key in ("kind", "version", "label", "tick", "entities")],
            ["save", 3, "boids", 2 * half, 1200],
        )
        self.assertEqual(facts["components"]["shoal::Position"], 1200)

    def test_settings_change_a_loaded_world(self):
        self.summary("--ticks", "5", "--save", "a")
        out, err = self.shoal(
            "run",
            "boids",
            "--headless",
            "--json",
            "--ticks",
            "1",
            "--load",
            "a",
            "--set",
            "boids.min_speed=5",
            "--set",
            "boids.count=7",
        )
        self.assertIn("boids.count has no effect on a saved world", err)
        self.assertEqual(json.loads(out)["entities"], 100)
        self.assertAlmostEqual(json.loads(out)["stats"]["mean_speed"], 5, places=4)

    def test_two_saves_are_compared(self):
        self.summary("--ticks", "5", "--save", "a", "--record", "r")
        self.summary("--ticks", "6", "--save", "b")
        self.assertEqual(self.shoal("inspect", "a", "a")[0], "'a' has the same state as 'a'\n")
        out = self.shoal("inspect", "a", "b")[0]
        self.assertRegex(out, r"^'a' differs from 'b'\n  Time.tick is 5, and not 6\n")
        self.assertRegex(out, r"  Position.value\[0\] of entity \d+:1 is \S+, and not \S+ \(and 99 more\)\n")
        first = json.loads(self.shoal("inspect", "b", "a", "--json")[0])["differences"][0]
        self.assertEqual(first, {"type": "Time", "entity": None, "text": "Time.tick is 6, and not 5", "count": 1})
        self.assertIn("replay", self.shoal("inspect", "a", "r", status=1)[1])

    def test_a_damaged_file_is_refused(self):
        self.summary("--ticks", "5", "--save", "a.save", "--record", "a.replay")
        for flag, name in (("--load", "a.save"), ("--replay", "a.replay")):
            good = (self.folder / name).read_bytes()
            for bad, phrase in (
                (good[:-9], "9 bytes are missing"),
                (good[:99] + bytes([good[99] ^ 4]) + good[100:], "checksum"),
            ):
                (self.folder / "bad").write_bytes(bad)
                self.assertIn(phrase, self.shoal("run", "boids", "--headless", flag, "bad", status=1)[1])
                self.assertIn(phrase, self.shoal("inspect", "bad", status=1)[1])
            with (self.folder / "bad").open("r+b") as huge:
                huge.truncate(5 << 30)
            self.assertIn("larger than the limit", self.shoal("run", "boids", "--headless", flag, "bad", status=1)[1])

    def test_a_full_disk_or_a_kill_leaves_the_previous_save(self):
        self.summary("--ticks", "5", "--save", "a.save")
        good = (self.folder / "a.save").read_bytes()
        large = [
            "run",
            "boids",
            "--headless",
            "--ticks=0",
            "--set=boids.count=40000",
            "--set=boids.wall_scale=50",
            "--save=a.save",
        ]
        full = subprocess.run(
            ["prlimit", "--fsize=20000", SHOAL, *large], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(full.returncode, 1)
        self.assertIn("cannot write 'a.save'", full.stderr)
        self.assertEqual([(each.name, each.read_bytes()) for each in self.folder.iterdir()], [("a.save", good)])

        # The kill comes once the new file has some of its bytes. If it comes too late, the new file must be whole.
        process = self.start(*large)
        draft = self.folder / "a.save.part0"
        while process.poll() is None:
            try:
                if draft.stat().st_size > 0:
                    process.kill()
            except FileNotFoundError:
                pass
        self.assertEqual(self.summary("--ticks", "0", "--load", "a.save")["entities"], 100 if draft.exists() else 40000)
        self.summary("--ticks", "0", "--save", "a.save")


class Replays(CommandTest):
    def test_a_replay_is_the_same_run_or_says_where_not(self):
        recorded = self.summary("--ticks", "90", "--seed", "5", "--set", "boids.count=40", "--record", "a.replay")
        replayed = self.summary("--replay", "a.replay", "--threads", "3", "--simd", "scalar")
        self.assertEqual((replayed["ticks"], replayed["state_hash"]), (90, recorded["state_hash"]))
        facts = json.loads(self.shoal("inspect", "a.replay", "--json")[0])
        self.assertEqual((facts["seed"], facts["ticks"], facts["settings"]["boids.count"]), (5, 90, "40"))

        (self.folder / "a.toml").write_text(self.shoal("run", "boids", "--print-scene")[0].replace("0.54", "0.55"))
        self.assertIn(
            "differs before its first tick, in LocalToWorld and Scale",
            self.shoal("run", "a.toml", "--headless", "--replay", "a.replay", status=1)[1],
        )

    def test_a_recording_of_a_loaded_world_needs_no_other_file(self):
        self.summary("--ticks", "0", "--seed", "1", "--save", "a.save")
        recorded = self.summary("--ticks", "30", "--load", "a.save", "--record", "a.replay")
        (self.folder / "a.save").unlink()
        self.assertEqual(self.summary("--replay", "a.replay")["state_hash"], recorded["state_hash"])

    def test_a_crash_leaves_a_recording_up_to_its_tick(self):
        process = self.start(
            "run", "boids", "--headless", "--ticks", "1e9", "--record", "a.replay", "--set", "boids.count=3000"
        )
        while process.poll() is None and not (self.folder / "a.replay").exists():
            time.sleep(0.05)
        with (self.folder / "a.replay").open("rb") as first:
            (self.folder / "first.replay").write_bytes(first.read())
        time.sleep(0.5)
        process.send_signal(signal.SIGABRT)
        self.finish(process, -signal.SIGABRT)
        first, last = (
            json.loads(self.shoal("inspect", name, "--json")[0])["ticks"] for name in ("first.replay", "a.replay")
        )
        self.assertGreater(last, first)

    def test_one_file_cannot_have_two_uses(self):
        for words in ("boids --replay a --record ./a", "boids --load a --dump a", "a.toml --save a.toml"):
            self.assertIn("both name", self.shoal("run", *words.split(), status=2)[1])

    def test_no_output_replaces_what_a_scene_is_made_of(self):
        inputs = {"level": 'entities.a.Look.shader = "level.glsl"', "level.glsl": "// A shader."}
        for name, text in inputs.items():
            (self.folder / name).write_text(text)
        (self.folder / "link").symlink_to("level")
        for words in ("--headless --dump link", "--headless --trace level.glsl", "--headless --record level"):
            self.assertIn("the run reads that file", self.shoal("run", "level", *words.split(), status=1)[1])
        self.assertEqual({name: (self.folder / name).read_text() for name in inputs}, inputs)


class Traces(CommandTest):
    def test_spans_nest_on_named_threads(self):
        self.summary(
            "--ticks",
            "10",
            "--threads",
            "2",
            "--set",
            "boids.count=5000",
            "--set",
            "boids.wall_scale=18",
            "--trace",
            "t.json",
            "--dump",
            "d.json",
        )
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        threads = {each["tid"]: each["args"]["name"] for each in events if each["name"] == "thread_name"}
        spans = sorted(
            (each for each in events if each["ph"] == "X"), key=lambda each: (each["tid"], each["ts"], -each["dur"])
        )
        self.assertEqual({each["tid"] for each in spans}, set(threads))
        self.assertIn("main", threads.values())
        open_spans = []
        for span in spans:
            begin, end = round(1000 * span["ts"]), round(1000 * (span["ts"] + span["dur"]))
            open_spans = [each for each in open_spans if each[0] == span["tid"] and each[1] > begin]
            self.assertTrue(all(end <= each[1] for each in open_spans), span)
            open_spans.append((span["tid"], end))
        self.assertEqual(sum(each["name"] == "flock.steer" and each["cat"] == "system" for each in spans), 10)

        self.assertEqual(json.loads(self.shoal("inspect", "t.json", "--json")[0])["spans"], len(spans))
        self.assertRegex(self.shoal("inspect", "d.json")[0], r"kind +dump\n(.*\n)*entities +5000\n")
        (self.folder / "other").write_text("hello")
        self.assertIn("no file that shoal writes", self.shoal("inspect", "other", status=1)[1])


if __name__ == "__main__":
    unittest.main()
