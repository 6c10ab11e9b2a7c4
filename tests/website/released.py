"""The site as a released version built it. It is built once, from git's history."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

ROOT = Path(__file__).parents[2]


def released_site(commit="c128111"):
    """Its folder; by default, 0.1.0's. Raises LookupError if this copy lacks that commit."""
    site = user_cache_path("rlcourse", ensure_exists=True) / f"site-of-{commit}"
    if site.exists():
        return site
    with TemporaryDirectory(dir=site.parent) as scratch:
        archive, source = Path(scratch, "source.tar"), Path(scratch, "source")
        git = ["git", "archive", "--output", archive, commit]
        if not shutil.which("git") or subprocess.run(git, cwd=ROOT).returncode:
            raise LookupError(f"git's history here lacks {commit}. Try: git fetch --unshallow")
        shutil.unpack_archive(archive, source)
        # That version has other dependencies, so uv gives it an environment of its own.
        uv = [sys.executable, "-m", "uv", "run", "-q", "--no-dev", "--extra=site"]
        environment = os.environ | {"UV_PROJECT_ENVIRONMENT": str(source / ".venv")}
        build = [*uv, f"--python={sys.executable}", "rlcourse", "site", "built"]
        subprocess.run(build, cwd=source, env=environment, check=True)
        (source / "built").rename(site)
    return site
