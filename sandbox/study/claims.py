"""Which worker pays for a request that several want."""

from collections import defaultdict

from sandbox.store.sharing import SharedChoices
from sandbox.study.link import Answer


class Claims:
    """The first to claim a request asks it. The rest get its answer, or if it has none their own turn."""

    def __init__(self, shared: SharedChoices) -> None:
        self._shared = shared
        self._queues: dict[str, list[str]] = {}
        """By request, the attempts that want it. The first is asking."""
        self._answers: dict[str, dict[str, Answer]] = defaultdict(dict)

    def claim(self, attempt: str, key: str) -> None:
        self._queues.setdefault(key, []).append(attempt)
        if len(self._queues[key]) == 1:
            self._settle(key)

    def release(self, attempt: str, key: str) -> None:
        if attempt in (queue := self._queues.get(key, [])):
            was_asking = queue[0] == attempt
            queue.remove(attempt)
            if was_asking:
                self._settle(key)

    def release_all(self, attempt: str) -> None:
        for key in list(self._queues):
            self.release(attempt, key)
        self._answers.pop(attempt, None)

    def take_answers(self, attempt: str) -> dict[str, Answer]:
        return self._answers.pop(attempt, {})

    def _settle(self, key: str) -> None:
        if (known := self._shared.find(key)) or not self._queues[key]:
            for attempt in self._queues.pop(key):
                self._answers[attempt][key] = known and (known.probabilities, known.sent)
        else:
            self._answers[self._queues[key][0]][key] = None
