"""The whole bench: cards, dialogues, back-testing and the data set. Each stage resumes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from sandbox.errors import InputError
from sandbox.files.output import write_table
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.loop import wait_for
from sandbox.llm.spec import ModelSpec
from sandbox.personas.persona import Persona, read_cards
from sandbox.personas.traits import TRAITS, worded_traits
from sandbox.psyplay.backtest import BackTester, Spoken
from sandbox.psyplay.cards import MAX_CARDS, combinations, write_roles
from sandbox.psyplay.dataset import VERDICTS, write_dataset
from sandbox.psyplay.dialogues import EXCHANGES, FULL, Exchange, pair_study, read_exchanges, seated
from sandbox.psyplay.success import UNRECITED, WHOLE, shown_not_assigned, success_table
from sandbox.scenario.conversation import everyday_topics
from sandbox.store.log import CallLog
from sandbox.study.progress import progress_bar
from sandbox.study.runner import run_study
from sandbox.study.session import open_models


@dataclass(frozen=True)
class Bench:
    """Without `cards`, each speaker gets a new one. `controls` adds no persona, no traits and no experience."""

    dialogues: int = 60
    model: ModelSpec = ModelSpec()  # noqa: RUF009 (it is frozen)
    judge: ModelSpec | None = None
    cards: Path | None = None
    topics: Sequence[str] = ()
    controls: bool = False
    seed: int = 0

    def run(self, out: Path) -> pd.DataFrame:
        """Fill the folder, and return the table of success."""
        if not 1 <= self.dialogues <= MAX_CARDS // 2:
            raise InputError(f"--dialogues is {self.dialogues}", f"Give 1 to {MAX_CARDS // 2:,}")
        judge = self.judge or self.model
        with open_models(out, self.seed) as models:
            speakers = seated(self._roles(models), self.dialogues)
            study = pair_study(speakers, self.topics or everyday_topics(), self.model, self.seed, self.controls, out)
            exchanges = read_exchanges(run_study(study, out / "run", report=False), speakers)
            verdicts = _back_test(BackTester(judge, models), exchanges, judge.at_once)
            write_table(verdicts, out / VERDICTS)
            write_table(shown_not_assigned(verdicts), out / "shown_not_assigned.csv")
            write_table(success := success_table(verdicts, self.seed), out / "success.csv")
            write_dataset(exchanges, verdicts, out, self.seed, model=self.model.id, judge=judge.id)
        return success

    def _roles(self, models: CallLog) -> list[Persona]:
        if self.cards is None:
            return write_roles(models.get(self.model), combinations(2 * self.dialogues, self.seed), self.seed)
        roles = [card.persona() for card in read_cards(self.cards)]
        if len(roles) < 2 or not all(worded_traits(role.traits) for role in roles):
            fix = "Give two or more cards, each with a trait above or below 4"
            raise InputError("these cards cannot be back-tested", fix, str(self.cards))
        return roles


def _back_test(tester: BackTester, exchanges: Sequence[Exchange], at_once: int) -> pd.DataFrame:
    async def judge(exchange: Exchange) -> list[dict[str, Any]]:
        rows = []
        for seat, role in exchange.roles.items():
            assigned = {trait: role.traits[trait] for trait in worded_traits(role.traits)}
            for view, turns in _views(exchange, seat):
                traits = TRAITS if (view, exchange.condition) == (WHOLE, FULL) else list(assigned)
                place = {"condition": exchange.condition, "dialogue": exchange.number, "speaker": seat, "view": view}
                for trait, verdict in (await tester.verdicts(turns, seat, traits)).items():
                    rows.append(place | {"trait": trait, "assigned": assigned.get(trait), "verdict": verdict})
        advance(1)
        return rows

    with progress_bar("Back-testing", len(exchanges)) as advance:
        return pd.DataFrame(row for rows in wait_for(map_concurrently(judge, exchanges, at_once)) for row in rows)


def _views(exchange: Exchange, seat: str) -> Iterator[tuple[str, Sequence[Spoken]]]:
    """Yield each part of a dialogue that a speaker is judged on."""
    yield WHOLE, exchange.turns
    if exchange.condition == FULL:
        yield UNRECITED, [turn for turn in exchange.turns if not turn.recites_card]
        own = [place for place, turn in enumerate(exchange.turns) if turn.speaker == seat]
        for count, place in enumerate(own[:EXCHANGES], 1):
            yield f"after turn {count}", exchange.turns[: place + 1]
