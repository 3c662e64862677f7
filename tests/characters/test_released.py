"""Folders that the release of format 1 left resume without a call, and give what they gave."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest

from sandbox.llm.providers import Providers
from tests.characters.released_commands import COMMANDS, FakeModel


@pytest.fixture
def model(monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("released_commands.zip"))
    monkeypatch.setattr(Providers, "_backend", lambda *_: fake)
    monkeypatch.setattr("sandbox.characters.comparison.Gallery.add", lambda *_: None)
    return (fake := FakeModel())


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "chat"])
def test_it_resumes_from_its_log(name, model, cli):
    records = {path: path.read_bytes() for path in Path(name).glob("*.jsonl")}
    result = cli(*COMMANDS[name].split(), "--out", name)
    assert (result.code, model.calls) == (0, 0), result.err
    assert records == {path: path.read_bytes() for path in records}
    if Path(f"{name}.out").stat().st_size:
        old = pd.read_csv(f"{name}.out")
        pd.testing.assert_frame_equal(result.table[old.columns], old)


def test_a_bench_keeps_its_coaching(model, cli):
    command = *COMMANDS["bench"].split(), "--out", "bench"
    assert cli(*command).table.loc[0, ["coach", "ban_words", "guidance"]].tolist() == [True, True, 0.5]
    refused = cli(*command, "--no-coach")
    assert (refused.code, "coach" in refused.err) == (2, True)


def test_a_chat_goes_on(model, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Who is my dog?\n"))
    assert "Rex" in cli(*COMMANDS["chat"].split(), "--out", "chat").err
    assert (len(pd.read_json("chat/chat.jsonl", lines=True)), model.calls) == (2, 1)
