"""The Mesa model: one replicate of one condition, whose step is a round."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import chain
from random import Random
from typing import Any

import mesa
import networkx as nx

from sandbox.engine.dialogue import Dialogue
from sandbox.engine.groups import form_groups
from sandbox.engine.observer import Observer
from sandbox.engine.participant import Moment
from sandbox.engine.remedies import reflect
from sandbox.engine.roster import Roster
from sandbox.engine.rows import Score
from sandbox.engine.ties import TieHistory
from sandbox.engine.windows import Windows
from sandbox.llm.concurrency import map_concurrently
from sandbox.llm.interface import Models
from sandbox.llm.loop import wait_for
from sandbox.measure.judges import build_judge
from sandbox.personas.persona import Persona
from sandbox.scenario.conversation import Conversation
from sandbox.scenario.settings import Settings
from sandbox.seeds import derive_seed
from sandbox.store.tables import AgentRow, AnswerRow, EdgeRow, FactRow, GroupRow, MemoryRow, Rows, TraitRow, TurnRow


class Simulation(mesa.Model):
    """The first step also takes the baseline, round 0, unless `begin` has.

    `record` is given each round's rows, and `progress` each finished share of a round. `earlier` lists, for a fork,
    the settings that held up to earlier rounds. `people` stands in for the settings' population.
    """

    def __init__(
        self,
        settings: Settings,
        models: Models,
        replicate: int = 1,
        *,
        record: Callable[[int, Rows], None] = lambda round, rows: None,
        progress: Callable[[float], None] = lambda share: None,
        earlier: Sequence[tuple[int, Settings]] = (),
        people: Sequence[Persona] | None = None,
        label: str = "",
    ) -> None:
        self._phases = [*earlier, (settings.rounds, settings)]
        first = self._phases[0][1]
        self._root_seed = derive_seed(first.seed, replicate)  # Without the condition, so that contrasts are paired.
        super().__init__(rng=self._root_seed)
        self._models, self._record, self._progress, self._label = models, record, progress, label
        self.round, self.last_round = -1, settings.rounds
        people = first.people(replicate) if people is None else people
        self.roster = Roster(self, people, first, self._root_seed)
        ids = list(self.roster.by_id)
        everyone = [person.id for person in first.population.listed_people] if first.network.file else []
        self.graph = (
            first.network.build(ids, self._seed_for("network"), everyone) if first.has_network else nx.empty_graph(ids)
        )
        self._ties = TieHistory(self.graph)
        self._groups: list[list[str]] = []
        self._sham_groups: list[list[str]] = []
        self._conversations, self._windows = 0, Windows()
        self._new_topic: str | None = None
        self._adopt(first)

    def begin(self) -> None:
        """Take the baseline."""
        if self.round < 0:
            wait_for(self._play(0))

    def step(self) -> None:
        """Play the next round. After the last, `running` is false and a step does nothing."""
        self.begin()
        if self.running:
            wait_for(self._play(self.round + 1))

    @property
    def topic(self) -> str:
        """What memories are recalled by when no group has set a topic."""
        rules = self.settings.conversation
        return self._new_topic or (rules.topic if rules and not rules.topics else "")

    def _seed_for(self, *purpose: str | int) -> int:
        return derive_seed(self._root_seed, "simulation", *purpose)

    def _adopt(self, settings: Settings) -> None:
        self.settings = settings
        self.observer = Observer(settings, self._models, self._label)
        rule = settings.remedies.regenerate
        picker = rule and rule.judge.beside(settings.model)
        self._picker = (
            build_judge(picker, self._models, settings.templates, None, settings.instrument) if picker else None
        )
        self.agents.do("prepare", settings, self._models)

    async def _play(self, round: int) -> None:
        if (settings := next(phase for last, phase in self._phases if round <= last)) is not self.settings:
            if _topics(settings) != _topics(self.settings):
                self._new_topic = None
            self._adopt(settings)
        rules = settings.conversation if round else None
        waves = settings.survey.waves_at(round, self.last_round) if settings.survey else []
        judging = bool(rules) and self.observer.judges_turns
        self._stages = bool(rules) + judging + settings.has_sittings + len(waves)
        dialogues, moments = await self._converse(round, rules) if rules else ([], [])
        turns = [turn for dialogue in dialogues for turn in dialogue.turns]
        traits = await self._judge(dialogues) if judging else []
        sittings = (
            await self._each(self.observer.sit, moments + self._due(round, rules)) if settings.has_sittings else []
        )
        self._note_scores(traits := traits + [row for sitting in sittings for row in sitting.scores])
        facts = [row for sitting in sittings for row in sitting.facts]
        answers: list[dict[str, Any]] = []
        for wave in waves:
            answers += await self._ask(round, wave)
        measured: dict[Any, Any] = {TurnRow: turns, TraitRow: traits, AnswerRow: answers, FactRow: facts}
        self._record(round, self._rows(dialogues) | measured)
        self._progress(0 if self._stages else 1)
        self.round, self.running = round, round < self.last_round

    async def _converse(self, round: int, rules: Conversation) -> tuple[list[Dialogue], list[Moment]]:
        """Return the round's conversations, and the sittings that fall within them."""
        self._change_world(round, rules)
        self.random.seed(self._seed_for(round, "order"))
        order = [agent.id for agent in self.agents.shuffle() if agent.present and not agent.silent]
        talkers = [agent for agent in order if not self.roster.by_id[agent].placebo]
        self._groups = self._regrouped(talkers, rules, self._groups)
        dialogues = [self._dialogue(round, rules, group) for group in self._groups]
        await self._each(Dialogue.hold, dialogues)
        moments = [moment for dialogue in dialogues for moment in dialogue.moments]
        moments += self._give_placebo(round, rules, order) if len(talkers) < len(order) else []
        moments += self._sit_silent(round, rules)
        if (every := self.settings.remedies.reflect_every) and round % every == 0:
            await map_concurrently(lambda agent: reflect(agent, round, self.topic, self.settings), self.roster.measured)
        return dialogues, moments

    def _give_placebo(self, round: int, rules: Conversation, order: list[str]) -> list[Moment]:
        """Each placebo agent hears as much as the group that it would have been in, had everyone talked."""
        self._sham_groups = self._regrouped(order, rules, self._sham_groups)
        seats = [
            (self.roster.by_id[name], len(group), at) for group in self._sham_groups for at, name in enumerate(group)
        ]
        return [
            moment
            for agent, size, seat in seats
            if agent.placebo and not agent.is_confederate
            for moment in agent.hear_neutral_talk(round, size, seat, self.topic)
        ]

    def _sit_silent(self, round: int, rules: Conversation) -> list[Moment]:
        moments = []
        for agent in (agent for agent in self.roster.measured if agent.silent):
            turns = range(agent.turns_taken + 1, agent.turns_taken + rules.turns_each + 1)
            moments += [agent.moment(round, self.topic, turn) for turn in turns if self.settings.sits_after(turn)]
            agent.turns_taken = turns[-1]
        return moments

    def _change_world(self, round: int, rules: Conversation) -> None:
        if rules.ties and round > 1:
            people = {agent.id: agent.persona for agent in self.roster.measured}
            traits = [one.id for one in self.settings.instrument.judged]
            self._ties.evolve(rules.ties, people, round, Random(self._seed_for(round, "ties")), traits)
        for event in self.settings.interventions:
            if event.round == round:
                self.roster.apply(event, self._ties, self.settings, self._models)
                self._new_topic = event.topic or self._new_topic

    def _regrouped(self, order: list[str], rules: Conversation, earlier: list[list[str]]) -> list[list[str]]:
        """Without `regroup`, a group stays for as long as its members are all there and connected."""
        free = set(order)
        kept = [
            group
            for group in ([] if rules.regroup else earlier)
            if free.issuperset(group) and len(group) <= rules.group_size and nx.is_connected(self.graph.subgraph(group))
        ]
        free.difference_update(*kept)
        return kept + form_groups(self.graph, [agent for agent in order if agent in free], rules.group_size)

    def _dialogue(self, round: int, rules: Conversation, group: list[str]) -> Dialogue:
        self._conversations += 1
        seed = self._seed_for(round, "dialogue", group[0])
        topic = self._new_topic or (rules.topics[seed % len(rules.topics)] if rules.topics else rules.topic)
        members = [self.roster.by_id[agent] for agent in group]
        return Dialogue(self.settings, rules, round, self._conversations, members, topic, seed, self._picker)

    async def _judge(self, dialogues: list[Dialogue]) -> list[Score]:
        turns = [
            (turn, talk.own_turns[turn["turn"]], around)
            for talk in dialogues
            for turn, around in self._windows.follow(talk.turns, self.settings)
        ]
        return list(chain.from_iterable(await self._each(lambda turn: self.observer.judge_turn(*turn), turns)))

    def _due(self, round: int, rules: Conversation | None) -> list[Moment]:
        """Return the sittings at the end of a round."""
        agents = [] if rules and rules.measure_every else self.roster.measured
        return [agent.moment(round, self.topic) for agent in agents]

    def _note_scores(self, rows: list[Score]) -> None:
        latest: dict[str, dict[str, dict[str, float | None]]] = {}
        for row in rows:
            latest.setdefault(row["agent"], {}).setdefault(row["method"], {})[row["trait"]] = row["score"]
        for name, scores in latest.items():
            agent = self.roster.by_id[name]
            agent.scores = agent.scores | scores  # A new dictionary, since a DataCollector keeps the old one.

    async def _ask(self, round: int, wave: str) -> list[dict[str, Any]]:
        found = await self._each(
            lambda agent: self.observer.interview(agent, round, self.topic, wave), self.roster.measured
        )
        return list(chain.from_iterable(found))

    async def _each(self, work: Callable[[Any], Awaitable[Any]], items: Sequence[Any]) -> list[Any]:
        """Do one stage of a round."""

        async def counted(item: Any) -> Any:
            result = await work(item)
            self._progress(1 / (self._stages * len(items)))
            return result

        self._progress(0 if items else 1 / self._stages)
        return await map_concurrently(
            counted, items, max(self.settings.model.at_once, self.settings.judge_spec.at_once)
        )

    def _rows(self, dialogues: list[Dialogue]) -> Rows:
        seats = [
            {
                "round": talk.round,
                "conversation": talk.number,
                "agent": member.id,
                "size": len(talk.members),
                "topic": talk.topic,
            }
            for talk in dialogues
            for member in talk.members
        ]
        rows: Rows = {AgentRow: list(self.roster.new_agent_rows()), GroupRow: seats}
        rows[MemoryRow] = list(self.roster.new_memory_rows())
        return rows | ({EdgeRow: self._ties.rows()} if self._ties.changed else {})


def _topics(settings: Settings) -> object:
    return settings.conversation and (settings.conversation.topic, settings.conversation.topics)
