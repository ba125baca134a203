"""Times ticks in WebAssembly against the native SSE4 build, on one thread, and weighs what pages download.

The arguments are web folders to weigh. scripts/bench builds them and runs this.
"""

import gzip
import json
import os
import pathlib
import random
import subprocess
import sys
import tempfile

BUILD = pathlib.Path(__file__).resolve().parents[2] / "build"
NATIVE = [str(BUILD / "release/bin/shoal")]
WASM = [os.environ.get("EMSDK_NODE", "node"), str(BUILD / "web/bin/shoal.js")]
ROUNDS = 3


def pile_scene() -> str:
    """The bin and the 10,000 bodies of the physics benchmark, in other random orientations."""
    lines = ['plugins = ["physics"]', "[entities]"]
    slabs = [([60, 4, 60], [0.0, -2, 0])]
    for side in (-17.5, 17.5):
        slabs += [([4, 60, 60], [side, 30, 0]), ([60, 60, 4], [0, 30, side])]
    for number, (size, place) in enumerate(slabs):
        lines.append(f'slab{number} = {{ Collider = {{ shape = "box", size = {size} }}, Position = {place} }}')
    shapes = (
        'shape = "box", size = [0.9, 0.9, 0.9]',
        'shape = "sphere"',
        'shape = "capsule", radius = 0.35, height = 1.5',
    )
    turns = random.Random(2)
    for i in range(10_000):
        place = [1.52 * cell for cell in (i % 20 - 9.5, i // 400 + 0.6, i // 20 % 20 - 9.5)]
        angles = ", ".join(f"{axis} = {turns.randrange(-90, 90)}" for axis in ("yaw", "pitch", "roll"))
        parts = f"Collider = {{ {shapes[i % 3]} }}, Body = {{}}, Position = {place}, Angles = {{ {angles} }}"
        lines.append(f"body{i} = {{ {parts} }}")
    return "\n".join(lines)


def run(command: list[str], flags: str) -> tuple[float, str]:
    """The mean tick in ms, and the last state's hash."""
    words = [*command, "run", *flags.split(), "--headless", "--json", "--threads", "1"]
    summary = json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)
    return summary["tick_ms"]["mean"], summary["state_hash"]


def compare(name: str, flags: str) -> None:
    rounds = [(run(NATIVE, flags + " --simd sse4"), run(WASM, flags)) for _ in range(ROUNDS)]
    if len({state for both in rounds for _, state in both}) != 1:
        sys.exit(f"{name}: the hashes differ")
    native, wasm = (min(side)[0] for side in zip(*rounds, strict=True))
    print(f"{name:<28}{native:9.2f}{wasm:9.2f}{wasm / native:8.2f}x", flush=True)


def weigh(folder: pathlib.Path) -> None:
    """All that a page with threads fetches, which is more than one without does."""
    files = [path for glob in ("*.*", "assets/**/*.*", "bin/threads/*") for path in folder.glob(glob)]
    size = sum(len(gzip.compress(path.read_bytes())) for path in files)
    print(f"{json.loads((folder / 'game.json').read_text())['name']:<28}{size / 1e6:9.2f} MB with gzip")


def main() -> None:
    print(f"{'ms a tick':<28}{'SSE4':>9}{'wasm':>9}")
    compare("Boids, 100,000", "boids --ticks 300 --set boids.count=100000 --set boids.wall_scale=50")
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as pile:
        pile.write(pile_scene())
        pile.flush()
        compare("The pile", f"{pile.name} --ticks 300 --set physics.sleep=false")
    compare("Horde", "horde --ticks 3600")
    for folder in sys.argv[1:]:
        weigh(pathlib.Path(folder))


if __name__ == "__main__":
    main()
