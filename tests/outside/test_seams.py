"""The seams and their glue, from an installed Shoal: a program gets what it links, and needs nothing else."""

import json
import pathlib
import unittest

from harness import HERE, Outside


class Seams(Outside):
    def build(self, components, targets, lacking=(), linker="bfd"):
        """Builds as on a machine without the packages in `lacking`. Returns what the linker is given."""
        found = self.folder / "pkgconfig"
        found.mkdir()
        for folder in self.call("pkg-config", "--variable=pc_path", "pkg-config").strip().split(":"):
            for file in pathlib.Path(folder).glob("*.pc"):
                if file.stem not in lacking and not (found / file.name).exists():
                    (found / file.name).symlink_to(file)
        self.call(
            "cmake",
            "-E",
            "env",
            f"PKG_CONFIG_LIBDIR={found}",
            "cmake",
            "-S",
            HERE / "seams",
            "-B",
            "build",
            "-GNinja",
            f"-DCMAKE_PREFIX_PATH={self.install()}",
            f"-DCOMPONENTS={components}",
            f"-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld={linker}",
            *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in lacking),
        )
        self.call("cmake", "--build", "build", "--target", *targets)
        return "".join(line for line in (self.folder / "build/build.ninja").open() if "LINK_LIBRARIES" in line)

    def glue_in(self, program):
        symbols = (
            line.split()[-2:] for line in self.call("nm", f"build/{program}").splitlines() if " shoal_glue_" in line
        )
        return {name.removeprefix("shoal_glue_") for kind, name in symbols if kind != "U"}

    def test_the_hosts_need_no_library_of_a_feature(self):
        programs = ["swirl", "render_pass", "debugger_tab", "subcommand"]
        # mold takes a std::string function from the first archive that has one, so no glue may be there for it.
        linked = self.build(
            "runner;render;debugger", programs, lacking=["libenet", "libsodium", "SQLite3"], linker="mold"
        )
        self.assertIn("libshoal_runner", linked)
        self.assertNotRegex(linked, "libenet|libwebsockets|libsodium|libsqlite")
        self.assertEqual(self.glue_in("swirl"), set())
        self.assertEqual(json.loads(self.call("build/swirl", "--headless", "--ticks", "2", "--json"))["ticks"], 2)
        self.assertNotIn("serve", self.call("build/swirl", "--help"))
        self.assertIn("Day 2", self.call("build/subcommand", "forecast", "--days", "2"))
        for program in ("render_pass", "debugger_tab"):
            self.call("cmake", "-E", "env", "SDL_VIDEODRIVER=offscreen", f"build/{program}")

    def test_a_server_with_blocks_needs_no_opengl(self):
        linked = self.build(
            "hexworld;net", ["block_server", "transport"], lacking=["epoxy", "imgui", "freetype2", "SDL2"]
        )
        self.assertIn("libshoal_hexworld", linked)
        self.assertNotRegex(linked, "epoxy|SDL|libE?GL|libshoal_[a-z]*_?render")
        self.assertEqual(self.glue_in("block_server"), set())
        self.call("build/block_server")
        self.call("build/transport")

    def test_a_program_that_links_a_feature_and_a_host_gets_their_glue_and_no_other(self):
        self.build("hexworld;net;render;runner", ["block_game", "tag"])
        self.assertEqual(self.glue_in("block_game"), {"hexworld_render"})
        self.assertGreater(int(self.call("build/block_game")), 1000)
        self.assertEqual(self.glue_in("tag"), {"net_debugger", "net_runner"})
        served = json.loads(self.call("build/tag", "serve", "--listen", "127.0.0.1:0", "--ticks", "3", "--json"))
        self.assertEqual((served["ticks"], served["stats"]["clients"]), (3, 0))


if __name__ == "__main__":
    unittest.main()
