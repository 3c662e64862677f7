"""Bytes into text."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from charset_normalizer import from_bytes

from sandbox.errors import InputError, warn

GUESS = "guess"
"""In place of an encoding: the likeliest of UTF-8, UTF-16 and Windows-1252, even for a file that is valid UTF-8."""
_USUAL = "cp1252"
_NAME_IT = "as UTF-8, or for a table of people name its `encoding` (--encoding), such as cp1250"


def check_encoding(name: str) -> str:
    """Return the name, or raise a ValueError unless it is a text encoding."""
    try:
        "a".encode(_USUAL if name == GUESS else name)
    except (LookupError, ValueError):
        raise ValueError("Give the name of an encoding, such as utf-8, cp1250, cp1251 or shift_jis") from None
    return name


def read_text(path: Path, max_bytes: int = 200_000_000, encoding: str | None = None) -> str:
    """Return a user's text file. One that is not Unicode is read as `encoding`, or else as Windows-1252."""
    return read_encoded(path, max_bytes, encoding)[0]


def read_encoded(path: Path, max_bytes: int, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, and the name of its encoding if that is not Unicode."""
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"the file is past the limit of {max_bytes:,} bytes", "Use a smaller file", str(path))
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror})", "Check the path", str(path)) from error
    if encoding != GUESS and b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig"), ""
    if encoding and encoding != GUESS and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _decoded(data, encoding, path), encoding
    found = from_bytes(data, threshold=1.0, cp_isolation=["utf_8", "utf_16", _USUAL]).best()
    if found is None:
        raise InputError("the file is not text in a usual encoding", f"Save it {_NAME_IT}", str(path))
    if found.encoding != "utf_8" and not found.bom and not data.isascii():
        example = next((word for word in re.split(r"[,;\s]", str(found)) if not word.isascii()), "")[:30]
        name = "Windows-1252" if found.encoding == _USUAL else "UTF-16"
        warn(f"{path} was read as {name} ({found.encoding}), giving {example!r}. If that is wrong, save it {_NAME_IT}.")
    return str(found), "Windows-1252" if found.encoding == _USUAL and not data.isascii() else ""


def _decoded(data: bytes, encoding: str, path: Path) -> str:
    try:
        return data.decode(check_encoding(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"this line is not {encoding}", "Name another `encoding`", f"{path}:{line}") from None
    except ValueError as error:
        raise InputError(f"there is no encoding {encoding!r}", str(error)) from None
