"""A folder of format 2 opens, replays, resumes and forks."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import sandbox
from sandbox.llm.providers import Providers
from tests.helpers import assert_same
from tests.store.format2_study import STUDIES, FakeModel

QUIET = {"report": False, "progress": False}


@pytest.fixture(autouse=True)
def model(monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("format2_study.zip"))
    monkeypatch.setattr(Providers, "_backend", lambda *_: fake)
    return (fake := FakeModel())


@pytest.mark.parametrize("name", STUDIES)
def test_it_opens_whole_and_replays(name, model, cli):
    run = sandbox.Run(name)
    with closing(sqlite3.connect(run.path / run.cells[0].file)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (2,)
        stored = pd.read_sql('SELECT prompt FROM calls ORDER BY round, agent, purpose, "index"', connection)
    assert list(run.table("calls")["prompt"]) == list(stored["prompt"])
    assert sandbox.replay(run)["identical"].all()
    assert (model.calls, cli("report", name).code) == (0, 0)


@pytest.mark.parametrize("name", STUDIES)
def test_it_resumes_and_a_new_run_gives_the_same(name, model):
    left = len(sandbox.Run(name).table("calls")) - len(sandbox.Run(f"half-{name}").table("calls"))
    assert_same(sandbox.Run(name), sandbox.run_study(STUDIES[name], f"half-{name}", **QUIET))
    assert 0 < model.calls <= left
    assert_same(sandbox.Run(name), sandbox.run_study(STUDIES[name], "new", **QUIET))


def test_it_keeps_the_whole_questionnaire_when_its_ready_study_has_gained_short_forms():
    with pytest.warns(sandbox.SandboxWarning, match="keeps it"):
        run = sandbox.run_study(STUDIES["talk"] | {"sittings": {"items": 2}}, "half-talk", **QUIET)
    assert_same(sandbox.Run("talk"), run)


def test_it_forks():
    fork = sandbox.fork_run(sandbox.Run("talk"), 0, {"conversation.rounds": 2}, "fork", sandbox.Execution(**QUIET))
    assert fork.table("traits").query("round == 0").equals(sandbox.Run("talk").table("traits").query("round == 0"))
