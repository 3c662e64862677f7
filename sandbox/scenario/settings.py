"""All that one condition is run with."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationInfo, field_validator, model_validator

from sandbox.errors import InputError, suggest
from sandbox.files.packs import ENGLISH, FORMAT_1, languages, load_pack
from sandbox.files.schema import InputPath, Section, listed, mistake
from sandbox.files.templates import Templates, shipped_templates
from sandbox.llm.spec import ModelSpec
from sandbox.personas.persona import Persona
from sandbox.scenario.conversation import Conversation, Intervention, MemorySpec, Remedies
from sandbox.scenario.network import NetworkSpec
from sandbox.scenario.population import PopulationSpec
from sandbox.scenario.survey import SurveySpec
from sandbox.seeds import derive_seed

Measure = Literal["behavior", "self_report", "toxicity"]
Share = Annotated[
    float,
    Field(ge=0, le=1),
    BeforeValidator(lambda given: {"true": 1, "yes": 1, "false": 0, "no": 0}.get(str(given).lower(), given)),
]


class Settings(Section):
    """The keys of a scenario that a condition can override."""

    name: str = Field(min_length=1, max_length=200)
    """The study's name, and its default folder under `runs/`."""
    description: str = ""
    """A note for readers. It reaches no prompt."""
    seed: int = 0
    """Fixes the people, the network and every draw."""
    language: str | Path = ENGLISH
    """The pack of wording: en, de, es, or the path of a pack's folder. A run works from its own copy."""
    model: ModelSpec = ModelSpec()
    """The model that plays the people."""
    judge: ModelSpec | None = None
    """The model that scores utterances: any model, `nli:NAME`, `best` or `plugin:NAME`. Default: `model`."""
    population: PopulationSpec = PopulationSpec()
    """Who takes part."""
    network: NetworkSpec = NetworkSpec()
    """Who can talk with whom."""
    conversation: Conversation | None = None
    """How they talk."""
    memory: MemorySpec = MemorySpec()
    """What they recall."""
    measure: Annotated[tuple[Measure, ...], BeforeValidator(listed)] | None = None
    """Any of behavior, self_report and toxicity. Default: the first two with a conversation, and none without."""
    inventory: InputPath | None = None
    """A questionnaire for self_report: a table of `id, text, trait, key`."""
    calibration: InputPath | None = None
    """A file from `sandbox calibrate`, which maps the judge's scores to your own raters'."""
    retest: bool = False
    """Control: put each questionnaire twice to the same snapshot, reordered, which gives the noise floor."""
    silent: Share = 0
    """Control: agents who are measured but never converse. `true` for all, or a share."""
    no_persona: Share = 0
    """Control: agents with a name and nothing else, who show the model's own personality. `true`, or a share."""
    remedies: Remedies = Remedies()
    """Ways to stop drift."""
    interventions: tuple[Intervention, ...] = ()
    """What happens at given rounds."""
    survey: SurveySpec | None = None
    """Questions to ask."""
    prompts: dict[str, InputPath] = Field({})
    """Jinja files that replace prompt templates, by the template's name."""

    @classmethod
    def long_form(cls, data: Any) -> Any:
        """A key with nothing after it takes its default."""
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data

    @field_validator("language")
    @classmethod
    def _find_pack(cls, given: str | Path, info: ValidationInfo) -> str | Path:
        if given in (*languages(), FORMAT_1):
            return given
        try:
            return TypeAdapter(InputPath).validate_python(given, context=info.context)
        except ValueError:
            raise ValueError(f"Give the path of a pack's folder, or one of: {', '.join(languages())}") from None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.model.provider in ("nli", "best", "plugin"):
            mistake(("model",), self.model.id, "This can only be the `judge`. Give a chat model")
        if self.survey:
            self.survey.check_waves(self.rounds)
        if not self.conversation and {"behavior", "toxicity"} & set(self.measures):
            mistake(("measure",), "about speech", "Add a `conversation`, or measure only self_report")
        if self.retest and "self_report" not in self.measures:
            mistake(("retest",), "true", "A retest repeats the questionnaire. Add self_report to `measure`")
        picker = self.remedies.regenerate
        if picker and "behavior" in self.measures and _judges_overlap(picker.judge, self.judge_spec):
            fix = "A judge that picks utterances must not grade them. Give another here, or another `judge`"
            mistake(("remedies", "regenerate", "judge"), picker.judge.id, fix)
        for name in self.prompts:
            if name not in shipped_templates():
                mistake(("prompts", name), name, suggest(name, shipped_templates()))
        for index, event in enumerate(self.interventions):
            if event.round > self.rounds:
                mistake(("interventions", index, "round"), event.round, f"The study has {self.rounds} rounds")
        return self

    @property
    def rounds(self) -> int:
        return self.conversation.rounds if self.conversation else 0

    @property
    def measures(self) -> tuple[Measure, ...]:
        if self.measure is not None:
            return self.measure
        return ("behavior", "self_report") if self.conversation else ()

    @property
    def judge_spec(self) -> ModelSpec:
        """The judge. One on the model's provider, with no address of its own, is on the model's server."""
        return (self.judge or self.model.model_copy(update={"adapter": None})).beside(self.model)

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.prompts, load_pack(self.language))

    def models(self) -> Iterator[ModelSpec]:
        """Yield each model that a run calls."""
        yield self.model
        yield from (self.model.for_persona(card.model, card.adapter) for card in self.population.cards or ())
        if {"behavior", "toxicity"} & set(self.measures):
            yield self.judge_spec
        if self.remedies.regenerate:
            yield self.remedies.regenerate.judge.beside(self.model)

    def people(self, replicate: int) -> list[Persona]:
        """Return a replicate's people. They do not depend on the condition's name, so contrasts are paired."""
        nodes = self.network.from_file.nodes
        people = self.population.people(derive_seed(self.seed, replicate, "people"), list(nodes))
        if not nodes or self.population.listed_people:
            return people
        return [_with_node_facts(person, nodes[person.id]) if person.id in nodes else person for person in people]

    @property
    def has_network(self) -> bool:
        return bool(self.conversation or self.network.kind or self.network.file)

    def check_network(self, ids: list[str]) -> None:
        """Refuse a network that does not fit the people. A file may also name those whom a sample leaves out."""
        if self.has_network:
            everyone = [person.id for person in self.population.listed_people]
            self.network.check_fit(everyone if self.network.file and everyone else ids)

    def check_interventions(self, ids: list[str]) -> None:
        """Refuse an intervention that names a stranger."""
        known = {*ids, *(event.confederate.name for event in self.interventions if event.confederate)}
        for event in self.interventions:
            for agent in event.named_agents():
                if agent not in known:
                    problem = f"the intervention of round {event.round} names {agent!r}, which is nobody's id"
                    raise InputError(problem, suggest(agent, ids))


def _judges_overlap(one: ModelSpec, other: ModelSpec) -> bool:
    return not one.judge_parts().isdisjoint(other.judge_parts())


def _with_node_facts(person: Persona, facts: dict[str, Any]) -> Persona:
    """Keep a node's attributes for analysis. They stay off the card, since many only describe a drawing."""
    return replace(person, held_out={name: str(value) for name, value in facts.items() if name not in person.facts})
