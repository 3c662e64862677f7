"""Measuring a round: judged utterances, questionnaires and surveys. None of it changes an agent."""

from dataclasses import fields
from typing import Any

from sandbox.engine.participant import Participant
from sandbox.llm.interface import CallId, Models
from sandbox.measure.inventory import load_inventory
from sandbox.measure.judges import build_judge
from sandbox.measure.score import TraitScore, all_missing
from sandbox.measure.self_report import self_report
from sandbox.measure.toxicity import toxicity, toxicity_model
from sandbox.scenario.settings import Settings
from sandbox.survey.interview import Answer, Interviewer

Record = dict[str, Any]
_ANSWER_COLUMNS = [column.name for column in fields(Answer)]


class Observer:
    """`label` marks a later measurement of a finished run, whose methods are `METHOD:LABEL`."""

    def __init__(self, settings: Settings, models: Models, label: str = "") -> None:
        self._settings, self._models = settings, models
        self._suffix = f":{label}" if label else ""
        measures, templates = settings.measures, settings.templates
        self.judges_turns = "behavior" in measures or "toxicity" in measures
        self._judge = (
            build_judge(settings.judge_spec, models, templates, settings.calibration)
            if "behavior" in measures
            else None
        )
        self._inventory = load_inventory(settings.inventory) if "self_report" in measures else None
        self._interviewer = Interviewer(settings.survey, templates) if settings.survey else None
        self.has_questionnaire = self._inventory is not None

    async def judge_turn(self, turn: Record) -> list[Record]:
        """Return a turn's rows of the traits table, and put its toxicity into the turn."""
        call = CallId(turn["round"], turn["speaker"], "behavior" + self._suffix, str(turn["turn"]))
        if "toxicity" in self._settings.measures and turn["text"]:
            model = self._models.get(toxicity_model(self._settings.judge_spec, self._settings.model))
            turn["toxicity"] = await toxicity(
                model, call._replace(purpose="toxicity"), turn["text"], self._settings.templates
            )
        if self._judge is None:
            return []
        scores = await self._judge.score(call, turn["text"]) if turn["text"] else all_missing(turn["status"])
        return _rows(call, scores, conversation=turn["conversation"], turn=turn["turn"])

    async def question(self, agent: Participant, round: int, topic: str) -> list[Record]:
        """Return an agent's self-report, and its retest, as rows of the traits table."""
        assert self._inventory
        snapshot = agent.snapshot(round, topic, self._settings.memory.tokens)
        rows = []
        for method in ("self_report", "self_report_retest")[: 1 + self._settings.retest]:
            call = CallId(round, agent.id, method + self._suffix)
            rows += _rows(call, await self_report(snapshot, self._inventory, self._settings.templates, call.purpose))
        return rows

    async def interview(
        self, agent: Participant, round: int, topic: str, wave: str, follow_logic: bool = True
    ) -> list[Record]:
        """Return an agent's rows of the answers table."""
        assert self._interviewer
        snapshot = agent.snapshot(round, topic, self._settings.memory.tokens)
        answers = await self._interviewer.ask(snapshot, wave, follow_logic)
        return [{name: getattr(answer, name) for name in _ANSWER_COLUMNS} for answer in answers]


def _rows(call: CallId, scores: list[TraitScore], **place: int) -> list[Record]:
    who = {"round": call.round, "agent": call.agent, "method": call.purpose, **place}
    return [{**who, "trait": one.trait, "score": one.score, "missing_reason": one.missing_reason} for one in scores]
