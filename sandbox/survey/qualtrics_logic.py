"""The earlier path of `sandbox.survey.qualtrics.logic`."""

from sandbox.survey.qualtrics.logic import Logic
from sandbox.survey.qualtrics.rules import Rule

__all__ = ["Logic", "Rule"]
