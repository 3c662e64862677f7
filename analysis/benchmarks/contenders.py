"""Surveys put by other tools, each in its own environment: contenders.py NAME N, or contenders.py edsl PEOPLE.csv"""

import asyncio
import csv
import os
import sys
from collections.abc import Awaitable, Callable
from itertools import product
from pathlib import Path

MODEL, AT_ONCE = "gpt-4o-mini", 64
QUESTIONS = [f"Which drink do you want with meal {number}?" for number in range(10)]
OPTIONS = ["Tea", "Coffee", "Milk"]
_AGREEMENT = ["Strongly agree", "Agree", "Neither", "Disagree", "Strongly disagree"]
OPINIONS = {
    "The council should build more cycle lanes.": _AGREEMENT,
    "Parking in the town centre should cost more.": _AGREEMENT,
    "Most people can be trusted.": [option for option in _AGREEMENT if option != "Neither"],
    "Taxes on high incomes are too low.": [option for option in _AGREEMENT if option != "Neither"],
    "My town is a good place to grow old.": [option for option in _AGREEMENT if option != "Neither"],
}


async def _ask_all(ask: Callable[[int, str], Awaitable[object]], people: int) -> None:
    waiting = product(range(people), QUESTIONS)

    async def worker() -> None:
        for person, question in waiting:
            await ask(person, f"{question}\n{', '.join(OPTIONS)}")

    await asyncio.gather(*(worker() for _ in range(AT_ONCE)))


async def sdk(people: int, on_aiohttp: bool) -> None:
    import openai

    async def ask(person: int, question: str) -> object:
        card = f"You are person {person}."
        return await client.chat.completions.create(
            model=MODEL, messages=[{"role": "system", "content": card}, {"role": "user", "content": question}]
        )

    async with openai.AsyncOpenAI(http_client=openai.DefaultAioHttpClient() if on_aiohttp else None) as client:
        await _ask_all(ask, people)


def mesa_llm(people: int) -> None:
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    import litellm
    import mesa
    from mesa_llm.llm_agent import LLMAgent
    from mesa_llm.reasoning.cot import CoTReasoning

    litellm.telemetry = False
    model, url = mesa.Model(), os.environ["OPENAI_BASE_URL"]
    agents = [
        LLMAgent(model, CoTReasoning, f"openai/{MODEL}", f"You are person {n}.", api_base=url) for n in range(people)
    ]
    asyncio.run(_ask_all(lambda person, question: agents[person].llm.agenerate(question), people))


def edsl(people: list[dict[str, str]], questions: dict[str, list[str]]) -> None:
    url = os.environ["OPENAI_BASE_URL"]
    os.environ.update(
        EXPECTED_PARROT_URL=url.replace("http", "https"),
        EDSL_FETCH_TOKEN_PRICES="False",
        EDSL_MAX_CONCURRENT_TASKS=str(AT_ONCE),
    )
    os.environ.update(EDSL_SERVICE_RPM_BASELINE=str(10**9), EDSL_SERVICE_TPM_BASELINE=str(10**12))
    os.environ.update(OPENAI_COMPATIBLE_BASE_URL=url, OPENAI_COMPATIBLE_API_KEY="none")
    from edsl import Agent, AgentList, Model, QuestionMultipleChoice, Survey

    survey = Survey([QuestionMultipleChoice(f"q{n}", *one) for n, one in enumerate(questions.items())])
    job = survey.by(AgentList([Agent(traits=person) for person in people]))
    results = job.by(Model(MODEL, service_name="openai_compatible")).run(
        disable_remote_cache=True, disable_remote_inference=True, stop_on_exception=True
    )
    assert results.select("answer.q0").to_list() == [next(iter(questions.values()))[0]] * len(people)


if __name__ == "__main__":
    name, given = sys.argv[1:]
    if name.startswith("sdk"):
        asyncio.run(sdk(int(given), name.endswith("aiohttp")))
    elif name == "mesa-llm":
        mesa_llm(int(given))
    elif given.isdecimal():
        edsl([{"person": str(n)} for n in range(int(given))], dict.fromkeys(QUESTIONS, OPTIONS))
    else:
        rows = csv.DictReader(Path(given).read_text().splitlines())
        edsl([{"called" if key == "name" else key: value for key, value in row.items()} for row in rows], OPINIONS)
