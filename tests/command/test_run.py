import json
import math
import pathlib
import signal
import struct
import subprocess
import time
import unittest

from harness import GRAPHICS, SHOAL, CommandTest


def as_float(number):
    return struct.unpack("f", struct.pack("f", number))[0]


class Run(CommandTest):
    def test_the_summary(self):
        summary = self.summary("--ticks", "30", "--threads", "3", "--simd", "scalar", "--set", "boids.count=17")
        self.assertEqual(
            list(summary), ["ticks", "entities", "threads", "simd", "state_hash", "tick_ms", "systems", "stats"]
        )
        self.assertEqual([summary[key] for key in ("ticks", "entities", "threads", "simd")], [30, 17, 3, "scalar"])
        self.assertRegex(summary["state_hash"], "^[0-9a-f]{16}$")
        times = summary["tick_ms"]
        self.assertTrue(0 < times["p50"] <= times["p99"] <= times["max"] and 0 < times["mean"] <= times["max"], times)
        self.assertEqual(
            [(each["name"], each["runs"]) for each in summary["systems"]],
            [
                ("flock.steer", 30),
                ("flock.move", 30),
                ("transform.roots", 30),
                ("transform.children", 30),
                ("visual.playback", 30),
            ],
        )
        self.assertIn(self.summary()["state_hash"], self.shoal("run", "boids", "--headless")[0])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_no_fish_and_no_ticks(self):
        self.assertEqual(self.summary("--set", "boids.count=0")["stats"]["mean_speed"], 0)
        self.assertEqual(self.summary("--ticks", "0")["tick_ms"], {"mean": 0, "p50": 0, "p99": 0, "max": 0})

    def test_only_inputs_change_the_hash(self):
        def state(*arguments):
            return self.summary("--ticks", "50", *arguments)["state_hash"]

        usual = state()
        self.assertEqual(state("--seed", "853", "--threads", "8", "--simd", "scalar"), usual)
        self.assertNotEqual(state("--seed", "18446744073709551615"), usual)
        listed = self.shoal("run", "boids", "--list-settings")[0].splitlines()
        self.assertEqual(len(listed), 21)
        for name, value in (line.split()[:2] for line in listed):
            with self.subTest(name):
                other = {"true": "false", "false": "true", "automatic": "low"}.get(value) or int(value) + 1
                self.assertEqual(state("--set", f"{name}={other}") == usual, name.startswith("window."))

    def test_the_dump(self):
        def dump(ticks):
            self.summary("--ticks", ticks, "--set", "app.tick_rate=50", "--dump", "魚 {0}.json")
            return json.loads((self.folder / "魚 {0}.json").read_text())["entities"]

        before, after = dump("0"), dump("1")
        self.assertEqual(len({entity["id"] for entity in after}), 100)
        for old, new in zip(before, after):
            self.assertRegex(new["id"], r"^\d+:\d+$")
            old, new = old["components"], new["components"]
            self.assertEqual((new["Boid"], len(new["Rotation"]), new["LocalToWorld"][3]), ({}, 4, new["Position"]))
            self.assertAlmostEqual(math.hypot(*old["Velocity"]), 2, places=5)
            self.assertLessEqual(max(map(abs, old["Position"])), 2.5)
            # This holds to the bit only if every float survives the trip through text.
            moved = [
                as_float(as_float(p) + as_float(as_float(v) * as_float(0.02)))
                for p, v in zip(old["Position"], new["Velocity"])
            ]
            self.assertEqual(moved, [as_float(p) for p in new["Position"]])

    def test_wrong_usage_names_the_cause(self):
        for words, phrase in [
            ("", "shoal run boids"),
            ("rnu boids", "did you mean 'run'"),
            ("boids", "shoal run boids"),
            ("--headless run boids", "goes after"),
            ("run", "which sample"),
            ("run biods", "did you mean 'boids'"),
            ("run boids extra", "unexpected 'extra'"),
            ("run boids --hedless", "did you mean '--headless'"),
            ("run --thread=2 boids", "did you mean '--threads'"),
            ("run boids --ticks", "--ticks"),
            ("run boids --dump --json", "--dump"),
            ("run boids --ticks -1", "from 0 to 1000000000"),
            ("run boids --threads 0", "from 1 to 256"),
            ("run boids --threads 99999999999999999999", "from 1 to 256"),
            ("run boids --seed -1", "from 0 to 18446744073709551615"),
            ("run boids --simd scaler", "did you mean 'scalar'"),
            ("run boids --set boids.count", "KEY=VALUE"),
            ("run boids --set boids.count=1 boids.min_speed=1", "its own --set"),
            ("run boids --set boids.cout=5", "did you mean 'boids.count'"),
            ("run boids --set {}%s=5", "'{}%s'"),
            ("run boids --set boids.count=1e12", "from 0 to 10000000"),
            ("run boids --set boids.neighbor_fov=nan", "from 0 to 180"),
            ("run boids --set boids.wall_scale=0", "from 0.01 to 1000000"),
            ("run boids --set boids.min_speed=9", "boids.max_speed (5)"),
            ("run boids --dump a --screenshot a", "both"),
            ("run boids --screenshot a.jpg", "writes PNG"),
            ("run elephants", "the nearest valid name is 'whales'"),
        ]:
            with self.subTest(words):
                out, err = self.shoal(*words.split(), status=2)
                self.assertIn(phrase, err)
                self.assertEqual(out, "")

    def test_extreme_settings_give_finite_numbers(self):
        listed = self.shoal("run", "boids", "--list-settings")[0].splitlines()
        for end in (-3, -1):
            extremes = [
                f"--set={line.split()[0]}={line.rstrip(')').split()[end]}"
                for line in listed[:13]
                if "boids.count" not in line
            ]
            self.summary("--ticks", "50", "--dump", "out.json", *extremes)
            self.assertNotRegex((self.folder / "out.json").read_text(), "nan|inf")

    def test_help_and_version(self):
        self.assertIn("--screenshot", self.shoal("run", "--help")[0])
        for command in ("run", "serve", "join", "new", "bake", "inspect"):
            self.assertIn(f"\n  {command} ", self.shoal("--help")[0])
            self.assertIn(f"Example: shoal {command} ", self.shoal(command, "--help")[0])
        self.assertRegex(
            self.shoal("--version")[0],
            r"^shoal \d+\.\d+\.\d+\nbuilt by .*\nSIMD here: .*scalar\nformats: scene 1, save 3, ",
        )

    def test_a_bad_path_fails_before_the_run(self):
        _, err = self.shoal("run", "boids", "--headless", "--ticks", "1e9", "--dump", "missing/out.json", status=1)
        self.assertIn("missing/out.json", err)

    def test_a_dump_to_standard_output_joins_the_log_behind_it(self):
        log = self.folder / "log"
        log.write_text("earlier\n")
        with log.open("a") as out:
            subprocess.run(
                [SHOAL, "run", "boids", "--headless", "--ticks=1", "--dump=/dev/stdout"], stdout=out, check=True
            )
        self.assertRegex(log.read_text(), r'(?s)^earlier\n{"entities":.*\]}\n.*hash')

    def test_settings_as_json(self):
        settings = json.loads(self.shoal("run", "boids", "--list-settings", "--json", "--set", "boids.count=7")[0])
        self.assertEqual([settings["boids.count"][key] for key in ("value", "min", "max")], [7, 0, 10_000_000])
        self.assertEqual((settings["window.detail"]["min"], settings["window.detail"]["at_start_only"]), (0.01, False))
        self.assertEqual(list(settings["window.stats"]), ["value", "at_start_only", "help"])

    def test_ctrl_c_ends_cleanly_and_saves(self):
        process = self.start(
            "run", "boids", "--headless", "--ticks", "1e9", "--threads", "2", "--json", "--dump", "out.json"
        )
        # The handler is in place before the first worker starts.
        tasks = pathlib.Path(f"/proc/{process.pid}/task")
        while process.poll() is None and not any("worker" in each.read_text() for each in tasks.glob("*/comm")):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        out, err = self.finish(process)
        self.assertIn(f"interrupted after {json.loads(out)['ticks']} ticks", err)
        self.assertEqual(len(json.loads((self.folder / "out.json").read_text())["entities"]), 100)

    @unittest.skipIf(GRAPHICS, "this build has graphics")
    def test_a_build_without_graphics_points_to_headless(self):
        self.assertIn("--headless", self.shoal("run", "boids", status=1)[1])


if __name__ == "__main__":
    unittest.main()
