"""What passes between a call and the network."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor

from sandbox.llm.interface import Reply


@dataclass(eq=False)
class Lane:
    """A sequence of tokens that wants the logits of its next one."""

    tokens: list[int]
    room: int = 0
    """How many tokens may yet be appended. A lane with room keeps its keys and values between passes."""
    exact: list[int] = field(default_factory=list)
    """Tokens whose logits are worked out in float32, because a measurement rests on their differences."""
    read: int = 0
    """How many tokens the network has read."""
    cached: int = 0
    """How many of them it knew from another prompt."""
    memory: Any = None
    """Their keys and values, in the network's own form."""


Job = Generator[list[Lane], list[Tensor], Reply]
"""A call in progress: it yields lanes, is sent their logits, and in the end returns the reply."""
