"""The topics of a verdict, in its order."""

from experiments.verdict.topics import (
    effects,
    length,
    parties,
    seats,
    skill,
    suspense,
    ties,
    vignettes,
)

TOPICS = (
    length.TOPIC,
    vignettes.TOPIC,
    seats.TOPIC,
    parties.TOPIC,
    effects.TOPIC,
    ties.TOPIC,
    skill.TOPIC,
    suspense.TOPIC,
)
