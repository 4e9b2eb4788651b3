"""Lineups and variants as a sentence names them. Their labels stay in files and commands."""

import re

from experiments.design.model import OTHER_TRAINING, Design, Outline
from experiments.design.scenarios import SCENARIO
from experiments.reporting.catalogue import Words
from sim.rules import EFFECTS, Rules

_TRAINING = re.compile(rf"{OTHER_TRAINING}(\d+)")
# The kinds of study whose variants we named, and not the user.
_OURS = ("options", "super-joker", "vignettes", "table-size", "sensitivity", "run", "tournament")


def agent_name(say: Words, label: str) -> str:
    found = _TRAINING.fullmatch(label)
    return say("name.training", number=found[1]) if found else label


def lineup_name(say: Words, design: Design, lineup: str) -> str:
    first, *rest = [agent["label"] for agent in design.lineups.get(lineup, ())] or [lineup]
    if len(set(rest)) == 1 and first not in rest:
        agent, others = agent_name(say, first), agent_name(say, rest[0])
        return say("name.among", agent=agent, others=others, count=len(rest))
    return agent_name(say, lineup)


def options_of(rules: Rules) -> str:
    """Which options are on, by the name of the default study's variant that has the same."""
    return ("base", "opinion", "super_joker", "both")[rules.opinion + 2 * bool(rules.holders)]


def _details(say: Words, outline: Outline, variant: str) -> list[str]:
    rules, usual = outline.rules(variant), outline.rules(outline.baseline)
    details: list[str] = []
    if outline.kind == "table-size":
        details.append(say("size.players", count=rules.players))
    if len(rules.holders) == 1:
        details.append(say("name.one_holder"))
    if rules.holders and rules.super_joker_effects != usual.super_joker_effects:
        kept = [effect for effect in EFFECTS if effect in rules.super_joker_effects]
        details.append(say("joker.only", effect=say.all_of(say(f"name.effect.{e}") for e in kept)))
    if rules.holders and rules.super_ballot_value != usual.super_ballot_value:
        details.append(say("joker.ballot_worth", ballot=rules.super_ballot_value))
    if outline.kind == "sensitivity" and SCENARIO in variant:
        details.append(say("name.other_assumptions"))
    elif rules.board != usual.board:
        details.append(say("name.other_layout"))
    return details


def variant_name(say: Words, outline: Outline, variant: str) -> str:
    """It follows "with", as in "with both options (6 players)"."""
    if outline.kind not in _OURS or outline.members(variant)[0] not in outline.variants:
        return variant
    name = options_of(outline.rules(variant))
    options = say("option.none") if name == "base" else say(f"option.{name}")
    if details := _details(say, outline, variant):
        return say("name.detailed", options=options, details=say.series(details))
    return options
