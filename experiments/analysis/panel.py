"""Which rules a verdict is about, and whose games it listens to."""

from collections.abc import Sequence
from enum import StrEnum

from experiments.analysis.analysis import RANDOM, Analysis, competent_agents
from experiments.design.model import Outline, options_on
from sim.advice import idle_settings
from sim.rules import Rules

_OPTION_KEYS = ("opinion", "re_election", "super_")  # how the options' own settings begin


class Calibre(StrEnum):
    """Of the best tables that played."""

    COMPETENT = "competent"
    WEAK = "weak"
    MIXED = "mixed"  # no table had one kind of agent


def panel(
    analysis: Analysis, variant: str, lineups: Sequence[str] | None = None
) -> tuple[list[str], Calibre]:
    """The competent tables that played a variant, the leading one first; else the best other."""
    design = analysis.design
    if lineups is None:
        lineups = list(dict.fromkeys(analysis.lineups and analysis.main_first + analysis.lineups))
    played = [each for each in lineups if analysis.level(each, variant, "minutes")]
    uniform = [each for each in played if len(design.agent_labels(each)) == 1]
    if competent := [each for each in uniform if competent_agents(design, each)]:
        return competent, Calibre.COMPETENT
    if uniform:
        return [min(uniform, key=lambda each: each == RANDOM)], Calibre.WEAK

    def weak_seats(lineup: str) -> int:
        able = competent_agents(design, lineup)
        return sum(agent["label"] not in able for agent in design.lineups[lineup])

    return sorted(played, key=weak_seats)[:1], Calibre.MIXED


def differ_only_in_options(a: Rules, b: Rules) -> bool:
    if a.board != b.board and a.board.with_vignettes({}) != b.board.with_vignettes({}):
        return False
    return all(
        value == getattr(b, key)
        for key, value in a
        if key not in ("board", "seconds") and not key.startswith(_OPTION_KEYS)
    )


def reference_of(outline: Outline, variant: str) -> str | None:
    """The variant without options that another's minutes are counted from."""
    rules = outline.rules(variant)
    compared = [reference for arm, reference in outline.comparisons if arm == variant]
    plain = (n for n, other in outline.variants.items() if n != variant and not options_on(other))
    twins = (name for name in plain if differ_only_in_options(rules, outline.rules(name)))
    stated = next((name for name in compared if not options_on(outline.rules(name))), None)
    return stated or (next(twins, None) if options_on(rules) else None)


def effect_groups(outline: Outline, variant: str) -> dict[str, str]:
    """For each of a variant's effects, the group in which a sole holder's card has it alone.

    Empty unless every effect has one. The groups may be played with or without opinion.
    """
    rules, found = outline.rules(variant), dict[str, str]()
    free = ("opinion", "super_joker_seats", "super_joker_effects", "seconds")
    effects = rules.super_joker_effects
    for effect in effects:
        # Another effect's dials make no difference to this one alone.
        ignored = {*free, *idle_settings(rules.replace(super_joker_effects=[effect]))}
        for group, members in outline.groups.items():
            other = outline.rules(group)
            if (
                len(members) == rules.players
                and (len(other.holders), other.super_joker_effects) == (1, (effect,))
                and all(value == getattr(other, key) for key, value in rules if key not in ignored)
            ):
                found.setdefault(effect, group)
    return {effect: found[effect] for effect in effects} if found.keys() >= set(effects) else {}
