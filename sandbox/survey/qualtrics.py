"""A Qualtrics survey (.qsf) as a scenario, with a list of all that does not carry over."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sandbox.errors import InputError
from sandbox.files.text import read_text
from sandbox.scenario.design import load_scenario
from sandbox.scenario.questions import Question
from sandbox.survey.qualtrics_logic import Logic
from sandbox.survey.qualtrics_questions import Element, NotCarried, convert, entries, text_of

MAX_BYTES = 20_000_000


def import_survey(path: Path) -> tuple[dict[str, Any], list[str]]:
    """Return a scenario whose questions keep their export tags and codes, and a sentence for each loss."""
    try:
        survey = json.loads(read_text(path, MAX_BYTES))
        importer = _Importer(survey["SurveyElements"])
        name = survey["SurveyEntry"].get("SurveyName") or path.stem
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        fix = "In Qualtrics, choose Tools, Import/Export, Export survey"
        raise InputError(f"this is not a Qualtrics survey file ({error!r:.80})", fix, str(path)) from None
    if not importer.questions:
        raise InputError("no question could be carried over", "; ".join(importer.losses[:5]), str(path))
    scenario = {"name": name[:200], "population": {"size": 20}, "survey": {"questions": importer.questions}}
    load_scenario(scenario)
    return scenario, importer.losses


class _Importer:
    def __init__(self, elements: list[Element]) -> None:
        payloads = {kind: [one["Payload"] for one in elements if one["Element"] == kind] for kind in ("SQ", "BL", "FL")}
        self._sources = {source["QuestionID"]: source for source in payloads["SQ"]}
        self._logic = Logic(self._sources)
        self.questions: list[dict[str, Any]] = []
        self.losses: list[str] = []
        self._lead_in = ""
        self._skips: list[tuple[dict[str, Any], Element, int]] = []
        blocks = {block["ID"]: block for block in entries(payloads["BL"][0]).values() if block["Type"] != "Trash"}
        order = self._blocks_in(payloads["FL"][0]["Flow"]) if payloads["FL"] else blocks
        for block in dict.fromkeys(order):
            if block in blocks:
                self._add_block(blocks[block])
        for question, skip, block_end in self._skips:
            self._add_skip(question, skip, block_end)

    def _blocks_in(self, flow: list[Element]) -> Iterator[str]:
        for step in flow:
            if step["Type"] in ("Block", "Standard"):
                yield step["ID"]
            elif step["Type"] != "Group":
                self.losses.append(
                    f"the flow's {step['Type']}" + (": everyone gets all its blocks" if step.get("Flow") else "")
                )
            yield from self._blocks_in(step.get("Flow") or [])

    def _add_block(self, block: Element) -> None:
        options = block.get("Options") or {}
        for key, words in (("Looping", "loop and merge"), ("RandomizeQuestions", "random order of questions")):
            if str(options.get(key, "None")) not in ("None", "false", "False"):
                self.losses.append(f"the {words} of the block {block.get('Description')!r}")
        skips = []
        for element in block.get("BlockElements") or []:
            if element["Type"] == "Question":
                added = self._add_question(self._sources[element["QuestionID"]])
                skips += [(added[-1], skip) for skip in element.get("SkipLogic") or [] if added]
        self._skips += [(question, skip, len(self.questions)) for question, skip in skips]

    def _add_question(self, source: Element) -> list[dict[str, Any]]:
        tag = source.get("DataExportTag") or source["QuestionID"]
        if source["QuestionType"] == "DB":
            self._lead_in += text_of(source["QuestionText"]) + "\n"
            self.losses.append(f"{tag} as a page of its own: its text leads the next question, if there is one")
            return []
        added = []
        for part in [source | one for one in entries(source.get("AdditionalQuestions")).values()] or [source]:
            try:
                question, losses = convert(
                    part, self._lead_in + (text_of(source["QuestionText"]) + "\n") * (part is not source)
                )
                added.append(self._fitted(question, part, losses))
            except NotCarried as error:
                losses = [f"the whole question ({error})"]
            self.losses += [f"{part.get('DataExportTag') or tag}: {loss}" for loss in losses]
        self._lead_in = ""
        return added

    def _fitted(self, question: dict[str, Any], source: Element, losses: list[str]) -> dict[str, Any]:
        while any(question["id"] == other["id"] for other in self.questions):
            question["id"] += "_again"
            losses.append("its export tag, which another question has too")
        question["text"] = self._logic.piped(question["text"], losses)
        if source.get("DisplayLogic"):
            try:
                question["show_if"] = self._logic.display_rule(source["DisplayLogic"])
            except NotCarried as error:
                losses.append(f"its display logic ({error}), so everyone is asked")
        try:
            Question.model_validate(question)
        except ValidationError as error:
            raise NotCarried(error.errors()[0]["msg"]) from None
        self.questions.append(question)
        self._logic.asked[source["QuestionID"]] = question
        return question

    def _add_skip(self, question: dict[str, Any], skip: Element, block_end: int) -> None:
        following = [other["id"] for other in self.questions[block_end : block_end + 1]]
        later = {other["qualtrics_id"]: other["id"] for other in self.questions[self.questions.index(question) + 1 :]}
        targets = later | {"ENDOFSURVEY": "end", "ENDOFBLOCK": [*following, "end"][0]}
        try:
            if skip["SkipToDestination"] not in targets:
                raise NotCarried("its target is gone")
            rule = self._logic.test(skip.get("ChoiceLocator") or skip["Locator"], skip["Condition"], skip.get("Value"))
            question.setdefault("skip", []).append(rule | {"to": targets[skip["SkipToDestination"]]})
        except NotCarried as error:
            self.losses.append(f"{question['id']}: a skip ({error})")
