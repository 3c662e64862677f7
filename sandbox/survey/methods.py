"""Which way of eliciting answers a model supports. The probes are logged calls, so a resumed run decides alike."""

from collections.abc import Awaitable, Callable

from sandbox.errors import InputError
from sandbox.llm.interface import CallId, Choose, Generate, Model, Prompt, Reply, Status
from sandbox.llm.replies import parse_json
from sandbox.scenario.items import Item
from sandbox.survey.requests import answer_schema

PROBABILITIES, STRUCTURED, TEXT = "probabilities", "structured", "text"
MAX_WEIGHED_POINTS = 11
_ATTEMPTS = 3

_ASK = "Is ice cold?"
_WEIGH = Choose(Prompt("", f"{_ASK} Answer Yes or No."))
_FILL = Generate(
    Prompt("", f'{_ASK} Reply with JSON only: {{"answer": "Yes"}} or {{"answer": "No"}}.'),
    max_tokens=256,
    schema=answer_schema({"type": "string", "enum": ["Yes", "No"]}),
)


def can_weigh(item: Item) -> bool:
    """Return whether an item has options to put probabilities on. Long scales count as numbers."""
    return bool(item.options) and (item.kind != "scale" or len(item.options) <= MAX_WEIGHED_POINTS)


async def best_method(model: Model, wanted: str) -> str:
    """Return the method for `elicit: auto`, or make sure that the model can give `elicit: probabilities`."""
    if (await _probe(PROBABILITIES, lambda call: model.choose(call, _WEIGH))).soft:
        return PROBABILITIES
    if wanted == PROBABILITIES:
        problem = f"survey.elicit is probabilities, but {model.spec.id} gave no log-probabilities for Yes and No"
        raise InputError(problem, "Set it to auto, structured or text, or use another model")
    filled = parse_json((await _probe(STRUCTURED, lambda call: model.generate(call, _FILL))).text)
    return STRUCTURED if isinstance(filled, dict) and "answer" in filled else TEXT


async def _probe(method: str, send: Callable[[CallId], Awaitable[Reply]]) -> Reply:
    for attempt in range(_ATTEMPTS):
        reply = await send(CallId(0, "", "survey_probe", f"{method}/{attempt}"))
        if reply.status is not Status.FAILED:
            break
    return reply
