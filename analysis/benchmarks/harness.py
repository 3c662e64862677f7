"""One loopback server, and the CPU, time and memory of a process that calls it."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple

from huggingface_hub.constants import HF_HOME

ROOT = Path(__file__).resolve().parents[2]
AT_ONCE = 64
RELEASED = "76fdf53"


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    """The peak of the largest process."""
    home: Path
    calls: int
    most_in_flight: int
    total_latency: float
    span: float
    """Seconds from the first call to the last reply."""
    prompt_tokens: int
    cached_tokens: int


@dataclass
class Rig:
    url: str
    folder: Path

    def measure(
        self,
        command: Sequence[object],
        latency: float | tuple[float, float] = 0,
        reply: str | None = None,
        code: Path = ROOT,
    ) -> Usage:
        """Run a command in a folder of its own, which is also its home. `code` is the checkout that it imports."""
        self._reset(latency if isinstance(latency, tuple) else (latency, latency), reply)
        home, began = Path(mkdtemp(dir=self.folder)), time.monotonic()
        settings = {"HOME": str(home), "OPENAI_API_KEY": "none", "OPENAI_BASE_URL": self.url, "PYTHONPATH": str(code)}
        settings |= {"MPLCONFIGDIR": str(self.folder / "matplotlib"), "HF_HOME": HF_HOME}
        with (log := home / "log").open("w") as output:
            arguments = list(map(str, command))
            process = subprocess.Popen(arguments, cwd=home, env=os.environ | settings, stdout=output, stderr=output)
        _, status, used = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(log.read_text()[-3000:])
        wall = time.monotonic() - began
        return Usage(used.ru_utime + used.ru_stime, wall, used.ru_maxrss / 1024, home, **self._reset())

    def sandbox(self, keys: dict[str, Any], report: bool = False) -> list[object]:
        """Return the command that runs a scenario into `run`, by default with measuring off."""
        model = {"id": "openai:gpt-4o-mini", "base_url": self.url, "concurrency": AT_ONCE}
        (path := self.folder / "scenario.yaml").write_text(
            json.dumps({"name": "b", "model": model, "measure": []} | keys)
        )
        return [sys.executable, "-m", "sandbox", "run", path, "--out", "run", *([] if report else ["--no-report"])]

    @cached_property
    def released(self) -> Path:
        """A copy of the released main, from this clone's history."""
        archive = self.folder / "released.zip"
        subprocess.run(["git", "archive", "-o", archive, RELEASED], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, archive.with_suffix(""))
        compileall.compile_dir(archive.with_suffix("") / "sandbox", quiet=1)
        return archive.with_suffix("")

    def _reset(self, latency: tuple[float, float] = (0, 0), reply: str | None = None) -> dict[str, Any]:
        body = json.dumps({"latency": latency, "reply": reply}).encode()
        with urllib.request.urlopen(f"{self.url}/reset", body) as answer:
            return json.load(answer)


@contextmanager
def open_rig() -> Iterator[Rig]:
    command = [sys.executable, "-m", "tests.metered_server", "0"]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            assert server.stdout
            yield Rig(server.stdout.readline().strip(), Path(folder))
        finally:
            server.terminate()


def peer_python(requirement: str) -> Path:
    """Return the Python of a peer's own environment, making that if need be. mesa-llm needs Python 3.12."""
    folder, uv = ROOT / ".cache/peers" / requirement, [sys.executable, "-m", "uv", "-q"]
    subprocess.run(
        [*uv, "venv", "--allow-existing", "--python", os.environ.get("PEER_PYTHON", "3.12"), folder], check=True
    )
    subprocess.run(
        [*uv, "pip", "install", "--compile-bytecode", "--python", folder / "bin/python", requirement, "openai"],
        check=True,
    )
    return folder / "bin/python"
