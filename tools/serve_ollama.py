"""Serve the models of tools/ollama on loopback, from a store of their own: python -m tools.serve_ollama PROGRAM PORT

THREADS=1 in the environment keeps Ollama to one thread, which is much faster on a machine that has other work.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CACHE = ROOT / ".cache"
MODELFILES = sorted((ROOT / "tools/ollama").glob("*.Modelfile"))


@contextmanager
def serving(program: str, port: int = 0) -> Iterator[str]:
    """Yield the server's address, and stop it afterwards. Port 0 takes a free one."""
    with socket.create_server(("127.0.0.1", port)) as free:  # Fails if it is taken, so no other server is changed.
        port = free.getsockname()[1]
    own = {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_MODELS": str(CACHE / "ollama-models"), "OLLAMA_NO_CLOUD": "1"}
    environment = os.environ | own
    with (
        (CACHE / "ollama.log").open("w") as log,
        subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log) as server,
    ):
        try:
            while subprocess.run([program, "list"], env=environment, capture_output=True).returncode:
                if server.poll() is not None:
                    raise SystemExit(f"Ollama did not start. See {log.name}.")
                time.sleep(0.2)
            for modelfile in MODELFILES:
                _create(program, modelfile, environment)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def _create(program: str, modelfile: Path, environment: dict[str, str]) -> None:
    threads = f"PARAMETER num_thread {int(os.environ['THREADS'])}\n" if "THREADS" in os.environ else ""
    (filled := CACHE / modelfile.name).write_text(modelfile.read_text().replace("../../.cache/", "./") + threads)
    made = subprocess.run([program, "create", modelfile.stem, "-f", filled], env=environment, capture_output=True)
    if made.returncode:
        raise SystemExit(f"Ollama did not take {modelfile.name}: {made.stderr.decode().splitlines()[-1]}")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt), serving(sys.argv[1], int(sys.argv[2])) as address:
        for modelfile in MODELFILES:
            print(f"Use: --model ollama:{modelfile.stem} --base-url {address}", flush=True)
        while True:
            time.sleep(60)
