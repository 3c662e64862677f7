"""Bytes into text."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from sandbox.errors import InputError, warn

_USUAL = "cp1252"
_NAME_IT = "save it as UTF-8, or for a table of people name its `encoding` (--encoding), such as cp1250"


def check_encoding(name: str) -> str:
    """Return the name, or raise a ValueError unless it is a text encoding."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError("Give the name of an encoding, such as utf-8, cp1250, cp1251 or shift_jis") from None
    return name


def read_text(path: Path, max_bytes: int = 200_000_000, encoding: str | None = None) -> str:
    """Return a user's text file. One that is not Unicode is read as `encoding`, or else as Windows-1252."""
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"the file is past the limit of {max_bytes:,} bytes", "Use a smaller file", str(path))
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror})", "Check the path", str(path)) from error
    found = from_bytes(data, threshold=1.0, cp_isolation=["utf_8", "utf_16", _USUAL]).best()
    if encoding and not (found and (found.bom or (found.encoding == "utf_8" and not data.isascii()))):
        return _decoded(data, encoding, path)
    if found is None:
        raise InputError("the file is not text in a usual encoding", _NAME_IT.replace("save", "Save"), str(path))
    if found.encoding != "utf_8" and not found.bom and not data.isascii():
        example = next((word for word in re.split(r"[,;\s]", str(found)) if not word.isascii()), "")[:30]
        name = "Windows-1252" if found.encoding == _USUAL else "UTF-16"
        warn(f"{path} was read as {name} ({found.encoding}), which gives {example!r}. If that is wrong, {_NAME_IT}.")
    return str(found)


def _decoded(data: bytes, encoding: str, path: Path) -> str:
    try:
        return data.decode(check_encoding(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"this line is not {encoding}", "Name another `encoding`", f"{path}:{line}") from None
    except ValueError as error:
        raise InputError(f"there is no encoding {encoding!r}", str(error)) from None
