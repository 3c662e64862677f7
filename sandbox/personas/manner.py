"""How each pole of a trait shows in talk. Small models act on this, where adjectives alone are only recited."""

from collections.abc import Mapping
from typing import NamedTuple

from sandbox.personas.traits import MIDPOINT, worded_traits


class Manner(NamedTuple):
    adverb: str
    habit: str


MANNERS = {
    ("openness", True): Manner("dreamily", "wonders about unusual ideas and imagines new possibilities"),
    ("openness", False): Manner("stubbornly", "hates change and sticks to the old, usual way"),
    ("conscientiousness", True): Manner("methodically", "makes careful plans, lists and schedules"),
    ("conscientiousness", False): Manner("lazily", "can't be bothered, forgets things and shrugs it off"),
    ("extraversion", True): Manner("excitedly", "bursts with energy and loves fun with other people"),
    ("extraversion", False): Manner("shyly", "says little and would rather be alone"),
    ("agreeableness", True): Manner("warmly", "cares how others feel and offers to help"),
    ("agreeableness", False): Manner("rudely", "sneers at others and bluntly says they are wrong"),
    ("neuroticism", True): Manner("nervously", "worries and fears that everything will go wrong"),
    ("neuroticism", False): Manner("calmly", "feels at ease and is sure that all will be fine"),
}
"""By trait, and by whether the pole is the high one."""


def manners(traits: Mapping[str, float], most: int = 5) -> list[Manner]:
    """Return the manners of the most marked traits."""
    return [MANNERS[trait, traits[trait] > MIDPOINT] for trait in worded_traits(traits)[:most]]
