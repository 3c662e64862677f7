"""Embedded models, run in this process with transformers. Importing this package does not import torch."""

from sandbox.llm.local.backend import LocalBackend

__all__ = ["LocalBackend"]
