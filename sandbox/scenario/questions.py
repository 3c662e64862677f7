"""One question as its author writes it."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from sandbox.errors import suggest
from sandbox.files.documents import KeyPath
from sandbox.files.schema import Section, Texts, mistake
from sandbox.scenario.routing import END, PIPE, Rule, Skip

MAX_OPTIONS = 500
MAX_POINTS = 1001

QuestionType = Literal["choice", "multiple", "scale", "matrix", "number", "ranking", "text", "conjoint"]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Levels = Annotated[tuple[Words, ...], Field(min_length=2, max_length=MAX_OPTIONS)]


def _numbered(given: Any) -> Any:
    return {str(number): text for number, text in enumerate(given, 1)} if isinstance(given, list | tuple) else given


Named = Annotated[dict[Words, Words], BeforeValidator(_numbered), Field(max_length=MAX_OPTIONS)]

_LISTED = {"options", "codes", "anchor"}
_KEYS_OF_TYPE = {
    "choice": _LISTED,
    "multiple": _LISTED | {"min", "max", "exclusive"},
    "ranking": _LISTED,
    "scale": {"min", "max", "labels"},
    "number": {"min", "max", "integer"},
    "text": set(),
    "matrix": _LISTED | {"rows", "multiple", "exclusive", "min", "max", "labels"},
    "conjoint": {"attributes", "tasks", "profiles"},
}
_TYPED_KEYS = sorted(set().union(*_KEYS_OF_TYPE.values()))


class Question(Section):
    """A question. Its wording can hold `${ID}` for an earlier answer and `${NAME}` for the level of a factor."""

    id: Words
    """Its name in the results."""
    type: QuestionType
    """choice (one option), multiple (several), scale, matrix, number, ranking, text (open) or conjoint."""
    text: Words | None = None
    """The wording. Leave it out when there are `variants`."""
    options: tuple[Words, ...] = Field((), max_length=MAX_OPTIONS)
    """What can be chosen or ranked."""
    codes: dict[Words, int] = Field({})
    """Each option's number in SPSS and Stata files, as `{No: 0, Yes: 1}`. Default: 1, 2, ... in the order written."""
    min: float | None = None
    """The lowest point of a scale (default 1), the lowest number, or the fewest options of a multiple choice."""
    max: float | None = None
    """The highest point of a scale, the highest number, or the most options of a multiple choice."""
    labels: dict[int, Words] = Field({})
    """Words for a scale's points: `{1: Never, 5: Always}`, or a list for every point or for the two ends."""
    integer: bool = False
    """Whether a number must be whole."""
    rows: Named = Field({})
    """A matrix's statements, as a list or by name. Each is asked alone, on `options` or a scale, as ID_ROW."""
    multiple: bool = False
    """Whether each row of a matrix takes several options."""
    exclusive: Texts = ()
    """Options of a multiple choice that go with no other, such as None of these."""
    shuffle: bool | None = None
    """Overrides the survey's `shuffle`."""
    anchor: Texts = ()
    """Options that keep their place in a shuffle."""
    variants: Named = Field({})
    """A split ballot: wordings, as a list or by name, of which each respondent gets one."""
    factors: dict[Words, Levels] = Field({})
    """A vignette: each respondent gets one level of each factor, for `${NAME}` here and in later questions."""
    attributes: dict[Words, Levels] = Field({})
    """The levels from which a conjoint's profiles are drawn."""
    tasks: int = Field(1, ge=1, le=100)
    """How many choices a conjoint asks for, as ID_1, ID_2, ..."""
    profiles: int = Field(2, ge=2, le=8)
    """Profiles in each task of a conjoint."""
    show_if: Rule | None = None
    """Ask only if this holds."""
    skip: Annotated[tuple[Skip, ...], BeforeValidator(lambda given: [given] if isinstance(given, dict) else given)] = ()
    """Jumps after this question; the first that holds is taken."""
    waves: Texts = ()
    """Ask only in these of the survey's waves."""
    qualtrics_id: str | None = None
    """Written by `import-qsf`, to find this question in a response export."""

    @classmethod
    def long_form(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(labels := data.get("labels"), list | tuple):
            return data
        try:
            low = 1 if data.get("min") is None else int(float(data["min"]))
            high = low + len(labels) - 1 if data.get("max") is None else int(float(data["max"]))
        except (ValueError, TypeError, OverflowError):
            return data | {"labels": {}}  # The fields' own checks name the faulty bound.
        if len(labels) not in (2, high - low + 1):
            mistake(("labels",), labels, f"Give one for each point from {low} to {high}, or two for the ends")
        points = (low, high) if len(labels) == 2 else range(low, high + 1)
        return data | {"labels": dict(zip(points, labels, strict=True))}

    @field_validator("options", mode="before")
    @classmethod
    def _name_blank_options(cls, options: Any) -> Any:
        for index, option in enumerate(options if isinstance(options, list) else ()):
            if option is None or isinstance(option, bool | dict):
                mistake((index,), option, 'Write the option as text in quotes, such as "No" or "Other: say what"')
        return options

    @field_validator("id")
    @classmethod
    def _check_id(cls, name: str) -> str:
        if re.search(r"[\s{}]", name) or name == END:
            raise ValueError(f"Use a name without spaces or braces, other than {END!r}")
        return name

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_keys()
        self._check_wording()
        if self.kind in ("choice", "multiple", "ranking") and self.type != "conjoint":
            self._check_options()
        if self.kind == "scale":
            self._check_scale()
        elif self.kind == "multiple":
            self._check_counts()
        elif self.min is not None and self.max is not None and self.min >= self.max:
            mistake(("min",), f"{self.min:g}", f"It must be less than max, which is {self.max:g}")
        return self

    @property
    def kind(self) -> str:
        """What one answer is: choice, multiple, scale, number, ranking or text."""
        if self.type == "matrix":
            return "multiple" if self.multiple else "choice" if self.options else "scale"
        return "choice" if self.type == "conjoint" else self.type

    @property
    def points(self) -> range:
        """The points of a scale."""
        low = min([1, *self.labels]) if self.min is None else int(self.min)
        return range(low, (max(self.labels, default=low) if self.max is None else int(self.max)) + 1)

    def wordings(self) -> Iterator[tuple[KeyPath, str]]:
        """Yield each text into which values can be piped, with its keys."""
        if self.text:
            yield ("text",), self.text
        for key, texts in (("variants", self.variants), ("rows", self.rows)):
            yield from (((key, name), text) for name, text in texts.items())

    def _check_keys(self) -> None:
        allowed = _KEYS_OF_TYPE[self.type]
        if self.type == "matrix":
            allowed = _KEYS_OF_TYPE[self.kind] | {"rows", "multiple"}
        for key in _TYPED_KEYS:
            if key not in allowed and getattr(self, key) != Question.model_fields[key].default:
                takes = f"takes {', '.join(sorted(allowed))}" if allowed else "takes no such key"
                mistake((key,), getattr(self, key), f"Remove it or change the type: this {self.type} question {takes}")
        for question_type, key in (("matrix", "rows"), ("conjoint", "attributes")):
            if self.type == question_type and not getattr(self, key):
                mistake((key,), None, f"A {question_type} needs `{key}`")

    def _check_wording(self) -> None:
        if bool(self.text) == bool(self.variants):
            mistake(("text",), self.text, "Give either `text` or `variants`")
        if len(self.variants) == 1:
            mistake(("variants",), self.variants, "Give two or more wordings, or use `text`")
        for key, levels_by_name in (("factors", self.factors), ("attributes", self.attributes)):
            for name, levels in levels_by_name.items():
                _refuse_repeats((key, name), levels)
        piped = {name for _, text in self.wordings() for name in PIPE.findall(text)}
        for name in self.factors:
            if name not in piped:
                mistake(("factors", name), name, f"Nobody would see this factor. Put ${{{name}}} in the text")

    def _check_options(self) -> None:
        if len(self.options) < (1 if self.type == "matrix" or self.kind == "multiple" else 2):
            mistake(("options",), self.options or None, f"A {self.type} question needs two or more options")
        _refuse_repeats(("options",), self.options)
        for index, option in enumerate(self.options):
            if PIPE.search(option):
                mistake(("options", index), option, "Options are the same for everyone. Pipe into the text instead")
        for key in ("anchor", "exclusive", "codes"):
            for option in getattr(self, key):
                if option not in self.options:
                    mistake((key,), option, f"It is not an option. {suggest(option, self.options)}")
        if self.codes and len(set(self.codes.values())) != len(self.options):
            mistake(("codes",), self.codes, "Give every option a code of its own")

    def _check_scale(self) -> None:
        self._check_whole_bounds()
        if self.max is None and not self.labels:
            needs = "`options`, or `min` and `max`" if self.type == "matrix" else "`min` and `max`, or `labels`"
            mistake(("max",), None, f"A {self.type} needs {needs}")
        points = self.points
        if points.start >= points.stop - 1:
            mistake(("min",), points.start, f"It must be less than max, which is {points.stop - 1}")
        if points.stop - points.start > MAX_POINTS:
            mistake(("max",), points.stop - 1, f"A scale has at most {MAX_POINTS:,} points. Use `type: number`")
        for point in self.labels:
            if point not in points:
                mistake(("labels",), point, f"The scale runs from {points[0]} to {points[-1]}")
        _refuse_repeats(("labels",), self.labels.values())

    def _check_counts(self) -> None:
        self._check_whole_bounds()
        most = len(self.options) if self.max is None else self.max
        if not 1 <= most <= len(self.options):
            mistake(("max",), f"{most:g}", f"Give a count from 1 to {len(self.options)}, the number of options")
        reachable = min(most, max(1, len(self.options) - len(self.exclusive)))
        if not 0 <= (self.min or 0) <= reachable:
            mistake(("min",), f"{self.min:g}", f"Give a count from 0 to {reachable:g}")

    def _check_whole_bounds(self) -> None:
        for key, bound in (("min", self.min), ("max", self.max)):
            if bound is not None and not bound.is_integer():
                mistake((key,), bound, "Give a whole number")


def _refuse_repeats(keys: KeyPath, texts: Iterable[str]) -> None:
    seen = set()
    for index, text in enumerate(texts):
        plain = " ".join(text.casefold().split())
        if plain in seen:
            mistake((*keys, index), text, "This is a duplicate. Remove or reword one of the two")
        seen.add(plain)
