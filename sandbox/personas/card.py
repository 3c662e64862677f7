"""A persona in words: the role card that opens each of its prompts."""

from sandbox.files.templates import Templates
from sandbox.personas.persona import Persona
from sandbox.personas.traits import level_of, markers, worded_traits


def describe_trait(persona: Persona, trait: str) -> str:
    """Return a worded trait as its level and marker adjectives.

    >>> describe_trait(Persona("a", "Ana", {"extraversion": 2}), "extraversion")  # doctest: +ELLIPSIS
    'very introverted, ... and ...'
    """
    *first, last = markers(trait, persona.traits[trait], persona.name)
    return f"{level_of(persona.traits[trait])} {', '.join(first)} and {last}"


def render_card(persona: Persona, templates: Templates) -> str:
    """Return all that a persona is told about itself. Held-out values are not passed to the template."""
    return templates.render(
        "card",
        name=persona.name,
        traits=[describe_trait(persona, trait) for trait in worded_traits(persona.traits)],
        facts={
            persona.labels.get(key, key.replace("_", " ")): value
            for key, value in persona.facts.items()
            if value.strip()
        },
        experience=persona.experience,
        style=persona.style,
        limit=persona.limit,
        instructions=persona.instructions,
    )
