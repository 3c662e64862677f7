"""One reading of a file of people for all the conditions that name it."""

from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from sandbox.personas.people import People
from sandbox.personas.respondents import RespondentFile, Roles
from sandbox.personas.traits import known

_SMALL_BYTES = 1_000_000
"""A small file can be read and saved again within one tick of the clock, so its content is compared too."""


@dataclass(frozen=True)
class Reading:
    people: People
    roles: Roles


_IN_USE: WeakValueDictionary[object, Reading] = WeakValueDictionary()


def read_once(file: RespondentFile) -> Reading:
    """Return the people of a file. While they are in use, an unchanged file is not read again."""
    status, constructs = file.path.stat(), known(file.constructs)
    content = hash(file.path.read_bytes()) if file.path.is_file() and status.st_size < _SMALL_BYTES else None
    names = (constructs.words.given_names, constructs.words.family_names, *constructs.known)
    key = (repr(replace(file, constructs=None)), names, status.st_mtime_ns, status.st_size, content)
    if (reading := _IN_USE.get(key)) is None:
        reading = _IN_USE[key] = Reading(*file.read())
    return reading
