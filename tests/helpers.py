"""Plain functions that several test files share."""

import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
import yaml

ROOT = Path(__file__).parents[1]
SMALL_MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
RESULTS = ("agents", "edges", "groups", "turns", "traits", "answers", "memories")


def shared_data(name):
    path = ROOT.parent / "shared/data" / name
    if not path.exists():
        pytest.skip(f"the data set {name} is not here")
    return path


def write(name, content):
    """Write text, or anything else as YAML."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False), "utf-8")
    return path


def start(*arguments):
    """Start the command. It gets Ctrl-C even if the tests run in the background, where that is ignored."""
    code = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += "from sandbox.cli.main import main; sys.exit(main())"
    return subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], stderr=subprocess.PIPE, text=True)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_same(one, other, tables=RESULTS):
    for name in tables:
        pd.testing.assert_frame_equal(one.table(name), other.table(name), obj=name)
