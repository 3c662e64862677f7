"""The method of format 1: its pack of wording, and the values that its runs had for keys added or changed since."""

from functools import cache
from typing import Any

import yaml

from sandbox.files.packs import FORMAT_1, SHIPPED


@cache
def _format_1_values() -> dict[str, Any]:
    files = sorted((SHIPPED / FORMAT_1 / "settings").glob("*.yaml"))
    return {key: value for file in files for key, value in yaml.safe_load(file.read_bytes()).items()}


def with_format_1_method(settings: dict[str, Any]) -> dict[str, Any]:
    """Return settings, as data, in which each key that is not given has the value of format 1.

    >>> with_format_1_method({"name": "old"})["language"], with_format_1_method({"language": "de"})["language"]
    ('format1', 'de')
    """
    for dotted, value in _format_1_values().items():
        settings = _filled(settings, dotted.split("."), value)
    return settings


def _filled(block: dict[str, Any], keys: list[str], value: Any) -> dict[str, Any]:
    """A block that is not in use stays so."""
    key, *inner = keys
    if not inner:
        return block | {key: block.get(key, value)}
    return block | {key: _filled(block[key], inner, value)} if isinstance(block.get(key), dict) else block
