"""Python's search for garbage, which by default takes a seventh of a large survey's time and stalls calls in flight."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS_A_COLLECTION = 50_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    before = gc.get_threshold()
    gc.set_threshold(NEW_OBJECTS_A_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*before)
