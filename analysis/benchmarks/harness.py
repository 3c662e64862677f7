"""One loopback server, and the CPU, time and memory of a process that calls it."""

import json
import os
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
AT_ONCE = 64


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    calls: int
    most_in_flight: int


@dataclass
class Rig:
    url: str
    folder: Path

    def measure(self, command: Sequence[object], latency: float = 0, reply: str | None = None) -> Usage:
        """Run a command in a folder of its own, which is also its home."""
        self._reset(latency, reply)
        home, began = mkdtemp(dir=self.folder), time.monotonic()
        settings = {"HOME": home, "OPENAI_API_KEY": "none", "OPENAI_BASE_URL": self.url}
        settings["MPLCONFIGDIR"] = str(self.folder / "matplotlib")
        with (log := Path(home, "log")).open("w") as output:
            arguments = list(map(str, command))
            process = subprocess.Popen(arguments, cwd=home, env=os.environ | settings, stdout=output, stderr=output)
        _, status, used = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(log.read_text()[-3000:])
        return Usage(used.ru_utime + used.ru_stime, time.monotonic() - began, used.ru_maxrss / 1024, **self._reset())

    def sandbox(self, keys: dict[str, Any], report: bool = False) -> list[object]:
        """Return the command that runs a scenario with measuring off."""
        model = {"id": "openai:gpt-4o-mini", "base_url": self.url, "concurrency": AT_ONCE}
        (path := self.folder / "scenario.yaml").write_text(
            json.dumps({"name": "b", "model": model, "measure": []} | keys)
        )
        return [sys.executable, "-m", "sandbox", "run", path, *([] if report else ["--no-report"])]

    def _reset(self, latency: float = 0, reply: str | None = None) -> dict[str, int]:
        body = json.dumps({"latency": latency, "reply": reply}).encode()
        with urllib.request.urlopen(f"{self.url}/reset", body) as answer:
            return json.load(answer)


@contextmanager
def open_rig() -> Iterator[Rig]:
    command = [sys.executable, "-m", "tests.server", "0"]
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
