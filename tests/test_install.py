"""The package as a user installs it: outside the checkout, and without the local extra."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.install


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "-q", *map(str, arguments)], check=True)


def installed(*arguments):
    return subprocess.run(["env/bin/sandbox", *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_quickstart_runs(source, served):
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", Path.cwd(), ROOT)
    elif not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    uv("venv", "--python", sys.executable, "env")
    package = next(Path().glob("*.whl"), f"git+{ROOT.as_uri()}")
    uv("pip", "install", "--python", "env/bin/python", "-c", ROOT / "constraints.txt", package)
    assert not list(Path("env").glob("lib/*/site-packages/torch"))
    refused = installed("run", "quickstart")
    assert (refused.returncode, "persona-sandbox[local]" in refused.stderr) == (2, True)
    finished = installed("run", "quickstart", *served)
    assert finished.returncode == 0, finished.stderr
    assert "Trajectories" in Path("runs/quickstart/report.html").read_text()
