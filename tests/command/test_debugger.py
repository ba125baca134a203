"""Drives the debugger in a real window, with the mouse and the keyboard."""

import json
import unittest

from harness import WindowTest

# In a window that fills the screen.
PAUSE, BACK, SLIDER_START = (50, 521), (117, 521), (250, 521)
ENTITIES_TAB, WORLDS_TAB = (490, 12), (828, 12)
THIRD_ENTITY, POSITION_X = (600, 112), (560, 441)


class Debugger(WindowTest):
    def open(self, *arguments):
        process = self.start(
            "run",
            "boids",
            "--json",
            "--set",
            "window.width=900",
            "--set",
            "window.height=720",
            *arguments,
            env=self.env,
        )
        self.focus()
        self.xdotool("key", "F1")
        self.wait_until(lambda: self.is_in_front(ENTITIES_TAB, WORLDS_TAB))
        return process

    def is_in_front(self, tab, other):
        return self.pixel(*tab)[2] > self.pixel(*other)[2] + 30

    def click(self, point):
        self.xdotool("mousemove", *point, "click", 1)

    def catch_up(self):
        """The debugger takes its input in order, so once it has changed tabs it has done all that came before."""
        for tab, other in ((WORLDS_TAB, ENTITIES_TAB), (ENTITIES_TAB, WORLDS_TAB)):
            self.click(tab)
            self.xdotool("mousemove", 5, 400)
            self.wait_until(lambda: self.is_in_front(tab, other))

    def edit_a_position(self):
        # Text input starts in the frame after the pointer has come to a panel.
        for tab, other in ((WORLDS_TAB, ENTITIES_TAB), (ENTITIES_TAB, WORLDS_TAB)):
            self.click(tab)
            self.xdotool("mousemove", *THIRD_ENTITY)
            self.wait_until(lambda: self.is_in_front(tab, other))
        self.click(THIRD_ENTITY)
        # Only the first is a value, and none of the others may leave its first digits behind.
        for text, last_key in (("-1.25", "Return"), ("1e99", "Return"), ("7", "Tab")):
            self.click(POSITION_X)
            self.xdotool("type", "--", text)
            self.xdotool("key", last_key)
            self.click(THIRD_ENTITY)

    def close(self, process):
        self.catch_up()
        self.xdotool("key", "Escape")
        return json.loads(self.finish(process)[0])

    def tick_in(self, name):
        return json.loads(self.shoal("inspect", name, "--json")[0])["tick"]

    def entities_in(self, name):
        return json.loads((self.folder / name).read_text())["entities"]

    def test_an_edit_in_a_pause_changes_that_field_alone_and_is_recorded(self):
        process = self.open("--dump", "edited.json", "--save", "a.save", "--record", "a.replay")
        self.xdotool("key", "F5")
        self.edit_a_position()
        live = self.close(process)

        self.summary("--ticks", str(self.tick_in("a.save")), "--dump", "plain.json")
        expected = self.entities_in("plain.json")
        expected[2]["components"]["Position"][0] = -1.25
        self.assertEqual(self.entities_in("edited.json"), expected)
        self.assertEqual(self.summary("--replay", "a.replay")["state_hash"], live["state_hash"])

    def test_a_rewind_goes_back_past_an_edit_to_the_very_same_world(self):
        process = self.open("--save", "a.save")
        self.catch_up()
        self.click(PAUSE)
        self.edit_a_position()
        self.click(SLIDER_START)
        self.click(BACK)
        live = self.close(process)

        tick = self.tick_in("a.save")
        self.assertTrue(0 < tick < live["ticks"] - 1, (tick, live["ticks"]))
        self.assertEqual(live["state_hash"], self.summary("--ticks", str(tick))["state_hash"])


if __name__ == "__main__":
    unittest.main()
