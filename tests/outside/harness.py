"""Builds other projects against Shoal, each in a folder of its own and with no display."""

import os
import pathlib
import subprocess
import tempfile
import unittest

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = pathlib.Path(os.environ["SHOAL"]).parents[1]
GRAPHICS = os.environ["SHOAL_GRAPHICS"] == "1"
NO_DISPLAY = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")}
# As on a machine that has none of them.
NO_LIBRARIES = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in [
        "glm",
        "hwy",
        "tomlplusplus",
        "zstd",
        "SQLite3",
        "nlohmann_json",
        "TinyGLTF",
        "meshoptimizer",
        "SDL2",
        "CLI11",
        "fmt",
        "PkgConfig",
    ]
]


class Outside(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory(prefix="a folder ")))

    def call(self, *words, status=0, cwd=None):
        done = subprocess.run(
            list(map(str, words)), cwd=cwd or self.folder, env=NO_DISPLAY, text=True, capture_output=True
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout if status == 0 else " ".join(done.stderr.split())

    def configure(self, project, *flags, status=0):
        return self.call("cmake", "-S", HERE / project, "-B", "build", "-GNinja", *NO_LIBRARIES, *flags, status=status)

    def build_and_run(self):
        """Returns the modules that were built."""
        self.call("cmake", "--build", "build")
        self.call(self.folder / "build/game")
        return {
            path.name.split(".")[0].removeprefix("libshoal_") for path in (self.folder / "build").rglob("libshoal_*")
        }

    def install(self):
        """It is moved afterwards, as a tarball would be."""
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "prefix")
