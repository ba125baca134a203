"""A user's game gets `serve` and `join`: examples/tag.cpp, with every server on loopback."""

import json
import pathlib
import signal
import unittest

from harness import SHOAL, CommandTest, OnlineHelpers


class Tag(OnlineHelpers, CommandTest):
    program = pathlib.Path(SHOAL).with_name("example_tag")

    def serve(self, *arguments):
        server = self.start(
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--json",
            "--ticks",
            "9000",
            "--threads",
            "1",
            *arguments,
            env=self.own_env(),
        )
        return server, self.await_line(server, r"^tag: listening on (127\.0\.0\.1:\d+)")[1]

    def test_one_player_tags_another_over_a_bad_link(self):
        server, address = self.serve()
        ada = self.join(address, "--name", "Ada")
        self.await_line(server, 'player 1 "Ada" joined from 127')
        bo = self.join(address, "--name", "Bo", "--set", "link.round_trip_ms=150", "--set", "link.loss=0.1")
        self.await_line(bo, "tagged by Ada")
        bo.send_signal(signal.SIGINT)
        stats = self.stats(bo)
        self.assertEqual((stats["player"], stats["replicated_entities"]), (2, 2))
        server.send_signal(signal.SIGTERM)
        self.assertGreater(self.stats(server)["snapshots"], 0)
        self.assertIn("the server has shut down", self.finish(ada, status=1)[1])

    def test_bots_need_the_secret_and_write_the_outputs(self):
        (self.folder / "tag.secret").write_text("no tag-backs")
        _, address = self.serve("--secret-file", "tag.secret")
        self.assertIn("needs a secret", self.finish(self.join(address), status=1)[1])
        bots = self.join(address, "--bots", "2", "--ticks", "60", "--dump", "a.json", "--secret-file", "tag.secret")
        self.assertEqual(self.stats(bots)["bots"], 2)
        entities = json.loads((self.folder / "a.json").read_text())["entities"]
        self.assertTrue(any("Runner" in entity["components"] for entity in entities))

    def test_help_and_mistakes(self):
        self.assertRegex(self.shoal("--help")[0], r"\n  serve +Run Tag .*\n  join ")
        self.assertIn("default: 127.0.0.1:7777", self.shoal("serve", "--help")[0])
        for words, phrase in [
            ("srve", "did you mean 'serve'"),
            ("join", "which server? Try: tag join"),
            ("serve --replay a", "tag serve does not take --replay"),
            ("serve --listen 7777", "is not HOST:PORT"),
            ("serve --set net.timeuot=1", "did you mean 'net.timeout'"),
        ]:
            with self.subTest(words):
                self.assertIn(phrase, self.shoal(*words.split(), status=2)[1])


if __name__ == "__main__":
    unittest.main()
