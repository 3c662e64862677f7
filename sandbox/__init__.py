"""Persona Sandbox: studies on simulated people. Each name is imported at first use, so the command starts quickly."""

from importlib import import_module
from typing import Any

_HOMES = {
    "run_study": "study.runner",
    "Execution": "study.runner",
    "load_scenario": "scenario.design",
    "estimate": "study.estimate",
    "open_simulation": "study.notebook",
    "Simulation": "engine.simulation",
    "Run": "store.run",
    "fork_run": "study.fork",
    "replay": "study.replay",
    "rejudge": "study.rejudge",
    "export": "study.export",
    "respondents": "study.export",
    "write_report": "report.page",
    "ModelSpec": "llm.spec",
    "score_texts": "study.scoring",
    "read_ratings": "study.scoring",
    "rating_agreement": "analysis.agreement",
    "Drift": "analysis.drift",
    "Comparison": "analysis.comparison",
    "prediction_powered": "analysis.powered",
    "treatment_effects": "analysis.effects",
    "wave_changes": "analysis.effects",
    "open_models": "study.session",
    "load_persona": "personas.persona",
    "Bench": "psyplay.bench",
    "read_profile": "characters.profile",
    "write_experiences": "characters.experiences",
    "Training": "characters.training",
    "train_character": "characters.training",
    "Interview": "characters.interview",
    "audit": "characters.audit.summary",
    "JUDGES": "plugins",
    "MEMORIES": "plugins",
    "TURN_POLICIES": "plugins",
    "NETWORKS": "scenario.network",
    "SandboxError": "errors",
    "InputError": "errors",
    "Stopped": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sandbox' has no attribute {name!r}")
    return getattr(import_module(f"sandbox.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
