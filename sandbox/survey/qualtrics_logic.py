"""Qualtrics's display logic, skip logic and piped text as our own rules."""

import re
from typing import Any

from sandbox.survey.qualtrics_questions import Element, NotCarried, listed

Rule = dict[str, Any]
_COMPARISONS = {
    "GreaterThan": "above",
    "LessThan": "below",
    "GreaterThanOrEqual": "at_least",
    "LessThanOrEqual": "at_most",
    "EqualTo": "equals",
}
_PIPED = re.compile(r"\$\{([^{}]*)\}")


class Logic:
    """`asked` holds the questions carried over so far, by Qualtrics's id."""

    def __init__(self, sources: dict[str, Element]) -> None:
        self._sources = sources
        self.asked: dict[str, dict[str, Any]] = {}

    def piped(self, text: str, losses: list[str]) -> str:
        def translated(match: re.Match[str]) -> str:
            found = re.fullmatch(r"q://(\w+)/(?:ChoiceGroup/SelectedChoices|ChoiceTextEntryValue)", match[1])
            if found and found[1] in self.asked and self.asked[found[1]]["type"] != "matrix":
                return f"${{{self.asked[found[1]]['id']}}}"
            losses.append(f"the piped text {match[1]}, which is left as [...]")
            return "[...]"

        return _PIPED.sub(translated, text)

    def display_rule(self, node: Element) -> Rule:
        """Return the rule of a set of expressions, or of a set of sets. And binds more tightly than Or."""
        if node.get("Type") == "Expression":
            return self.test(node.get("LeftOperand") or "", node.get("Operator") or "", node.get("RightOperand"))
        runs: list[list[Rule]] = [[]]
        for part in (node[key] for key in sorted(filter(str.isdigit, node), key=int)):
            if runs[-1] and (
                part.get("Conjuction") == "Or" or part.get("Type") in ("ElseIf", "OrIf")
            ):  # Qualtrics's spelling.
                runs.append([])
            runs[-1].append(self.display_rule(part))
        if not runs[0]:
            raise NotCarried("it is empty")
        alternatives = [run[0] if len(run) == 1 else {"all": run} for run in runs]
        return alternatives[0] if len(alternatives) == 1 else {"any": alternatives}

    def test(self, locator: str, operator: str, value: object) -> Rule:
        source, part, *keys = [*locator.removeprefix("q://").split("/"), ""]
        if source not in self.asked or source not in self._sources:
            raise NotCarried("it tests something other than an earlier answer")
        question, name = self.asked[source], self.asked[source]["id"]
        if part == "SelectableChoice" and operator in ("Selected", "NotSelected") and "options" in question:
            is_row = question["type"] == "matrix"
            name += f"_{keys[0]}" if is_row else ""
            if option := listed(self._sources[source], "Answer" if is_row else "Choice").get(keys[is_row]):
                unpicked = [{"question": name, "not_equals": option}, {"question": name, "answered": False}]
                return {"question": name, "equals": option} if operator == "Selected" else {"any": unpicked}
        if question["type"] in ("text", "number"):
            if operator in ("Empty", "NotEmpty"):
                return {"question": name, "answered": operator == "NotEmpty"}
            if operator in _COMPARISONS and (question["type"] == "number" or operator == "EqualTo"):
                return {"question": name, _COMPARISONS[operator]: value}
        raise NotCarried(f"there is no test like {operator} on {part}")
