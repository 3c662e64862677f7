"""What the scripts that run a study on a real model share."""

import argparse
from typing import Any

import pandas as pd
import yaml

from sandbox.scenario.design import find_scenario


def arguments(description: str | None, out: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--out", default=out)
    return parser


def ready_study(name: str) -> dict[str, Any]:
    """Return a ready study that names no file, to be changed."""
    return dict(yaml.safe_load(find_scenario(name).read_bytes()))


def show(title: str, table: pd.DataFrame) -> None:
    print(title, table.round(3).to_string(), sep="\n", end="\n\n")
