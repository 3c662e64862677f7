"""Persona Sandbox: studies on simulated people."""
