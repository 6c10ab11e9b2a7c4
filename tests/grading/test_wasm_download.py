"""Fetching the WebAssembly sandbox. The server here is the test's own."""

import json
import platform
import sys
import threading
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from grading.classroom import ROOT, Work, folder

from rlcourse.cli import main
from rlcourse.commands.grade.run.wasm import runtime
from rlcourse.commands.grade.run.wasm.download import Pin, download, pins


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A pin, and the file behind it."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    file = folder(tmp_path / "host", {"a.whl": b"wheel"}) / "a.whl"
    handler = partial(SimpleHTTPRequestHandler, directory=file.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/a.whl"
        yield Pin(sha256(b"wheel").hexdigest(), url), file
        server.shutdown()


def test_a_file_is_fetched_once_and_again_only_if_it_is_damaged(served, tmp_path, capsys):
    pin, file = served
    [kept] = download([pin], tmp_path / "cache")
    assert "100%" in capsys.readouterr().err
    kept.write_bytes(b"whe")
    assert download([pin], tmp_path / "cache")[0].read_bytes() == b"wheel"
    file.unlink()
    assert download([pin], tmp_path / "cache")[0].read_bytes() == b"wheel"


def test_a_file_with_another_hash_is_not_kept(served, tmp_path):
    pin, file = served
    file.write_bytes(b"other")
    with pytest.raises(OSError, match="hash"):
        download([pin], tmp_path / "cache")
    assert not list((tmp_path / "cache").iterdir())


def test_a_fetch_that_is_cut_short_keeps_nothing_and_can_be_tried_again(
    served, tmp_path, monkeypatch
):
    pin, _ = served
    with monkeypatch.context() as patch:
        patch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, file, to: to.write(b"wh"))
        with pytest.raises(OSError, match="same command again"):
            download([pin], tmp_path / "cache")
    assert not list((tmp_path / "cache").iterdir())
    assert download([pin], tmp_path / "cache")[0].read_bytes() == b"wheel"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder of runtimes. They hold no download, and Python stands in for Deno."""
    snapshot = [sys.executable, "-c", "open('snapshot.bin', 'w').write('memory')"]
    monkeypatch.setattr(runtime, "pins", list)
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(runtime, "_version", lambda: "new")
    monkeypatch.setattr(runtime, "command", lambda *_, **__: snapshot)
    monkeypatch.setattr(runtime, "environment", lambda _: None)
    return tmp_path / "sandbox"


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(b"mem")])
def test_a_runtime_is_built_again_only_if_it_is_damaged(home, damage):
    first = runtime.runtime()
    assert runtime.runtime() == first
    damage(first / "snapshot.bin")
    assert (runtime.runtime() / "snapshot.bin").read_bytes() == b"memory"


def test_a_build_leaves_nothing_if_deno_cannot_be_started(home, monkeypatch):
    monkeypatch.setattr(runtime, "command", lambda *_, **__: [str(home / "quarantined")])
    with pytest.raises(OSError):
        runtime.runtime()
    assert not list(home.glob("runtime-*"))


def test_nothing_is_graded_if_the_sandbox_cannot_be_fetched(served, tmp_path, monkeypatch, capsys):
    pin, file = served
    file.unlink()
    monkeypatch.setattr(runtime, "pins", lambda: [pin])
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setattr(runtime, "_version", lambda: "new")
    work, out = folder(tmp_path / "class", {"mita.ipynb": Work()}), tmp_path / "out"
    assert main(["grade", str(work), "--out", str(out), "--sandbox", "wasm"]) == 2
    assert "The first run needs the internet" in capsys.readouterr().err
    assert not (out / "grades.csv").exists()


@pytest.mark.parametrize(
    "system, machine, wheel",
    [
        ("win32", "AMD64", "win_amd64"),
        ("win32", "ARM64", "win_amd64"),
        ("darwin", "arm64", "macosx_11_0_arm64"),
        ("darwin", "x86_64", "macosx_10_12_x86_64"),
        ("linux", "aarch64", "manylinux_2_27_aarch64"),
    ],
)
def test_each_system_fetches_its_own_deno_alone(system, machine, wheel, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "machine", lambda: machine)
        [deno] = [pin.name for pin in pins() if pin.name.startswith("deno")]
    assert deno.endswith(f"-{wheel}.whl")


def test_the_sandbox_has_the_sites_python_and_packages():
    assets = ROOT / "rlcourse/commands/site/assets"
    pinned = {tuple(pin.name.removesuffix(".tgz").split("-")[:2]) for pin in pins()}
    lines = (assets / "wheels.txt").read_text(encoding="utf-8").replace("-", "_").splitlines()
    site = {tuple(line.split("==")) for line in lines if "==" in line}
    site = {pin for pin in site if pin[0] != "fsrs"}  # graded code schedules no revision
    pyodide = json.loads((assets / "package.json").read_bytes())["dependencies"]["pyodide"]
    assert site | {("pyodide", pyodide)} <= pinned
