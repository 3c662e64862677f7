"""Parts that users can add, from Python or from an entry point, without editing the package."""

from importlib.metadata import entry_points
from typing import Generic, TypeVar

from sandbox.errors import InputError, suggest

PartT = TypeVar("PartT")


class Registry(Generic[PartT]):
    """Parts of one kind by name. A package adds to it through the entry-point group `sandbox.KIND`."""

    def __init__(self, kind: str, parts: dict[str, PartT] | None = None) -> None:
        self._kind, self._parts = kind, dict(parts or {})

    def register(self, name: str, part: PartT) -> None:
        """Make a part available to scenarios under a name."""
        self._parts[name] = part

    def get(self, name: str) -> PartT:
        if name not in self._parts:
            installed = entry_points(group=f"sandbox.{self._kind}")
            if name not in installed.names:
                fix = suggest(name, [*self._parts, *installed.names])
                raise InputError(f"there is no {name!r} among the {self._kind.replace('_', ' ')}", fix)
            self._parts[name] = installed[name].load()
        return self._parts[name]
