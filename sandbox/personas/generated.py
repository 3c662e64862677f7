"""People drawn from a seed."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from random import Random

import numpy as np

from sandbox.personas.persona import Persona
from sandbox.personas.traits import HIGHEST, LOWEST, MIDPOINT, TRAITS

CORRELATIONS = (
    (1.00, 0.20, 0.21, 0.15, -0.09),
    (0.20, 1.00, 0.26, 0.26, -0.23),
    (0.21, 0.26, 1.00, 0.46, -0.22),
    (0.15, 0.26, 0.46, 1.00, -0.19),
    (-0.09, -0.23, -0.22, -0.19, 1.00),
)
"""Between the scale scores of the 2,800 people in the `bfi` data of the R package psych, in the order of TRAITS."""
SPREAD = 1.6

# Given names that imply no gender, so that a name never contradicts a respondent's facts.
_GIVEN = (
    "Alex Sam Robin Jordan Casey Morgan Taylor Jamie Riley Avery Quinn Drew Kai Noor Sasha Remy Jules Dana Ari Lee "
    "Charlie Frankie Jesse Kim Pat Rowan Sage Shay Toni Val Yuki Kiran Eden Blair Cameron Devon Ellis Hayden Lou "
    "Nico"
).split()
_FAMILY = (
    "Adams Baker Chen Diaz Evans Fischer Garcia Haddad Ito Jones Khan Lopez Meyer Nguyen Okafor Patel Reyes Rossi "
    "Silva Smith Tanaka Usman Varga Walsh Young"
).split()
_OCCUPATIONS = (
    "nurse teacher electrician accountant cook driver designer engineer shopkeeper librarian gardener pharmacist "
    "mechanic clerk programmer plumber journalist cashier carpenter receptionist"
).split()


def names(seed: int) -> Iterator[str]:
    """Yield distinct names without end: given names, then full names, then numbered ones."""
    random = Random(seed)
    yield from random.sample(_GIVEN, len(_GIVEN))
    full = [" ".join(pair) for pair in product(_GIVEN, _FAMILY)]
    yield from random.sample(full, len(full))
    for number in count(2):
        yield from (f"{name} {number}" for name in full)


def draw_traits(size: int, seed: int) -> list[dict[str, float]]:
    """Return correlated normal traits around the midpoint, in half points. A longer list starts with a shorter one."""
    normal = np.random.default_rng(seed).standard_normal((size, len(TRAITS))) @ np.linalg.cholesky(CORRELATIONS).T
    values = (np.round(2 * (MIDPOINT + SPREAD * normal)) / 2).clip(LOWEST, HIGHEST)
    return [dict(zip(TRAITS, row, strict=True)) for row in values.tolist()]


def generate_people(ids: Sequence[str], seed: int) -> list[Persona]:
    """Return a person with a name, traits, an age and an occupation for each id."""
    random = Random(seed + 1)
    return [
        Persona(agent, name, traits, {"age": str(random.randint(21, 66)), "occupation": random.choice(_OCCUPATIONS)})
        for agent, name, traits in zip(ids, names(seed), draw_traits(len(ids), seed), strict=False)
    ]
