"""What one agent has said, heard and been told, recalled by recency and relevance."""

import re
import sys
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from sandbox.llm.tokens import estimate_tokens
from sandbox.plugins import MEMORIES

RECENT = 24
"""How many of the latest memories are always weighed. Older ones are found by their words."""
_DECAY, _RELEVANCE = 0.85, 2.0
_PINNED = ("message", "reflection")
_COMMON = frozenset(
    "about all also and any are been but can could did does for from get had has have her here him his how its just "
    "like more not now one our out really she should some than that the their them then there they think this too "
    "very was were what when where which who why will with would you your".split()
)


def terms(text: str) -> frozenset[str]:
    """Return the stems of the words that carry meaning.

    >>> sorted(terms("The trains were late; that train always is."))
    ['alway', 'late', 'train']
    """
    words = re.findall(r"\w{3,}", text.casefold())
    return frozenset(sys.intern(word.removesuffix("s")[:5]) for word in words if word not in _COMMON)


@dataclass(frozen=True, slots=True)
class Memory:
    """One thing remembered. All who heard an utterance share one."""

    round: int
    kind: str
    """said, heard, reflection, message or experience."""
    text: str
    source: str | None = None
    """The id of whoever said it."""
    speaker: str = ""
    """Their name."""
    line: str = field(init=False)
    """As it stands in a prompt."""
    tokens: int = field(init=False)

    def __post_init__(self) -> None:
        lead = {
            "said": "You said",
            "heard": f"{self.speaker} said",
            "message": "You were told",
            "reflection": "You thought",
        }
        object.__setattr__(self, "line", f'{lead[self.kind]}: "{self.text}"' if self.kind in lead else self.text)
        object.__setattr__(self, "tokens", estimate_tokens(self.line))


class MemoryStore(Protocol):
    """One agent's memories, numbered from 0 in the order added. A plug-in is a class of this shape."""

    def add(self, memory: Memory) -> None: ...

    def recall(self, cue: str, tokens: int) -> Sequence[int]:
        """Return the numbers of the memories to put in a prompt, best first. It must change nothing."""


class RecentRelevant:
    """Ranks by recency plus words shared with the cue (after Park et al., 2023), in time that does not grow.

    The newest message and the newest reflection come first. Seeded experiences are always weighed.
    """

    def __init__(self) -> None:
        self._count = 0
        self._recent: deque[tuple[int, tuple[str, ...]]] = deque()
        self._experiences: list[tuple[int, tuple[str, ...]]] = []
        self._latest_with: dict[str, int] = {}
        self._pinned: dict[str, int] = {}

    def add(self, memory: Memory) -> None:
        entry = (self._count, _stems(memory.text))
        (self._experiences if memory.kind == "experience" else self._recent).append(entry)
        if memory.kind in _PINNED:
            self._pinned[memory.kind] = self._count
        if len(self._recent) > RECENT:
            number, words = self._recent.popleft()
            self._latest_with.update(dict.fromkeys(words, number))
        self._count += 1

    def recall(self, cue: str, tokens: int) -> Sequence[int]:
        if not self._count:
            return ()
        wanted = terms(cue)
        worth = _RELEVANCE / max(len(wanted), 1)
        scores = {number: worth * len(wanted.intersection(words)) for number, words in self._experiences}
        for age, (number, words) in enumerate(reversed(self._recent)):
            scores[number] = _DECAY**age + worth * len(wanted.intersection(words))
        for word in self._latest_with.keys() & wanted:
            number = self._latest_with[word]
            scores[number] = scores.get(number, 0) + worth
        scores |= dict.fromkeys(self._pinned.values(), float("inf"))
        return sorted(scores, key=lambda number: (scores[number], number), reverse=True)


@lru_cache(maxsize=256)
def _stems(text: str) -> tuple[str, ...]:
    """Cached, so that a group's members share one copy."""
    return tuple(terms(text))


class Recollection:
    """An agent's memories and the store that ranks them. It keeps the budget, whatever the store returns."""

    def __init__(self, store: MemoryStore) -> None:
        self.all: list[Memory] = []
        self._store = store

    def add(self, memory: Memory) -> None:
        self.all.append(memory)
        self._store.add(memory)

    def recall(self, cue: str, tokens: int) -> list[int]:
        """Return the numbers of the best memories that fit, oldest first."""
        chosen: dict[str, int] = {}
        for number in self._store.recall(cue, tokens):
            memory = self.all[number]
            if memory.tokens <= tokens and memory.line not in chosen:
                chosen[memory.line] = number
                tokens -= memory.tokens
        return sorted(chosen.values())

    def lines(self, numbers: Sequence[int]) -> tuple[str, ...]:
        return tuple(self.all[number].line for number in numbers)


MEMORIES.register("recent_relevant", RecentRelevant)
