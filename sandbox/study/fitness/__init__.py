"""Whether a model is fit for a study, in a few dozen calls."""

from sandbox.study.fitness.probe import probe_model

__all__ = ["probe_model"]
