"""How one version of the rules differs from another, as a rulebook would put it."""

from collections.abc import Iterator

from experiments.analysis.cures import changed_keys
from experiments.analysis.in_force import Source, in_force
from experiments.reporting import settings
from experiments.reporting.catalogue import Words
from experiments.reporting.content import paragraph
from sim.board import vignette_label
from sim.rules import EFFECTS, Rules


def _effects(say: Words, start: Rules, version: Rules) -> Iterator[str]:
    for effect in EFFECTS:
        name, was = say(f"name.effect.{effect}"), effect in start.super_joker_effects
        if was and effect not in version.super_joker_effects:
            yield say("change.effect_out", effect=name)
        elif not was and effect in version.super_joker_effects:
            yield say("change.effect_in", effect=name)


def _vignettes(say: Words, start: Rules, version: Rules) -> Iterator[str]:
    for district in start.board.names:
        was, now = (rules.board.vignettes.get(district) for rules in (start, version))
        if now is None and was:
            yield say("change.vignette_out", district=district, before=vignette_label(*was))
        elif now and was is None:
            yield say("change.vignette_in", district=district, after=vignette_label(*now))
        elif now and was and now != was:
            before, after = vignette_label(*was), vignette_label(*now)
            yield say("change.vignette", district=district, before=before, after=after)


def new_rule(say: Words, start: Rules, version: Rules, key: str) -> str:
    if key == "board":
        return paragraph(*_vignettes(say, start, version))
    if key == "super_joker_effects":
        return paragraph(*_effects(say, start, version))
    return settings.rule(say, version, key)


def new_rules(say: Words, start: Rules, version: Rules) -> str:
    return paragraph(*(new_rule(say, start, version, key) for key in changed_keys(start, version)))


def _sources(start: Rules) -> dict[str, Source]:
    return {each.key: each.source for each in in_force({"": start})}


def replaces_a_guess(start: Rules, version: Rules) -> bool:
    return Source.ASSUMED in map(_sources(start).get, changed_keys(start, version))


def changes(say: Words, start: Rules, version: Rules) -> list[str]:
    """Each new rule, with the one that it replaces and where that came from."""
    sources = _sources(start)
    return [
        paragraph(
            say("change.new", rule=new_rule(say, start, version, key)),
            ""
            if key in ("board", "super_joker_effects")
            else say("change.old", rule=settings.rule(say, start, key)),
            say(f"change.source.{sources[key]}"),
        )
        for key in changed_keys(start, version)
    ]
