"""Ten choice questions put to N people by other tools. Each runs in its own environment: contenders.py NAME N"""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from itertools import product

MODEL, AT_ONCE = "gpt-4o-mini", 64
QUESTIONS = [f"Which drink do you want with meal {number}?" for number in range(10)]
OPTIONS = ["Tea", "Coffee", "Milk"]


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


def edsl(people: int) -> None:
    url = os.environ["OPENAI_BASE_URL"]
    os.environ.update(
        EXPECTED_PARROT_URL=url.replace("http", "https"),
        EDSL_FETCH_TOKEN_PRICES="False",
        EDSL_MAX_CONCURRENT_TASKS=str(AT_ONCE),
    )
    os.environ.update(EDSL_SERVICE_RPM_BASELINE=str(10**9), EDSL_SERVICE_TPM_BASELINE=str(10**12))
    os.environ.update(OPENAI_COMPATIBLE_BASE_URL=url, OPENAI_COMPATIBLE_API_KEY="none")
    from edsl import Agent, AgentList, Model, QuestionMultipleChoice, Survey

    survey = Survey([QuestionMultipleChoice(f"q{n}", text, OPTIONS) for n, text in enumerate(QUESTIONS)])
    job = survey.by(AgentList([Agent(traits={"person": n}) for n in range(people)]))
    results = job.by(Model(MODEL, service_name="openai_compatible")).run(
        disable_remote_cache=True, disable_remote_inference=True, stop_on_exception=True
    )
    assert results.select("answer.q9").to_list() == [OPTIONS[0]] * people


if __name__ == "__main__":
    name, size = sys.argv[1], int(sys.argv[2])
    if name.startswith("sdk"):
        asyncio.run(sdk(size, name.endswith("aiohttp")))
    else:
        {"edsl": edsl, "mesa-llm": mesa_llm}[name](size)
