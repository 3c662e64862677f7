"""Imports a Qualtrics survey (.qsf). `importing` is the way in, and `flow` walks the survey."""

from sandbox.survey.qualtrics.importing import MAX_BYTES, import_survey

__all__ = ["MAX_BYTES", "import_survey"]
