"""Run the programs that make the site, and keep what pip and npm download for it."""

import os
import shutil
import subprocess
import sys
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from jinja2 import Environment, FileSystemLoader
from platformdirs import user_cache_path

ASSETS = Path(__file__).parent / "assets"
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
PACKAGE = Path(__file__).parents[2]

PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
"""The Python inside the Pyodide that assets/package.json names, and the wheels that it takes."""


def downloads() -> Path:
    """A folder that holds wheels/ and node_modules/. It is fetched once for each set of pins."""
    if not any(distributions(name="pip")):  # merely looking for its module would upset setuptools
        raise ModuleNotFoundError("No module named 'pip'")
    for program in ("node", "npm"):
        if not shutil.which(program):
            raise ValueError(f"The site needs {program}, which is not on PATH. Install Node.js.")
    pins = [ASSETS / "wheels.txt", ASSETS / "package.json"]
    key = sha256(b"".join(path.read_bytes() for path in pins)).hexdigest()[:16]
    cache = user_cache_path("rlcourse", ensure_exists=True) / f"site-{key}"
    if not cache.exists():
        print(f"Downloading the site's libraries into {cache}", flush=True)
        with TemporaryDirectory(dir=cache.parent) as scratch:  # a broken download is not kept
            fresh = Path(scratch, "fresh")
            fresh.mkdir()
            shutil.copy(pins[1], fresh)
            run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", folder=fresh)
            target = [f"--platform={PLATFORM}", f"--python-version={PYTHON}", "--only-binary=:all:"]
            run(
                "pip", "download", "--no-deps", "-r", pins[0], "-d", "wheels", *target, folder=fresh
            )
            if not cache.exists():  # another build may have got there first
                fresh.rename(cache)
    return cache


def run(tool: str, *arguments: str | Path, folder: Path) -> None:
    """Run node, npm or pip in a folder, and show what it says only if it fails."""
    command = [sys.executable, "-m", "pip"] if tool == "pip" else [shutil.which(tool) or tool]
    done = subprocess.run(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise ValueError(f"{tool} failed, so no site was written. It said:\n{done.stdout[-3000:]}")
