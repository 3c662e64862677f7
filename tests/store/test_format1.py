"""A folder of format 1 keeps its wording and method, whatever has changed since."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import sandbox
from sandbox.llm.providers import Providers
from tests.helpers import RESULTS
from tests.store.format1_study import FORK, STUDY, FakeModel

QUIET = {"report": False, "progress": False}
IDENTITY = ["round", "agent", "purpose", '"index"', "model"]


@pytest.fixture(autouse=True)
def model(monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format1_study.zip"))
    shutil.copytree("finished", "untouched")
    monkeypatch.setattr(Providers, "_backend", lambda *_: fake)
    return (fake := FakeModel())


def rows(folder, cell, query):
    """Read the file itself, as the release left it."""
    with closing(sqlite3.connect(Path(folder, cell.file))) as connection:
        return pd.read_sql(query, connection)


def assert_as_released(run, released):
    for cell in sandbox.Run(released).cells:
        query = f"SELECT {', '.join(IDENTITY)}, seed, prompt, reply FROM calls ORDER BY {', '.join(IDENTITY)}"
        old, new = (rows(folder, cell, query) for folder in (released, run.path))
        if cell.condition != "embedded":  # The log once showed a prefill that servers were never sent.
            old, new = (one.replace({"prompt": {r"(?s)\n\n\[prefill\].*": ""}}, regex=True) for one in (old, new))
        pd.testing.assert_frame_equal(new, old, obj=f"calls of {cell.condition}")
        for name in RESULTS:
            old, new = (rows(folder, cell, f"SELECT * FROM {name}") for folder in (released, run.path))
            pd.testing.assert_frame_equal(new[old.columns], old, obj=f"{name} of {cell.condition}")


def test_it_replays_without_changing(model):
    run = sandbox.Run("finished")
    assert sandbox.replay(run)["identical"].all()
    assert model.calls == 0
    assert all((run.path / cell.file).read_bytes() == Path("untouched", cell.file).read_bytes() for cell in run.cells)


@pytest.mark.parametrize("scenario", [STUDY, "half/scenario.yaml"], ids=["the user's file", "the folder's file"])
def test_it_resumes_with_the_old_prompts(scenario, model):
    assert len(sandbox.Run("half").unfinished()) == 3
    assert_as_released(sandbox.run_study(scenario, "half", **QUIET), "finished")
    calls = model.calls
    sandbox.run_study(scenario, "half", **QUIET)
    assert model.calls == calls > 0


def test_it_forks_as_it_did():
    fork = sandbox.fork_run(sandbox.Run("finished"), 1, FORK, "again", sandbox.Execution(**QUIET))
    assert_as_released(fork, "forked")


def test_an_added_condition_has_the_old_method():
    conditions = STUDY["conditions"] | {"added": STUDY["conditions"]["served"]}
    run = sandbox.run_study(STUDY | {"conditions": conditions}, "finished", **QUIET)
    assert run.manifest.conditions["added"] == run.manifest.conditions["served"]
    calls = run.table("calls").query("purpose == 'speak' and round == 1 and index == '1'").set_index("condition")
    assert calls.at["served", "prompt"].startswith(calls.at["added", "prompt"])
