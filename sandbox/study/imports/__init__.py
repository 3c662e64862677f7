"""Runs from transcripts that were made elsewhere."""
