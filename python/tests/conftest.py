import os
import subprocess
import sys
import textwrap

import pytest

# The package must need no display.
for name in ("DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(name, None)


@pytest.fixture
def run_python(tmp_path):
    """Runs code in a Python of its own, outside the checkout, and returns what it has printed."""

    def run(code, *arguments, timeout=120, env=None):
        done = subprocess.run(
            [sys.executable, "-B", *(["-c", textwrap.dedent(code)] if code else []), *map(str, arguments)],
            cwd=tmp_path,
            text=True,
            capture_output=True,
            timeout=timeout,
            env={**os.environ, **(env or {})},
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
