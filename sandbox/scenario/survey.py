"""The `survey` block of a scenario."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, RootModel, TypeAdapter, ValidationInfo, field_validator, model_validator

from sandbox.errors import suggest
from sandbox.files.documents import read_document
from sandbox.files.schema import InputPath, Section, Texts, mistake
from sandbox.scenario.items import Item, items_of
from sandbox.scenario.questions import Question
from sandbox.scenario.references import check_references

BEFORE, AFTER = "before", "after"


def _checked(questions: tuple[Question, ...]) -> tuple[Question, ...]:
    if not questions:
        raise ValueError("Give at least one question")
    check_references(questions)
    return questions


Questions = Annotated[tuple[Question, ...], AfterValidator(_checked)]


class _QuestionList(RootModel[Questions]):
    pass


class _QuestionBlock(Section):
    questions: Questions


def read_questions(path: Path) -> tuple[Question, ...]:
    """Read a YAML file that is a list of questions, or has one under `questions`."""
    document = read_document(path)
    if isinstance(document.data, list):
        return document.validate(_QuestionList).root
    return document.validate(_QuestionBlock).questions


class SurveySpec(Section):
    """A questionnaire, and when and how to ask it."""

    questions: Questions
    """A list of questions, or the path of a YAML file that holds one."""
    waves: Texts = (BEFORE, AFTER)
    """When to ask: `before`, `after`, or a round's number for the end of that round. A plain survey has one wave."""
    elicit: Literal["auto", "probabilities", "structured", "text"] = "auto"
    """How answers are taken from the model. `auto` takes the first of the other three that the model can give."""
    sharpen: bool = True
    """Scale up the card's effect on a `local:` model's probabilities, by a factor measured on anchor questions."""
    introduction: str = ""
    """Read before every question."""
    shuffle: bool = False
    """Give each respondent their own order of options, matrix rows and conjoint attributes. Scales keep theirs."""
    shuffle_questions: bool | tuple[str, ...] = False
    """Give each respondent their own order of all questions, or of those listed. None comes before one it needs."""
    show_earlier_answers: bool = False
    """Whether respondents see what they have already answered in the same wave."""
    max_tokens: int = Field(256, ge=1, le=100_000)
    """The longest reply. Raise it for a model that reasons first."""

    @field_validator("questions", mode="before")
    @classmethod
    def _read_file(cls, given: Any, info: ValidationInfo) -> Any:
        if isinstance(given, str | Path):
            return read_questions(TypeAdapter(InputPath).validate_python(given, context=info.context))
        return given

    @field_validator("waves")
    @classmethod
    def _check_waves(cls, waves: tuple[str, ...]) -> tuple[str, ...]:
        if not waves:
            raise ValueError("Give at least one wave")
        for index, wave in enumerate(waves):
            if wave not in (BEFORE, AFTER) and not (wave.isascii() and wave.isdigit() and len(wave) < 10):
                mistake((index,), wave, "A wave is `before`, `after` or the number of a round")
            if wave in waves[:index]:
                mistake((index,), wave, "This is a duplicate. Remove one of the two")
        return waves

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        ids = [question.id for question in self.questions]
        for index, name in enumerate(self.shuffle_questions if isinstance(self.shuffle_questions, tuple) else ()):
            if name not in ids:
                mistake(("shuffle_questions", index), name, f"There is no such question. {suggest(name, ids)}")
        for index, question in enumerate(self.questions):
            for wave in question.waves:
                if wave not in self.waves:
                    fix = f"The survey has no such wave. {suggest(wave, self.waves)}"
                    mistake(("questions", index, "waves"), wave, fix)
        return self

    @cached_property
    def items(self) -> dict[str, Item]:
        """Everything that gets an answer, by its name in the answers table, in the order written."""
        return {item.id: item for question in self.questions for item in items_of(question)}

    def check_waves(self, rounds: int) -> None:
        """Fail the scenario's validation at a wave past the last round."""
        for index, wave in enumerate(self.waves):
            if wave.isdigit() and int(wave) > rounds:
                ends = f"The conversation ends at round {rounds}" if rounds else "There is no conversation"
                mistake(("survey", "waves", index), wave, f"{ends}. Remove this wave, or add rounds")

    def waves_at(self, round: int, last: int) -> list[str]:
        """Return the waves that follow a round, 0 being the baseline. A plain survey has only its first."""
        if not last:
            return [self.waves[0]]
        return [wave for wave in self.waves if round == (0 if wave == BEFORE else last if wave == AFTER else int(wave))]
