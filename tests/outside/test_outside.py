"""Shoal inside other projects: found, fetched, nested, and begun with `shoal new`."""

import json
import shlex
import shutil
import unittest

from harness import BUILD, GRAPHICS, ROOT, Outside


class Sources(Outside):
    def test_fetch_content_from_a_git_url(self):
        origin = self.folder / "origin"
        for part in ("cmake", "include", "src"):
            shutil.copytree(ROOT / part, origin / part)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        git = ("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
        for step in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "All")):
            self.call(*git, *step)
        self.configure("fetched", f"-DSHOAL_URL={origin.as_uri()}")
        self.assertEqual(self.build_and_run(), {"core", "jobs"})

    def test_add_subdirectory_as_shared_libraries(self):
        self.configure("nested", f"-DSHOAL_FOLDER={ROOT}")
        self.assertEqual(self.build_and_run(), {"core", "jobs", "ecs"})
        self.assertIn("libglm-dev libhwy-dev", self.configure("nested", "-DALSO=shoal::physics", status=1))


class Installed(Outside):
    def test_find_package_needs_only_what_its_components_do(self):
        self.configure("found", f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.build_and_run()
        self.assertIn("libglm-dev libhwy-dev", self.configure("found", "-DALSO=physics", status=1))
        self.assertIn("no module 'fysics'", self.configure("found", "-DALSO=fysics", status=1))

    def test_to_build_the_command_builds_all_that_is_installed(self):
        prefix = self.install()
        built = self.call("ninja", "-C", BUILD, "-t", "graph", "shoal")
        libraries = {path.name for path in prefix.rglob("libshoal_*")}
        self.assertIn("libshoal_gym.a", libraries)
        self.assertEqual([name for name in libraries if name not in built], [])

    def test_a_build_folder_is_a_prefix_for_another_build_type(self):
        self.call(
            "cmake",
            "-S",
            ROOT / "samples/horde",
            "-B",
            "build",
            "-GNinja",
            f"-DCMAKE_PREFIX_PATH={BUILD}",
            "-DCMAKE_BUILD_TYPE=None",
        )
        self.assertIn("Linking", self.call("ninja", "-C", "build", "-n"))

    def test_the_command_runs_every_sample_from_any_folder_and_horde_builds_alone(self):
        prefix = self.install()
        shoal = prefix / "bin/shoal"
        picture = ("--screenshot", "a.png", "--set", "window.width=64", "--set", "window.height=36") if GRAPHICS else ()
        for sample, *small in (
            ["boids"],
            ["whales"],
            ["danmaku"],
            ["crowd", "--set", "crowd.count=20"],
            ["horde", "--set", "horde.enemies=20"],
            ["microworld", "--set", "microworld.view_radius=1"],
        ):
            summary = json.loads(
                self.call(shoal, "run", sample, "--headless", "--ticks", "2", "--json", *picture, *small)
            )
            self.assertEqual((summary["ticks"], summary.get("picture", {}).get("problems", 0)), (2, 0))

        # From the installed sources, unoptimised and as one file, which is quickest.
        project = shutil.copytree(prefix / "share/doc/shoal/samples/horde", self.folder / "my siege")
        self.call(
            "cmake",
            "-S",
            project,
            "-B",
            "build",
            "-GNinja",
            f"-DCMAKE_PREFIX_PATH={prefix}",
            "-DCMAKE_BUILD_TYPE=None",
            "-DCMAKE_UNITY_BUILD=ON",
            "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
            "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror",
        )
        self.call("cmake", "--build", "build")
        self.call(self.folder / "build/horde", "generate", "new.glb")
        self.assertTrue((self.folder / "new.glb").read_bytes() == (project / "keep.glb").read_bytes())
        self.call(self.folder / "build/horde", "bake", "new.navmesh")
        self.assertIn("navigation mesh", self.call(shoal, "inspect", "new.navmesh"))
        fight = ("--headless", "--json", "--ticks", "700", "--set", "horde.enemies=100", "--set", "horde.wave=7")
        alone = json.loads(self.call(self.folder / "build/horde", *fight, *picture, "--dump", "alone.json"))
        self.call(shoal, "run", "horde", *fight, *picture, "--dump", "inside.json")
        self.assertTrue((self.folder / "alone.json").read_text() == (self.folder / "inside.json").read_text())
        self.assertTrue(alone["stats"]["kills"] > 0 == alone.get("picture", {}).get("problems", 0), alone)

    @unittest.skipUnless(GRAPHICS, "the new game has a window")
    def test_a_new_game_builds_as_it_says_and_has_the_flags_of_shoal_run(self):
        shoal = self.install() / "bin/shoal"
        steps = [
            shlex.split(line)
            for line in self.call(shoal, "new", "my games/comets").splitlines()
            if line.startswith("    ")
        ]
        self.assertEqual(steps[0], ["cd", "my games/comets"])
        project = self.folder / steps[0][1]
        self.call(
            *steps[1], "-GNinja", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror", cwd=project
        )
        (project / "assets").mkdir()
        (project / "assets/note.txt").write_text("found")
        source = (project / "main.cpp").read_text()
        check = 'Status start(App& app) {\n    if (*read_file(asset_path("note.txt"), 9) != "found") return Error{};'
        (project / "main.cpp").write_text(
            "#include <shoal/core.hpp>\n" + source.replace("Status start(App& app) {", check)
        )
        self.assertIn("asset_path", (project / "main.cpp").read_text())
        self.call(*steps[2], cwd=project)
        game = project / steps[3][0]

        def play(*flags):
            return json.loads(self.call(game, "--headless", "--json", *flags))

        whole = play(
            "--ticks", "60", "--set", "game.motes=3000", "--seed", "4", "--threads", "3", "--record", "a.replay"
        )
        self.assertGreater(whole["stats"]["caught"], 0)
        self.assertEqual(play("--replay", "a.replay", "--threads", "1")["state_hash"], whole["state_hash"])
        play("--ticks", "20", "--set", "game.motes=3000", "--seed", "4", "--save", "a.save")
        self.assertEqual(play("--ticks", "40", "--load", "a.save")["state_hash"], whole["state_hash"])
        self.assertGreater(play("--ticks", "1", "--debugger", "--screenshot", "a.png")["picture"]["seen"], 400)
        (self.folder / "few.toml").write_text("[settings.game]\nmotes = 5\n")
        self.assertEqual(play("few.toml", "--ticks", "0")["entities"], 7)
        (self.folder / "won.toml").write_text('plugins = ["physics"]\n[singletons]\nScore.caught = 500\n')
        self.assertEqual(play("won.toml")["ticks"], 1)
        self.assertTrue(self.call(game, "--version").startswith("comets 0.1\nShoal "))
        self.assertIn("--replay", self.call(game, "--help"))
        self.assertRegex(self.call(game, "--tikcs", "3", status=2), "^comets: .*'--ticks'")

        (project / "main.cpp").write_text("my own work")
        self.assertIn("is there already", self.call(shoal, "new", project, status=1))
        self.assertEqual((project / "main.cpp").read_text(), "my own work")
        self.assertIn("starts with a letter", self.call(shoal, "new", 'a"b', status=2))

    def test_cpack_makes_a_deb_that_names_its_needs_and_a_tarball(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (deb,), (tarball,) = self.folder.glob("shoal_*.deb"), self.folder.glob("shoal-*.tar.gz")
        depends = self.call("dpkg-deb", "--field", deb, "Depends")
        for package in ("libstdc++6", "libsqlite3-0", "libglm-dev", "libzstd-dev", *["fonts-dejavu-core"] * GRAPHICS):
            self.assertIn(package, depends)
        for listing in (self.call("dpkg-deb", "--contents", deb), self.call("tar", "tf", tarball)):
            for part in ("bin/shoal", "include/shoal/ecs.hpp", "cmake/shoal/shoal-config.cmake", "docs/ecs.md"):
                self.assertIn(part, listing)


if __name__ == "__main__":
    unittest.main()
