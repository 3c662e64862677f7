"""One Qualtrics question in our own keys."""

import html
import re
from typing import Any

Element = dict[str, Any]
_LOST_FEATURES = {
    "DynamicChoices": "its carried-forward choices",
    "QuestionJS": "its JavaScript",
    "Language": "its translations",
}


class NotCarried(Exception):
    """Says why a part of the survey has no counterpart."""


def text_of(markup: object) -> str:
    """Return the words of Qualtrics's HTML.

    >>> text_of("<b>Why?</b><br>1 &lt; 2&nbsp;")
    'Why? 1 < 2'
    """
    spaced = re.sub(r"(?is)<(style|script)\b.*?</\1>|</?(?:br|p|div|li|tr|td)\b[^<>]*>", " ", str(markup))
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", spaced)).split())


def entries(given: Any) -> dict[str, Any]:
    """Qualtrics writes a mapping as a list when its keys count from 0, and an empty one in several ways."""
    return dict(given) if isinstance(given, dict) else {str(key): value for key, value in enumerate(given or [])}


def listed(source: Element, kind: str) -> dict[str, str]:
    """Return the words of each `Choice` or `Answer` by its id, in the order shown."""
    found = entries(source.get(f"{kind}s"))
    return {
        key: text_of(found[key]["Display"]) for key in map(str, source.get(f"{kind}Order") or found) if key in found
    }


def convert(source: Element, lead_in: str) -> tuple[dict[str, Any], list[str]]:
    """Return the question, and what it loses."""
    name = re.sub(r"[\s{}]+", "_", source.get("DataExportTag") or source["QuestionID"])
    losses = [words for key, words in _LOST_FEATURES.items() if source.get(key)]
    choices = [*entries(source.get("Choices")).values(), *entries(source.get("Answers")).values()]
    for key, words in (
        ("DisplayLogic", "the display logic of single choices"),
        ("TextEntry", "the text box beside a choice"),
    ):
        losses += [words] * any(choice.get(key) not in (None, False, "false", "off") for choice in choices)
    losses += ["its images"] * ("<img" in source["QuestionText"])
    keys = _typed(source, losses)
    if (shuffle := (source.get("Randomization") or {}).get("Type", "None")) == "All":
        keys["shuffle"] = True
    elif shuffle != "None":
        losses.append("its partly random order")
    text = lead_in + text_of(source["QuestionText"])
    return {
        "id": name,
        "type": keys.pop("type"),
        "text": text.strip(),
        **keys,
        "qualtrics_id": source["QuestionID"],
    }, losses


def _typed(source: Element, losses: list[str]) -> dict[str, Any]:
    kind, selector, style = source["QuestionType"], source.get("Selector") or "", source.get("SubSelector")
    checks = (source.get("Validation") or {}).get("Settings") or {}
    is_number = checks.get("Type") == "ContentType" and checks.get("ContentType") == "ValidNumber"
    is_counted = checks.get("Type") in ("MinChoices", "ChoiceRange") and kind == "MC"
    losses += ["its validation"] * (checks.get("Type", "None") not in ("None", None) and not (is_number or is_counted))
    if kind == "MC" and selector == "NPS":
        return {"type": "scale", "min": 0, "max": 10}
    if kind == "MC" and selector.startswith("M"):
        most = checks.get("MaxChoices") if checks.get("Type") == "ChoiceRange" else None
        return {
            "type": "multiple",
            **_options(source, "Choice", losses, True),
            **(_bounds(checks.get("MinChoices"), most) if is_counted else {}),
        }
    if kind in ("MC", "RO"):
        return {"type": "choice" if kind == "MC" else "ranking", **_options(source, "Choice", losses)}
    if kind == "TE" and selector != "FORM":
        limits = checks.get("ValidNumber") or {}
        return {"type": "number", **_bounds(limits.get("Min"), limits.get("Max"))} if is_number else {"type": "text"}
    if kind == "Matrix" and selector == "Likert":
        several = style == "MultipleAnswer"
        return {"type": "matrix", "rows": listed(source, "Choice"), **_options(source, "Answer", losses, several)} | (
            {"multiple": True} if several else {}
        )
    if kind == "Slider":
        layout = source.get("Configuration") or {}
        losses += ["the words along its slider"] * bool(source.get("Labels"))
        rows = {key: text or "Your answer:" for key, text in listed(source, "Choice").items()}
        return {"type": "matrix", "rows": rows, **_bounds(layout.get("CSSliderMin", 0), layout.get("CSSliderMax", 100))}
    raise NotCarried(f"there is no type like {kind} {selector}")


def _bounds(low: object, high: object) -> dict[str, object]:
    return {key: value for key, value in (("min", low), ("max", high)) if value not in (None, "")}


def _options(source: Element, kind: str, losses: list[str], several: bool = False) -> dict[str, Any]:
    options, recodes = listed(source, kind), entries(source.get("RecodeValues"))
    keys: dict[str, Any] = {"options": list(options.values())}
    codes = [str(recodes.get(key, key)) for key in options]
    if len(set(codes)) == len(codes) and all(re.fullmatch(r"-?\d+", code) for code in codes):
        keys["codes"] = dict(zip(options.values(), map(int, codes), strict=True))
    else:
        losses.append("its recode values, which repeat or are not whole numbers")
    exclusive = [text for key, text in options.items() if entries(source[f"{kind}s"])[key].get("ExclusiveAnswer")]
    return keys | ({"exclusive": exclusive} if several and exclusive else {})
