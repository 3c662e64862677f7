"""The summary and the methods, against the tables."""

import html
import re

import pytest

import sandbox
from sandbox.personas.traits import TRAITS
from tests.server import digest, text_of

READY = [
    "quickstart",
    "survey",
    "wording",
    "deliberation",
    "drift",
    "group_size",
    "experiment",
    "instructions",
    "opinions",
]


def told(run, section):
    page = (run.path / "report.html").read_text("utf-8")
    part = re.search(rf'(?s)<section id="{section}">(.*?)</section>', page)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", part)).split())


def reported(run):
    sandbox.write_report(run)
    return run


def test_a_stopped_run_tells_how_far_it_got(study, server):
    server.script = lambda body: (401, "no") if server.count > 12 else None
    with pytest.raises(sandbox.Stopped):
        study("run", conversation__rounds=4, model__concurrency=1)
    run = reported(sandbox.Run("run"))
    assert run.table("turns")["round"].max() == 2
    assert "2 of 4" in told(run, "summary")
    assert "for 4 rounds" not in told(run, "methods")


def test_each_condition_has_its_own_temperature(study):
    conditions = {"silent": {"silent": True}, "talk": {"model": {"temperature": 0.3}}}
    assert "temperature 0.3" in told(reported(study(conditions=conditions, measure=["self_report"])), "methods")


def test_fixed_traits_were_not_drawn_and_a_confederate_is_no_persona(study):
    population = {"size": 4, "traits": dict.fromkeys(TRAITS, 6)}
    interventions = [{"round": 1, "confederate": {"name": "Con", "says": ["Hi."]}}]
    methods = told(reported(study(population=population, interventions=interventions)), "methods")
    assert ("4 personas" in methods, "correlated" in methods, "confederate" in methods) == (True, False, True)


def test_losses_come_first(study, server):
    server.script = lambda body: (
        (400, "content_filter") if "tok" in text_of(body) and digest(text_of(body)) % 2 else None
    )
    run = reported(study(measure=["behavior"], model__stop_early=False))
    scores = run.table("traits")["score"]
    assert f"{scores.isna().sum()} of {len(scores)}" in told(run, "summary")[:300]
