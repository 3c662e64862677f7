"""The Big Five, each on 1 to 7, and the words for them."""

from collections.abc import Mapping
from random import Random

from sandbox.seeds import derive_seed

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
LOWEST, MIDPOINT, HIGHEST = 1.0, 4.0, 7.0
LEVELS = ("a bit", "very", "extremely")
MARKERS_ON_CARD = 3

# Pairs of low and high markers, after Goldberg (1992), Psychological Assessment 4, 26-42. The first is the plainest.
_MARKER_PAIRS = {
    "openness": "unimaginative/imaginative incurious/curious uncreative/creative conventional/unconventional "
    "unreflective/reflective unartistic/artistic traditional/inventive narrow-minded/open-minded",
    "conscientiousness": "disorganized/organized careless/careful lazy/hardworking irresponsible/responsible "
    "unreliable/reliable sloppy/thorough undisciplined/self-disciplined messy/orderly",
    "extraversion": "introverted/extraverted quiet/talkative timid/bold reserved/outgoing unenergetic/energetic "
    "unsociable/sociable unassertive/assertive withdrawn/lively",
    "agreeableness": "unfriendly/friendly unkind/kind cold/warm uncooperative/cooperative rude/polite "
    "selfish/generous distrustful/trusting unsympathetic/sympathetic",
    "neuroticism": "calm/anxious relaxed/tense unworried/nervous even-tempered/moody secure/insecure "
    "contented/discontented steady/irritable unflappable/emotional",
}
MARKERS = {
    (trait, high): tuple(pair.split("/")[high] for pair in pairs.split())
    for trait, pairs in _MARKER_PAIRS.items()
    for high in (False, True)
}
"""Adjectives by trait and by whether the pole is the high one."""


def level_of(value: float) -> str | None:
    """Return PsyPlay's level for a trait value, or None for the middle, which a card leaves out.

    PsyPlay (Yang et al., 2025) words half points; a value between two of them goes to the nearer.

    >>> [level_of(value) for value in (1.5, 2, 3.5, 4, 4.2, 5, 5.3, 6.5)]
    ['extremely', 'very', 'a bit', None, None, 'a bit', 'very', 'extremely']
    """
    distance = abs(value - MIDPOINT)
    return None if distance < 0.25 else LEVELS[(distance >= 1.25) + (distance >= 2.25)]


def markers(trait: str, value: float, key: str = "") -> tuple[str, ...]:
    """Return the adjectives that word a trait value: the plainest, then others drawn by `key` (a persona's name)."""
    if level_of(value) is None:
        return ()
    plainest, *others = MARKERS[trait, value > MIDPOINT]
    return (plainest, *Random(derive_seed("markers", trait, key)).sample(others, MARKERS_ON_CARD - 1))


def worded_traits(traits: Mapping[str, float]) -> list[str]:
    """Return the traits that a card words, the most marked first.

    >>> worded_traits({"openness": 4, "extraversion": 5, "neuroticism": 1})
    ['neuroticism', 'extraversion']
    """
    worded = [trait for trait in TRAITS if level_of(traits.get(trait, MIDPOINT))]
    return sorted(worded, key=lambda trait: -abs(traits[trait] - MIDPOINT))
