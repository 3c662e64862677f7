"""Prompt templates: Jinja files beside the code that uses them, which a scenario can replace by name."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment

from sandbox.errors import InputError, suggest
from sandbox.files.text import read_text

_ENVIRONMENT = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_ENVIRONMENT.globals.clear()  # Prompts need none, and copying them is most of the cost of a render.


@cache
def shipped_templates() -> dict[str, Path]:
    """Return every `sandbox/PACKAGE/prompts/NAME.jinja` by name."""
    return {path.stem: path for path in sorted(Path(__file__).parents[1].glob("*/prompts/*.jinja"))}


@cache
def _shipped(name: str) -> Template:
    return _ENVIRONMENT.from_string(shipped_templates()[name].read_text(encoding="utf-8"))


def _replacement(name: str, path: Path) -> Template:
    if name not in shipped_templates():
        raise InputError(f"there is no prompt named {name!r}", suggest(name, shipped_templates()))
    try:
        return _ENVIRONMENT.from_string(read_text(path, 100_000))
    except TemplateError as error:
        where = f"{path}:{getattr(error, 'lineno', 1)}"
        raise InputError(f"this is not a valid template ({error})", "See Jinja's syntax", where) from None


def template_variables(name: str) -> list[str]:
    """Return the names that the shipped template reads."""
    source = shipped_templates()[name].read_text(encoding="utf-8")
    return sorted(meta.find_undeclared_variables(_ENVIRONMENT.parse(source)))


class Templates:
    """Renders prompts by name. Values are data: braces in them are never evaluated."""

    def __init__(self, overrides: Mapping[str, Path] | None = None) -> None:
        self._paths = dict(overrides or {})
        self._overrides = {name: _replacement(name, path) for name, path in self._paths.items()}

    def render(self, template: str, /, **values: object) -> str:
        """Return the named prompt, filled in and stripped of outer white space."""
        if template not in self._overrides:
            return _shipped(template).render(values).strip()
        try:
            return self._overrides[template].render(values).strip()
        except (TemplateError, TypeError) as error:
            fix = f"It can use: {', '.join(sorted(values))}"
            raise InputError(f"the template failed ({error})", fix, str(self._paths[template])) from None
