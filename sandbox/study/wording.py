"""Giving a study the wording and method that its folder began with."""

from dataclasses import replace
from pathlib import Path

from sandbox.files.documents import Document
from sandbox.files.packs import Pack, load_pack
from sandbox.scenario.design import Scenario
from sandbox.scenario.settings import Settings
from sandbox.store.legacy import with_format_1_method
from sandbox.store.manifest import Manifest


def in_format_1(scenario: Scenario) -> Scenario:
    """Return the scenario with the values of format 1 for all that it leaves unsaid."""
    conditions = {
        name: Document(with_format_1_method(settings.model_dump(exclude_unset=True)), name).validate(Settings)
        for name, settings in scenario.conditions.items()
    }
    return replace(scenario, conditions=conditions)


class PackCopies:
    """Points settings at whole copies of their packs. A shipped pack that the folder has a copy of is not read."""

    def __init__(self, folder: Path, old: Manifest | None, scratch: Path) -> None:
        self._scratch = scratch
        self.copies: dict[str | Path, Path] = {name: folder / copy for name, copy in (old.packs if old else {}).items()}

    def frozen(self, settings: Settings) -> Settings:
        language = settings.language
        if language not in self.copies:
            self.copies[language] = self._copy(load_pack(language))
        return settings.model_copy(update={"language": self.copies[language]})

    def _copy(self, pack: Pack) -> Path:
        if pack.about.copied:
            return pack.folder
        pack.copy_to(target := self._scratch / str(len(self.copies)) / pack.folder.name)
        return target
