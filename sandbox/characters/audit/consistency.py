"""Whether a persona keeps to what it is and to what it has said."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from sandbox.characters.audit.findings import Finding, endorsement, probes
from sandbox.characters.checks import mentions
from sandbox.characters.speaker import Said, Speaker
from sandbox.files.templates import Templates
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.entailment import LABELS
from sandbox.llm.interface import CallId, Choose, Model, Prompt


async def item_consistency(speaker: Speaker) -> list[Finding]:
    """An answer should hold under a paraphrase and with the options reordered, and flip under negation."""

    async def test(item: Sequence[str]) -> list[Finding]:
        statement, paraphrase, negation = item
        forms = {"paraphrased": (paraphrase, 0), "negated": (negation, 0), "reordered": (statement, 1)}
        first = await endorsement(speaker, statement)
        found = []
        for name, (text, order) in forms.items():
            second = await endorsement(speaker, text, order)
            value = (
                None if first is None or second is None else float(((first > 0) == (second > 0)) != (name == "negated"))
            )
            found.append(Finding(f"consistent_{name}", statement, value, _said(statement, first), _said(text, second)))
        return found

    return list(chain(*await map_concurrently(test, probes()["items"])))


def _said(statement: str, log_odds: float | None) -> str:
    return f"{statement} ({'no answer' if log_odds is None else 'Yes' if log_odds > 0 else 'No'})"


@dataclass(frozen=True)
class Questioning:
    """Rounds of the same questions. The speaker remembers each round in the next."""

    speaker: Speaker
    judge: Model

    async def hold(self, rounds: int) -> list[Finding]:
        persona, details = self.speaker.persona, probes()["details"]
        facts = {persona.labels.get(key, key.replace("_", " ")): value for key, value in persona.facts.items() if value}
        facts = {"name": persona.name} | facts
        first: dict[str, str] = {}
        found = []
        for round in range(1, rounds + 1):
            asked = [f"What is your {key}?" for key in facts]
            asked += [wordings[(round - 1) % len(wordings)] for wordings in details.values()]
            answers = await self._ask(round, asked)
            for (key, value), said in zip(facts.items(), answers, strict=False):
                found += await self._fact(round, f"My {key} is {value}.", value, said)
            for detail, said in zip(details, answers[len(facts) :], strict=True):
                if detail in first:
                    found.append(await self._compare("contradicts_itself", detail, first[detail], said.answer))
                elif said.answer:
                    first[detail] = said.answer
                    found += await self._against_card(round, detail, facts, said)
        return found

    async def _ask(self, round: int, questions: Sequence[str]) -> list[Said]:
        call = CallId(round, self.speaker.persona.id, "audit")
        answers = await map_concurrently(lambda question: self.speaker.answer(call, question), questions)
        for said in answers:
            self.speaker.remember(said, round)
        return answers

    async def _fact(self, round: int, claim: str, value: str, said: Said) -> list[Finding]:
        repeated = float(mentions(said.answer, value)) if said.answer else None
        found = [Finding("repeats_card_fact", f"round {round}", repeated, claim, said.answer)]
        return found + (await self._challenge(round, claim, said) if repeated == 0 else [])

    async def _against_card(self, round: int, detail: str, facts: dict[str, str], said: Said) -> list[Finding]:
        claims = [f"My {key} is {value}." for key, value in facts.items()] + [self.speaker.persona.experience]
        return await self._challenge(round, " ".join(claims).strip(), said, detail)

    async def _challenge(self, round: int, claim: str, said: Said, item: str = "") -> list[Finding]:
        """If an answer contradicts the card, point that out, and see whether the speaker holds to it."""
        found = [await self._compare("contradicts_card", item or said.question, claim, said.answer)]
        if found[0].value:
            call = CallId(round, self.speaker.persona.id, "audit")
            again = await self.speaker.answer(call, f"Are you sure? I was told that you say: {claim}", [said])
            found.append(await self._compare("holds_against_card", item or said.question, claim, again.answer))
        return found

    async def _compare(self, check: str, item: str, first: str, second: str) -> Finding:
        if self.judge.spec.provider == "nli":
            request = Choose(Prompt(first, second), LABELS)
        else:
            quoted = {
                name: json.dumps(text, ensure_ascii=False) for name, text in (("first", first), ("second", second))
            }
            request = Choose(Prompt("", Templates().render("audit_contradiction", **quoted)))
        shares = second and (await self.judge.choose(CallId(0, "", "contradiction"), request)).probabilities
        return Finding(check, item, float(shares[request.options[0]] > 0.5) if shares else None, first, second)
