import json
import unittest

from harness import GRAPHICS, CommandTest, WindowTest

SMALL = ("--set", "window.width=160", "--set", "window.height=120")
# Each sample with few entities, and the ticks that it takes to get going.
SAMPLES = {
    "boids": (30, "boids.count=300"),
    "crowd": (30, "crowd.count=200"),
    "danmaku": (150,),
    "horde": (60, "horde.enemies=100", "horde.wave=7"),
    "microworld": (20, "microworld.view_radius=1", "microworld.fairy_radius=0", "microworld.agents=3"),
    "whales": (40, "whales.fish=300"),
}


def flags_of(sample):
    return [word for setting in SAMPLES[sample][1:] for word in ("--set", setting)]


class SyncTest(CommandTest):
    def play(self, sample, *arguments):
        out, err = self.shoal("run", sample, "--headless", "--json", *arguments)
        self.assertNotIn("sync test", err)
        return json.loads(out)


class Headless(SyncTest):
    def test_every_sample_passes_and_ends_as_it_would_have(self):
        for sample, (ticks, *_) in SAMPLES.items():
            with self.subTest(sample):
                flags = ("--ticks", str(ticks), *flags_of(sample))
                tested = self.play(sample, *flags, "--sync-test", "2")
                self.assertEqual(tested["state_hash"], self.play(sample, *flags)["state_hash"])
                self.assertEqual(max(system["runs"] for system in tested["systems"]), 3 * ticks - 1)

    def test_a_long_rollback_returns_to_earlier_versions_of_a_flow_field(self):
        flags = ("--ticks", "45", *flags_of("horde"))
        self.assertEqual(
            self.play("horde", *flags, "--sync-test", "18")["state_hash"], self.play("horde", *flags)["state_hash"]
        )

    def test_it_goes_with_recordings_saves_and_settings(self):
        test = ("--sync-test", "3")
        self.play("danmaku", "--ticks", "40", "--save", "a.save", *test)
        later = ("--ticks", "40", "--load", "a.save", "--set", "danmaku.pattern=vortex")
        expected = self.play("danmaku", *later)["state_hash"]
        self.assertEqual(self.play("danmaku", *later, "--record", "a.replay", *test)["state_hash"], expected)
        for flags in ((), test):
            self.assertEqual(self.play("danmaku", "--replay", "a.replay", *flags)["state_hash"], expected)


@unittest.skipUnless(GRAPHICS, "this build has no graphics")
class WithAView(SyncTest, WindowTest):
    def test_no_sample_s_view_changes_the_simulation(self):
        for sample in SAMPLES:
            with self.subTest(sample):
                self.play(
                    sample, "--ticks", "4", *flags_of(sample), "--sync-test", "2", "--screenshot", "a.png", *SMALL
                )

    def test_a_window_changes_nothing(self):
        flags = ("--ticks", "30", *flags_of("boids"))
        out = self.finish(self.start("run", "boids", "--json", *flags, "--sync-test", "2", *SMALL, env=self.env))[0]
        self.assertEqual(json.loads(out)["state_hash"], self.play("boids", *flags)["state_hash"])


if __name__ == "__main__":
    unittest.main()
