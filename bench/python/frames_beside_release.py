"""frames_beside_release.py OLD NEW: five samples in two `shoal` commands, each at its lowest quality.

OLD is that of Shoal 1.0. It needs a display, such as that of `xvfb-run -s "-screen 0 1280x720x24"`.
"""

import json
import statistics
import subprocess
import sys

ROUNDS = 3
TICKS = {"boids": 240, "crowd": 300, "danmaku": 240, "microworld": 480, "whales": 240}


def frame_ms(command: str, sample: str, setting: str) -> float:
    """The mean time of drawing and showing a frame."""
    words = [command, "run", sample, "--ticks", str(TICKS[sample]), "--set", setting, "--json"]
    summary = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    return float(next(each["mean_ms"] for each in summary["systems"] if each["name"] == "render.present"))


def main() -> None:
    entrants = [(sys.argv[1], "window.samples=1"), (sys.argv[2], "window.quality=low")]
    for sample in sys.argv[3:] or TICKS:
        rounds = [[frame_ms(command, sample, setting) for command, setting in entrants] for _ in range(ROUNDS)]
        old, new = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(f"{sample:<11} {old:6.1f} ms and {new:6.1f} ms: {new / old:.2f}x", flush=True)


if __name__ == "__main__":
    main()
