"""Parts that users can add, from Python or from an entry point, without editing the package."""

from importlib.metadata import entry_points
from typing import Any, Generic, TypeVar

from sandbox.errors import InputError, suggest

PartT = TypeVar("PartT")


class Registry(Generic[PartT]):
    """Parts of one kind by name. A package adds to it through the entry-point group `sandbox.KIND`."""

    def __init__(self, kind: str, parts: dict[str, PartT] | None = None, built_in: tuple[str, ...] = ()) -> None:
        """`built_in` names the parts that a higher layer of the package registers when it is imported."""
        self._kind, self._parts, self._built_in = kind, dict(parts or {}), built_in

    def register(self, name: str, part: PartT) -> None:
        """Make a part available to scenarios under a name."""
        self._parts[name] = part

    def get(self, name: str) -> PartT:
        if name not in self._parts:
            installed = entry_points(group=f"sandbox.{self._kind}")
            if name not in installed.names:
                fix = suggest(name, dict.fromkeys([*self._built_in, *self._parts, *installed.names]))
                raise InputError(
                    f"there is no {name!r} among the {self._kind.replace('_', ' ')}",
                    fix if self._built_in or self._parts else "Register it first",
                )
            self._parts[name] = installed[name].load()
        return self._parts[name]

    def known(self, name: str) -> str:
        """Return a name, or fail a scenario's validation."""
        try:
            if name not in self._built_in:
                self.get(name)
        except InputError as error:
            raise ValueError(error.fix) from None
        return name


JUDGES: Registry[Any] = Registry("judges")
"""Functions from a text to scores on 1 to 7 by trait. A scenario names one as `plugin:NAME`."""
RULES: Registry[Any] = Registry("rules")
"""Functions from a text to true, false, a score on 1 to 7, or None. A construct names one as its `function`."""
MEMORIES: Registry[Any] = Registry("memories", built_in=("recent_relevant",))
"""Classes shaped like `MemoryStore`."""
TURN_POLICIES: Registry[Any] = Registry("turn_policies", built_in=("order", "random", "addressed", "volunteer"))
"""Functions from a `Floor` to its next speaker."""
