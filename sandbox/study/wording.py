"""Giving a study the wording and method that its folder began with."""

from dataclasses import replace
from pathlib import Path

from sandbox.errors import warn
from sandbox.files.documents import Document
from sandbox.files.output import write_yaml
from sandbox.files.packs import Pack, load_pack
from sandbox.scenario.design import Scenario
from sandbox.scenario.settings import Settings
from sandbox.scenario.sittings import Sittings
from sandbox.store.legacy import with_format_1_method
from sandbox.store.manifest import Manifest


def in_format_1(scenario: Scenario) -> Scenario:
    """Return the scenario with the values of format 1 for all that it leaves unsaid. Each model was its own judge."""
    conditions = {}
    for name, settings in scenario.conditions.items():
        added = {"judge": scenario.lent_judge, "quick_judge": scenario.settled_quick}
        given = settings.model_dump(exclude_unset=True, exclude={key for key, names in added.items() if name in names})
        conditions[name] = Document(with_format_1_method(given), name).validate(Settings)
    return replace(scenario, conditions=conditions)


def with_full_sittings(scenario: Scenario) -> Scenario:
    """Return the scenario as a folder from before `sittings` plays it, since ready studies have gained that key."""
    if all(settings.sittings == Sittings() for settings in scenario.conditions.values()):
        return scenario
    warn("this folder began with the whole questionnaire in every round, and keeps it. `sittings` needs a new --out.")
    conditions = {name: one.model_copy(update={"sittings": Sittings()}) for name, one in scenario.conditions.items()}
    return replace(scenario, conditions=conditions)


def record_constructs(scenario: Scenario, folder: Path) -> None:
    """Write the user's own constructs by condition, with the anchors and items that were derived for them."""
    own = {
        name: [settings.instrument[one.id].model_dump(mode="json", exclude_defaults=True) for one in listed]
        for name, settings in scenario.conditions.items()
        if (listed := [one for one in settings.constructs if not isinstance(one, str)])
    }
    if own:
        write_yaml(own, folder / "constructs.yaml")


class PackCopies:
    """Points settings at whole copies of their packs. A shipped pack that the folder has a copy of is not read."""

    def __init__(self, folder: Path, old: Manifest | None, scratch: Path) -> None:
        self._scratch = scratch
        self.copies: dict[str | Path, Path] = {name: folder / copy for name, copy in (old.packs if old else {}).items()}

    def frozen(self, settings: Settings) -> Settings:
        language = settings.language
        if language not in self.copies:
            self.copies[language] = self._copy(load_pack(language))
        copy = settings.model_copy(update={"language": self.copies[language]})
        for cached in ("templates", "instrument"):
            vars(copy).pop(cached, None)
        return copy

    def _copy(self, pack: Pack) -> Path:
        if pack.about.copied:
            return pack.folder
        pack.copy_to(target := self._scratch / str(len(self.copies)) / pack.folder.name)
        return target
