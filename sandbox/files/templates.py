"""Prompt templates: the Jinja files of a pack, which a scenario can replace by name."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment

from sandbox.errors import InputError, suggest
from sandbox.files.packs import ENGLISH, SHIPPED, Pack, WordsT, load_pack
from sandbox.files.text import read_text

_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_ENVIRONMENT.globals.clear()  # Prompts need none, and copying them is most of the cost of a render.
_MAX_BYTES = 100_000


def shipped_templates() -> dict[str, Path]:
    """Return every English template by name."""
    return {path.stem: path for path in sorted((SHIPPED / ENGLISH).rglob("*.jinja"))}


def template_variables(name: str) -> list[str]:
    """Return the names that the shipped template reads."""
    source = shipped_templates()[name].read_text(encoding="utf-8")
    return sorted(meta.find_undeclared_variables(_ENVIRONMENT.parse(source)))


@lru_cache(maxsize=512)
def _compiled(source: str) -> Template:
    return _ENVIRONMENT.from_string(source)


def _read_template(path: Path) -> Template:
    try:
        return _compiled(read_text(path, _MAX_BYTES))
    except TemplateError as error:
        where = f"{path}:{getattr(error, 'lineno', 1)}"
        raise InputError(f"this is not a valid template ({error})", "See Jinja's syntax", where) from None


class Templates:
    """A pack's prompts and words. Values are data: braces in them are never evaluated."""

    def __init__(self, overrides: Mapping[str, Path] | None = None, pack: Pack | None = None) -> None:
        self.pack = pack or load_pack()
        self._paths = dict(overrides or {})
        for name in self._paths.keys() - shipped_templates().keys() if self._paths else ():
            raise InputError(f"there is no prompt named {name!r}", suggest(name, shipped_templates()))
        self._templates = {name: _read_template(path) for name, path in self._paths.items()}

    def words(self, schema: type[WordsT]) -> WordsT:
        """Return one of the pack's files of words."""
        return self.pack.words(schema)

    def render(self, template: str, /, **values: object) -> str:
        """Return the named prompt, filled in and stripped of outer white space."""
        try:
            return self._template(template).render(values).strip()
        except (TemplateError, TypeError) as error:
            fix = f"It can use: {', '.join(sorted(values))}"
            raise InputError(f"the template failed ({error})", fix, str(self._paths[template])) from None

    def check(self) -> None:
        """Refuse a pack with a missing or faulty file."""
        self.pack.check()
        for name in self.pack.files:
            if name.endswith(".jinja"):
                self._template(Path(name).stem)

    def _template(self, name: str) -> Template:
        if name not in self._templates:
            self._paths[name] = self.pack.path(f"prompts/{name}.jinja")
            self._templates[name] = _read_template(self._paths[name])
        return self._templates[name]
