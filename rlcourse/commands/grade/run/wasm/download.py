"""Fetch the files of pins.txt, once, into the user's cache folder."""

import platform
import sys
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import requests
from tqdm import tqdm

PINS = Path(__file__).with_name("pins.txt")
_DENO_WHEELS = {
    ("win32", "amd64"): "win_amd64",
    ("win32", "arm64"): "win_amd64",  # Windows emulates it
    ("darwin", "x86_64"): "macosx_10_12_x86_64",
    ("darwin", "arm64"): "macosx_11_0_arm64",
    ("linux", "x86_64"): "manylinux_2_27_x86_64",
    ("linux", "aarch64"): "manylinux_2_27_aarch64",
}


class Pin(NamedTuple):
    sha256: str
    url: str

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


def pins() -> list[Pin]:
    """The files that this system needs. Raises OSError if Deno has no build for it."""
    system = sys.platform, platform.machine().lower()
    if system not in _DENO_WHEELS:
        raise OSError(f"Deno has no build for {' on '.join(system)}")
    lines = PINS.read_text(encoding="utf-8").splitlines()
    listed = [Pin(*line.split()) for line in lines if not line.startswith("#")]
    ours = f"{_DENO_WHEELS[system]}.whl"
    return [pin for pin in listed if not pin.name.startswith("deno-") or pin.name.endswith(ours)]


def download(wanted: list[Pin], folder: Path) -> list[Path]:
    """Return the files' paths in `folder`. Any that is absent or has the wrong hash is fetched."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [pin for pin in wanted if not _is_intact(folder / pin.name, pin)]
    if missing:
        with tqdm(desc="Fetching the sandbox, once", total=0, unit="B", unit_scale=True) as bar:
            for pin in missing:
                (folder / pin.name).write_bytes(_fetch(pin, bar))
    return [folder / pin.name for pin in wanted]


def _is_intact(path: Path, pin: Pin) -> bool:
    return path.exists() and sha256(path.read_bytes()).hexdigest() == pin.sha256


def _fetch(pin: Pin, bar: tqdm) -> bytes:
    content = bytearray()
    try:
        with requests.get(pin.url, stream=True, timeout=60) as response:
            response.raise_for_status()
            bar.total += int(response.headers.get("Content-Length", 0))
            for chunk in response.iter_content(100_000):
                content += chunk
                bar.update(len(chunk))
    except requests.RequestException as error:
        raise OSError(
            f"{pin.url} could not be fetched: {type(error).__name__}. The first run needs the "
            "internet. Connect, and run the same command again"
        ) from None
    if sha256(content).hexdigest() != pin.sha256:
        raise OSError(
            f"what came from {pin.url} does not have the hash that it is pinned to. It may have "
            "been cut short, or be a network's sign-in page. Run the same command again"
        )
    return bytes(content)
