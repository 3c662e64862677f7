"""Write the reference pages and the JSON Schema from the code. Usage: make reference"""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from typer.main import get_command

from sandbox.cli.main import app
from sandbox.files.templates import shipped_templates, template_variables
from sandbox.scenario.design import ScenarioFile
from sandbox.scenario.json_schema import scenario_schema
from sandbox.store.tables import NOT_EXPORTED, TABLES

NOTICE = "`make reference` writes this page from the code."
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "max_length": "length at most"}


def _blocks_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _blocks_in(inner)


def _key_row(name: str, field: FieldInfo) -> str:
    default = field.default
    is_plain = isinstance(default, str | int | float | tuple) and default not in ("", ())
    shown = "required" if field.is_required() else f"`{json.dumps(default)}`" if is_plain else ""
    bounds = [
        f"{words} {getattr(rule, key):,}"
        for rule in field.metadata
        for key, words in _BOUNDS.items()
        if getattr(rule, key, None) is not None
    ]
    links = [f"See [{block.__name__}](#{block.__name__.lower()})." for block in _blocks_in(field.annotation)]
    return f"| `{name}` | {shown} | {', '.join(bounds)} | {' '.join([*(field.description or '').split(), *links])} |"


def keys_page() -> Iterator[str]:
    yield f"# Scenario keys\n\n{NOTICE} Paths are relative to the file that names them."
    yield "For an editor, use [scenario.schema.json](scenario.schema.json), which `sandbox schema` prints."
    blocks: list[type[BaseModel]] = [ScenarioFile]
    for block in blocks:
        yield f"\n## {block.__name__}\n\n{inspect.getdoc(block)}\n"
        yield "| key | default | limits | meaning |\n|---|---|---|---|"
        for name, field in block.model_fields.items():
            yield _key_row(name, field)
            blocks += [inner for inner in _blocks_in(field.annotation) if inner not in blocks]
    yield "\n## Prompts\n\n`prompts: {NAME: FILE}` replaces a Jinja template. Each can read these values.\n"
    yield "| name | values |\n|---|---|"
    for name, path in shipped_templates().items():
        if path.parents[1].name != "tools":
            yield f"| `{name}` | {', '.join(template_variables(name))} |"


def _command(name: str, command: Any) -> Iterator[str]:
    for inner, one in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {inner}", one)
    if not hasattr(command, "commands"):
        yield f"\n## {name}\n\n{command.help}\n"
        for option in command.params:
            spelt = ", ".join(option.opts) if option.param_type_name == "option" else option.name.upper()
            default = f"Default: {option.default}." if option.default not in (None, False, "", Path()) else ""
            yield f"- `{spelt}` {option.help or ''} {default}".rstrip()


def commands_page() -> Iterator[str]:
    yield f"# Commands and tables\n\n{NOTICE} Data goes to standard output, and progress to standard error."
    yield "Exit codes: 0 done; 2 bad input, nothing started; 3 stopped, and the same command resumes; 1 a bug."
    yield "`sandbox --install-completion` sets up your shell."
    yield from _command("sandbox", get_command(app))
    yield "\n## Tables\n\nEach starts with `condition, replicate`. Round 0 is the baseline."
    yield "`facts` becomes a column for each fact.\n"
    yield "| table | columns |\n|---|---|"
    for name, table in TABLES.items():
        yield f"| `{name}` | {', '.join(column for column in table.model_fields if column not in NOT_EXPORTED)} |"


def pages() -> dict[Path, str]:
    texts = {
        "keys.md": keys_page(),
        "commands.md": commands_page(),
        "scenario.schema.json": [json.dumps(scenario_schema(), indent=1)],
    }
    return {Path(__file__).with_name(name): "\n".join(lines) + "\n" for name, lines in texts.items()}


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, "utf-8")
