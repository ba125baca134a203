"""The tutorial, followed step by step from `shoal new`."""

import json
import re
import unittest

from harness import ROOT, Outside

GAME = ROOT / "examples/tutorial"


class Tutorial(Outside):
    def test_each_step_builds_and_adds_what_it_says(self):
        prefix = self.install()
        self.call(prefix / "bin/shoal", "new", "bells")
        project = self.folder / "bells"
        page = (ROOT / "docs/tutorial.md").read_text()
        lists = project / "CMakeLists.txt"
        modules = re.search(r"```cmake\n(.*?)```", page, re.DOTALL)[1]
        lists.write_text(re.sub(r"find_package.*?shoal::render\)\n", modules, lists.read_text(), flags=re.DOTALL))
        flags = ("-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror -fuse-ld=mold")
        self.call("cmake", "-B", "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", *flags, cwd=project)
        game = project / "build/bin/bells"

        def play(*more, ticks=600):
            small = ("--set", "window.width=160", "--set", "window.height=90", "--set", "window.quality=low")
            shot = ("--screenshot", "a.png", "--dump", "a.json")
            summary = json.loads(self.call(game, "--headless", "--json", "--ticks", str(ticks), *small, *shot, *more))
            self.assertEqual(summary["picture"]["problems"], 0)
            return summary, (self.folder / "a.png").read_bytes()

        seen = {}
        for step, text in enumerate(re.split(r"^## \d\. ", page, flags=re.MULTILINE)[1:], 1):
            for header in re.findall(r"\(\.\./examples/tutorial/(\w+\.hpp)\)", text):
                (project / header).write_text((GAME / header).read_text())
            lines = (GAME / "main.cpp").read_text().splitlines(keepends=True)
            later = re.compile(rf"// Step [{step + 1}-9]$")
            (project / "main.cpp").write_text("".join(line for line in lines if not later.search(line)))
            self.call("cmake", "--build", "build", cwd=project)
            seen[step] = play()

        self.assertEqual(list(seen), [1, 2, 3, 4, 5, 6])
        self.assertTrue(seen[1][0]["entities"] < seen[2][0]["entities"] < seen[3][0]["entities"])
        self.assertEqual(len({seen[step][0]["state_hash"] for step in (3, 4, 5, 6)}), 1)
        self.assertNotEqual(seen[4][1], seen[5][1])
        entities = [each["components"] for each in json.loads((self.folder / "a.json").read_text())["entities"]]
        self.assertLess(min(abs(each["Position"][0]) for each in entities if "Ghost" in each), 10, "they close in")
        online, _ = play("--host", "--listen", "127.0.0.1:0", ticks=90)
        self.assertTrue(online["stats"]["verified_ticks"] > 0 == online["stats"]["desyncs"], online)


if __name__ == "__main__":
    unittest.main()
