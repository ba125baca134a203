"""Runs the shoal command as a user would, in a folder of its own and with no display."""

import json
import os
import pathlib
import re
import struct
import subprocess
import tempfile
import time
import unittest
import zlib

SHOAL = os.environ["SHOAL"]
GRAPHICS = os.environ["SHOAL_GRAPHICS"] == "1"
NO_DISPLAY = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")}


class CommandTest(unittest.TestCase):
    program = SHOAL

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments, env=NO_DISPLAY):
        process = subprocess.Popen(
            [self.program, *arguments],
            cwd=self.folder,
            env=env,
            text=True,
            errors="replace",
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, status=0):
        out, err = process.communicate(timeout=900 if "SHOAL_SANITIZER" in os.environ else 120)
        self.assertEqual(process.returncode, status, err)
        return out, err

    def shoal(self, *arguments, status=0):
        return self.finish(self.start(*arguments), status)

    def summary(self, *arguments):
        return json.loads(self.shoal("run", "boids", "--headless", "--json", *arguments)[0])


class OnlineHelpers:
    """For a CommandTest that starts servers. Each is on loopback, on a port of its own."""

    def own_env(self, env=NO_DISPLAY, **more):
        return {**{k: v for k, v in env.items() if k != "SHOAL_SECRET"}, "XDG_STATE_HOME": str(self.folder), **more}

    def await_line(self, process, pattern):
        seen = ""
        for line in process.stderr:
            seen += line
            if found := re.search(pattern, line):
                return found
        self.fail(f"no '{pattern}' in: {seen}")

    def join(self, address, *arguments, **env):
        return self.start(
            "join", address, "--headless", "--json", "--threads", "1", *arguments, env=self.own_env(**env)
        )

    def stats(self, process, status=0):
        return json.loads(self.finish(process, status)[0])["stats"]


class WindowTest(CommandTest):
    """With a display of its own, in `env`."""

    def setUp(self):
        super().setUp()
        self.screen = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        ready, writer = os.pipe()
        server = subprocess.Popen(
            [
                "Xvfb",
                "-displayfd",
                str(writer),
                "-screen",
                "0",
                "900x720x24",
                "-fbdir",
                self.screen,
                "-nolisten",
                "tcp",
                "-noreset",
            ],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        self.enterContext(server)
        self.addCleanup(server.terminate)
        os.close(writer)
        with os.fdopen(ready) as number:
            self.env = {**NO_DISPLAY, "DISPLAY": ":" + number.readline().strip(), "XDG_DATA_HOME": str(self.screen)}

    def xdotool(self, *words):
        return subprocess.run(
            ["xdotool", *map(str, words)], env=self.env, check=True, capture_output=True, text=True, timeout=60
        ).stdout

    def focus(self):
        """Waits for the window, puts the mouse in it, and returns its id."""
        window = self.xdotool("search", "--sync", "--onlyvisible", "--name", "Shoal: ").split()[0]
        self.xdotool("windowfocus", "--sync", window, "mousemove", "--window", window, "100", "100")
        time.sleep(0.3)  # SDL drops a click that comes just after the focus does.
        return window

    def pixel(self, x, y):
        """Red, green and blue, from the server's file in the XWD format."""
        with (self.screen / "Xvfb_screen0").open("rb") as file:
            header = struct.unpack(">20I", file.read(80))
            header_bytes, row_bytes, colors = header[0], header[12], header[19]
            file.seek(header_bytes + 12 * colors + y * row_bytes + 4 * x)
            return tuple(reversed(file.read(3)))

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the window never showed it")
            time.sleep(0.02)


def read_png(path):
    """The rows of an 8-bit RGB picture."""
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    packed, at = b"", 8
    while at < len(data):
        size = int.from_bytes(data[at : at + 4], "big")
        if data[at + 4 : at + 8] == b"IDAT":
            packed += data[at + 8 : at + 8 + size]
        at += size + 12
    raw = zlib.decompress(packed)
    rows = [bytearray(3 * width)]
    for y in range(height):
        kind, *values = raw[y * (3 * width + 1) : (y + 1) * (3 * width + 1)]
        row, above = bytearray(values), rows[-1]
        for i, up in enumerate(above):
            left, corner = (row[i - 3], above[i - 3]) if i >= 3 else (0, 0)
            paeth = min((left, up, corner), key=lambda v: abs(left + up - corner - v)) if kind == 4 else 0
            row[i] = (row[i] + (0, left, up, (left + up) // 2, paeth)[kind]) % 256
        rows.append(row)
    return rows[1:]
