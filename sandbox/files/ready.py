"""Where the ready scenarios and personas are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "ready" if (_PACKAGE / "ready").is_dir() else _PACKAGE.parent

READY_SCENARIOS = _ROOT / "scenarios"
READY_PERSONAS = _ROOT / "personas"
