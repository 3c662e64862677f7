"""Bytes into text."""

from pathlib import Path

from charset_normalizer import from_bytes

from sandbox.errors import InputError


def read_text(path: Path, max_bytes: int = 200_000_000) -> str:
    """Return a user's text file, in whichever common encoding it was saved."""
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"the file is past the limit of {max_bytes:,} bytes", "Use a smaller file", str(path))
        decoded = from_bytes(path.read_bytes(), threshold=1.0, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror})", "Check the path", str(path)) from error
    if decoded is None:
        raise InputError("the file is not text", "Save it as UTF-8", str(path))
    return str(decoded)
