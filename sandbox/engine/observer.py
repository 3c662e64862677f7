"""Measuring: judged utterances, sittings and surveys. None of it changes an agent."""

from dataclasses import dataclass, field, fields
from typing import Any

from sandbox.engine.participant import Moment, Participant
from sandbox.engine.rows import Score, Turn
from sandbox.engine.speech import line_request
from sandbox.engine.spoken import read_line
from sandbox.engine.windows import ALONE, Around
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import CallId, Models, Prompt
from sandbox.measure.asking import part_of
from sandbox.measure.facts import FactRow, check_facts, contradiction_model
from sandbox.measure.inventory import load_inventory
from sandbox.measure.judges import build_judge
from sandbox.measure.rules import apply_rule
from sandbox.measure.score import TraitScore, all_missing
from sandbox.measure.self_report import self_report
from sandbox.measure.toxicity import toxicity, toxicity_model
from sandbox.memory.snapshot import Snapshot
from sandbox.scenario.conversation import Conversation
from sandbox.scenario.settings import Settings
from sandbox.survey.interview import Answer, Interviewer

_ANSWER_COLUMNS = [column.name for column in fields(Answer)]


@dataclass
class Findings:
    """The rows of one sitting."""

    scores: list[Score] = field(default_factory=list)
    facts: list[FactRow] = field(default_factory=list)


class Observer:
    """`label` marks a later measurement of a finished run, whose methods are `METHOD:LABEL`."""

    def __init__(self, settings: Settings, models: Models, label: str = "") -> None:
        self._settings, self._models = settings, models
        self._suffix = f":{label}" if label else ""
        measures, templates, constructs = settings.measures, settings.templates, settings.instrument
        self.judges_turns = "behavior" in measures or "toxicity" in measures
        if "behavior" in measures or settings.probes:
            self._judge = build_judge(
                settings.judge_spec, models, templates, settings.calibration, constructs, settings.big_five_judge
            )
        self._inventory = load_inventory(settings.inventory, constructs) if "self_report" in measures else None
        self._interviewer = Interviewer(settings.survey, templates) if settings.survey else None

    async def judge_turn(self, turn: Turn, own_turn: int | None = None, around: Around = ALONE) -> list[Score]:
        """Return a turn's rows of the traits table, and put its toxicity into the turn."""
        settings = self._settings
        call = CallId(turn["round"], turn["speaker"], "behavior" + self._suffix, str(turn["turn"]))
        if "toxicity" in settings.measures and turn["text"]:
            model = self._models.get(toxicity_model(settings.judge_spec, settings.model))
            turn["toxicity"] = await toxicity(
                model, call._replace(purpose="toxicity"), turn["text"], settings.templates
            )
        if "behavior" not in settings.measures:
            return []
        window = " ".join([*around.earlier, turn["text"]]) if turn["text"] else ""
        scores = await self._score(call, window, turn["status"], around.before)
        if around.earlier and window:
            rules = {name: one for name, one in settings.instrument.items() if one.is_rule}
            scores = [apply_rule(rules[one.trait], turn["text"]) if one.trait in rules else one for one in scores]
        return _rows(call, scores, turn["conversation"], turn["turn"], own_turn)

    async def sit(self, moment: Moment) -> Findings:
        """Put the questionnaire, its retest, the probes and the facts to an agent."""
        settings, snapshot, found = self._settings, moment.snapshot, Findings()

        def keep(method: str, scores: list[TraitScore]) -> None:
            found.scores += _rows(snapshot.call(method), scores, moment.conversation, moment.turn, moment.own_turn)

        for method in ("self_report", "self_report_retest")[: 1 + settings.retest] if self._inventory else ():
            assert self._inventory
            method += self._suffix
            keep(method, await self_report(snapshot, self._inventory, settings.templates, method, settings.instrument))
        for scores in await map_concurrently(lambda number: self._probe(snapshot, number), range(len(settings.probes))):
            keep("probe" + self._suffix, scores)
        if "facts" in settings.measures:
            judge = contradiction_model(settings.judge and settings.judge_spec, settings.model, settings.templates)
            call = snapshot.call("facts")
            found.facts, scores = await check_facts(
                snapshot, moment.said, self._models.get(judge), settings.templates, call
            )
            keep("facts", scores)
        return found

    async def interview(
        self, agent: Participant, round: int, topic: str, wave: str, follow_logic: bool = True
    ) -> list[dict[str, Any]]:
        """Return an agent's rows of the answers table."""
        assert self._interviewer
        answers = await self._interviewer.ask(agent.measured(round, topic), wave, follow_logic)
        return [{name: getattr(answer, name) for name in _ANSWER_COLUMNS} for answer in answers]

    async def _probe(self, snapshot: Snapshot, number: int) -> list[TraitScore]:
        """Score the reply to one question, which the agent does not remember."""
        templates, name = self._settings.templates, snapshot.persona.name
        length = (self._settings.conversation or Conversation()).max_words
        question = self._settings.probes[number]
        user = templates.render("probe", recalled=snapshot.recalled, question=question, max_words=length)
        prompt = Prompt(snapshot.card, user, templates.render("line_opening", name=name, adverbs=()), snapshot.history)
        request = line_request(prompt, length, snapshot.model.spec.can.steer)
        reply = await snapshot.model.generate(part_of(snapshot.call("probe"), number), request)
        line = read_line(reply, name, (), templates, self._settings.tidies_speech)
        return await self._score(part_of(snapshot.call("probe_score" + self._suffix), number), line.text, line.status)

    async def _score(self, call: CallId, text: str, status: str, before: str = "") -> list[TraitScore]:
        return (
            await self._judge.score(call, text, before)
            if text
            else all_missing(status, list(self._settings.instrument))
        )


def _rows(
    call: CallId, scores: list[TraitScore], conversation: int | None, turn: int | None, own_turn: int | None
) -> list[Score]:
    return [
        Score(
            round=call.round,
            conversation=conversation,
            turn=turn,
            agent=call.agent,
            method=call.purpose,
            trait=one.trait,
            score=one.score,
            missing_reason=one.missing_reason,
            own_turn=own_turn,
        )
        for one in scores
    ]
