"""Agents, lineups, parties and effects as a sentence names them."""

import re

from agents.registry import REGISTRY
from experiments.plan.model import Design
from experiments.words.say import Words
from sim.house.declarations import label_of
from sim.kernels import effects
from sim.messages import later
from sim.names import DISTRICTS, PARTIES
from sim.rules import Rules


class _Labels(dict[str, str]):
    """What a house rule adds goes by its own name."""

    form = "{}"

    def __missing__(self, name: str) -> str:
        return self.form.format(label_of(name))


class _Nouns(_Labels):
    form = "“{}”"


EFFECTS = _Nouns({effect.name: effect.noun for effect in effects.EFFECTS})
EFFECT_LABELS = _Labels({effect.name: effect.label for effect in effects.EFFECTS})
_ORDINARY = {
    "pass": later("Pass"),
    "move": later("Move"),
    "recruit": later("Recruit"),
    "card": later("Card"),
    "joker": later("Joker"),
    "carry": later("Carry"),
    "stop": later("Stop"),
    "place": later("Place"),
}
KINDS = _Labels(_ORDINARY | {effect.kind.name: effect.label for effect in effects.EFFECTS})
# By the name of the default study's variant that has these options.
OPTIONS = {
    "base": later("No option"),
    "opinion": later("Public opinion"),
    "super_joker": later("Super Joker"),
    "both": later("Both options"),
}


def options_of(rules: Rules) -> str:
    return list(OPTIONS)[rules.opinion + 2 * bool(rules.holders)]


def agent_name(say: Words, label: str) -> str:
    if found := re.fullmatch(r"learned:training=(\d+)", label):
        return say("learned (training {number})", number=found[1])
    if found := re.fullmatch(r"learned:weights=([^:]+)", label):
        if ours := re.fullmatch(r"adapted(?:-(\d+))?\.weights", found[1]):
            return say("learned (practised network {number})", number=ours[1] or "1")
        return f"{say('learned')} ({found[1]})"
    if found := re.fullmatch(r"(\w+):policy=learned", label):
        return say("{agent} (guided by learned)", agent=agent_name(say, found[1]))
    name, colon, options = label.partition(":")
    return say(name) + colon + options if name in REGISTRY else label


def lineup_name(say: Words, design: Design, lineup: str) -> str:
    first, *rest = (agent_name(say, agent["label"]) for agent in design.seats(lineup))
    if (networks := len(design.unpooled(lineup))) > 1:
        first = say("learned ({count} networks)", count=networks)
    if len(set(rest)) == 1 and first not in rest:
        return say("{agent} among {others}", agent=first, others=rest[0])
    return say.all_of(dict.fromkeys([first, *rest]))


def party_label(say: Words, rules: Rules, party: str) -> str:
    """Our placeholders can be translated, but never a designer's own names."""
    return say(party) if party and set(rules.parties) <= set(PARTIES) else party


def district_label(say: Words, rules: Rules, district: str) -> str:
    """As with the parties, only our placeholders are translated."""
    return say(district) if district and set(rules.board.names) <= set(DISTRICTS) else district


def party_name(say: Words, rules: Rules, party: str) -> str:
    if set(rules.parties) <= set(PARTIES):
        return say("the {party}", party=say(party))
    return say("the party “{party}”", party=party)
