"""Which model to call, and how."""

from typing import Any

from pydantic import Field, field_validator, model_validator

from sandbox.files.schema import InputPath, Section

DEFAULT_MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"


class Price(Section):
    """Dollars per million tokens."""

    input: float = Field(ge=0)
    """Price of prompt tokens."""
    output: float = Field(ge=0)
    """Price of reply tokens."""


class ModelSpec(Section):
    """A model. `model: ID` is short for `model: {id: ID}`."""

    id: str = DEFAULT_MODEL
    """`local:NAME_OR_FOLDER`, `openai:NAME`, or `PROVIDER:NAME` for any provider that LangChain knows."""
    base_url: str | None = None
    """Address of an OpenAI-compatible server, such as `http://127.0.0.1:8080/v1`."""
    temperature: float = Field(0.8, ge=0, le=2)
    """Sampling temperature."""
    concurrency: int = Field(32, ge=1, le=1000)
    """The most requests in flight at once. An embedded model forms its own batches instead."""
    price: Price | None = None
    """Needed for cost estimates and for `--max-cost`."""
    adapter: InputPath | None = None
    """Folder of a LoRA adapter to put on a `local:` model."""

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_id(cls, data: Any) -> Any:
        return {"id": data} if isinstance(data, str) else data

    @field_validator("id")
    @classmethod
    def _needs_provider(cls, model_id: str) -> str:
        provider, _, name = model_id.partition(":")
        if model_id != "best" and not (provider and name):
            raise ValueError("Write it as PROVIDER:NAME, such as openai:gpt-4o-mini or " + DEFAULT_MODEL)
        return model_id

    @property
    def provider(self) -> str:
        return self.id.partition(":")[0]

    @property
    def name(self) -> str:
        return self.id.partition(":")[2]
