"""manifest.py FOLDER NAME: writes the game.json from which a page learns what to download."""

import json
import pathlib
import sys


def write_manifest(folder: pathlib.Path, name: str) -> None:
    files = sorted(path for pattern in ("assets/**/*", "bin/*/*.wasm") for path in folder.glob(pattern))
    sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in files if path.is_file()}
    manifest = {"name": name, "hasSamples": (folder / "play.html").exists(), "sizes": sizes}
    (folder / "game.json").write_text(json.dumps(manifest))


if __name__ == "__main__":
    write_manifest(pathlib.Path(sys.argv[1]), sys.argv[2])
