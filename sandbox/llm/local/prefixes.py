"""Keys and values of recent prompts, so that a beginning which comes again is not read again."""

from itertools import takewhile
from operator import eq

from torch import Tensor

_MOST_ENTRIES = 64


def shared_length(first: list[int], second: list[int]) -> int:
    """Return how many tokens two sequences share at their start.

    >>> shared_length([5, 6, 7], [5, 6, 9, 7])
    2
    """
    return sum(takewhile(bool, map(eq, first, second)))


class PrefixCache:
    """Holds at most `max_bytes`, dropping the least recently stored."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._entries: list[tuple[str, list[int], Tensor]] = []

    def longest(self, adapter: str, tokens: list[int]) -> tuple[int, Tensor | None]:
        """Return the length of the longest known beginning of `tokens`, and a memory that starts with it."""
        matches = [(shared_length(tokens, known), memory) for name, known, memory in self._entries if name == adapter]
        return max(matches, key=lambda match: match[0], default=(0, None))

    def store(self, adapter: str, tokens: list[int], memory: Tensor) -> None:
        self._entries.append((adapter, list(tokens), memory))
        while len(self._entries) > _MOST_ENTRIES or sum(entry[2].nbytes for entry in self._entries) > self._max_bytes:
            del self._entries[0]
