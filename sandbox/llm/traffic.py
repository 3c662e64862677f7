"""Whether a process is still making calls that no batch holds."""

from dataclasses import dataclass


@dataclass
class Traffic:
    """While such calls go on, they may lead to more measurements, for which a batch should wait."""

    begun: int = 0
    ended: int = 0

    def has_been_quiet(self, begun_before: int) -> bool:
        return begun_before == self.begun == self.ended
