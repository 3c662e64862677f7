"""Persona Sandbox: studies on simulated people. `__init__.pyi` lists the public names.

Each is imported at first use, so the command starts quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
