"""The kinds of answer. Each has one class, which knows its keys, its checks, its values and its columns."""

from sandbox.scenario.kinds.base import Item
from sandbox.scenario.kinds.lists import ConstantSum, Multiple, Ranking
from sandbox.scenario.kinds.numbers import Number, Scale
from sandbox.scenario.kinds.single import Choice, OpenText

KINDS: dict[str, type[Item]] = {
    one.kind: one for one in (Choice, Multiple, Scale, Number, Ranking, OpenText, ConstantSum)
}
