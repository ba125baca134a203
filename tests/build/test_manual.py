"""The manual against the code."""

import os
import pathlib
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *(ROOT / "docs").glob("*.md")]
# The tests compile or run each of these.
SOURCES = {
    "cpp": ["examples/*.cpp", "examples/tutorial/*.?pp", "tools/shoal/template/**/*.cpp"],
    "cmake": ["tests/outside/*/CMakeLists.txt", "examples/*/CMakeLists.txt", "tools/shoal/template/**/CMakeLists.txt"],
    "python": ["examples/python/*.py", "tools/shoal/template/learning/play.py"],
}


def lines(text):
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


def blocks():
    for page in PAGES:
        for language, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
            yield page.name, language, text


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_its_code_comes_from_what_the_tests_build(self):
        known = {
            language: [lines(path.read_text()) for pattern in patterns for path in ROOT.glob(pattern)]
            for language, patterns in SOURCES.items()
        }
        for page, language, text in blocks():
            with self.subTest(page):
                self.assertIn(language, [*SOURCES, "toml", "sh", "json", "text"], text)
                self.assertTrue(language not in known or any(lines(text) in source for source in known[language]), text)

    def test_its_scenes_build(self):
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "tests/assets/samples", folder / "models")
        shutil.copytree(ROOT / "tests/audio/samples", folder / "sounds")
        shutil.copy(ROOT / "samples/horde/character.glb", folder / "models")
        shutil.copy(ROOT / "docs/images/little_whale.png", folder / "fire.png")
        for page, language, text in blocks():
            if language == "toml":
                (folder / "a.toml").write_text(text)
                done = subprocess.run(
                    [os.environ["SHOAL"], "inspect", folder / "a.toml"], text=True, capture_output=True
                )
                self.assertEqual(done.returncode, 0, f"{page}: {done.stderr}")

    @unittest.skipUnless(os.environ["SHOAL_GRAPHICS"] == "1", "some take a picture")
    def test_the_command_takes_each_run_that_it_shows(self):
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ("examples", "samples"):
            (folder / name).symlink_to(ROOT / name)
        runs = [
            run
            for _, language, text in blocks()
            if language == "sh"
            for run in re.findall(
                r"^(?:shoal|scripts/run) ((?:run|serve|join) [^>\n]*)(?:> (\S+))?", text, re.MULTILINE
            )
        ]
        self.assertGreater(len(runs), 5)
        for run, output in runs:
            done = subprocess.run(
                [os.environ["SHOAL"], *shlex.split(run, comments=True), "--list-settings"],
                cwd=folder,
                text=True,
                capture_output=True,
                timeout=60,
            )
            self.assertEqual(done.returncode, 0, f"{run}: {done.stderr}")
            if output:
                (folder / output).write_text(done.stdout)

    def test_its_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)))

    def test_each_module_has_a_page_that_the_readme_lists(self):
        readme = (ROOT / "README.md").read_text()
        for header in (ROOT / "include/shoal").glob("*.hpp"):
            self.assertIn(f"(docs/{'formats' if header.stem == 'container' else header.stem}.md)", readme)
        for page in (ROOT / "docs").glob("*.md"):
            self.assertIn(f"(docs/{page.name})", readme)

    def test_the_readme_has_the_hash_of_its_run(self):
        state, run = re.search(r"state hash `(\w+)`.*?scripts/run (.*?)\n", PAGES[0].read_text(), re.DOTALL).groups()
        self.assertIn(state, subprocess.run([os.environ["SHOAL"], *run.split()], text=True, capture_output=True).stdout)

    def test_the_chart_shows_the_readme_s_figures(self):
        drawn = subprocess.run([ROOT / "scripts/chart"], text=True, capture_output=True, check=True).stdout
        self.assertEqual(
            drawn, (ROOT / "docs/images/speed.svg").read_text(), "run scripts/chart > docs/images/speed.svg"
        )

    def test_doxygen_has_no_warnings(self):
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run([ROOT / "scripts/reference", folder], text=True, capture_output=True, timeout=120)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn("Fails a check", (pathlib.Path(folder) / "html/classshoal_1_1World.html").read_text())


if __name__ == "__main__":
    unittest.main()
