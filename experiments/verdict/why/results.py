"""Explanations that turn on who holds the districts at the end."""

import numpy as np

from experiments.stats.feel import shared_win, winning_margin
from experiments.stats.rows import mean_of
from experiments.verdict.topic import Judgement
from experiments.verdict.why.evidence import Evidence, Why, bars, is_more
from experiments.words.names import party_label, party_name
from experiments.words.say import Words

_MUCH = 0.25  # of the games that there are to explain


def _districts_held(evidence: Evidence) -> np.ndarray:
    """As [party, game]."""
    parties = np.arange(len(evidence.rules.parties))[:, None, None]
    return (evidence.block.holders == parties).sum(axis=1)


def level_parties(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    shared, level = shared_win(evidence.block), np.ptp(_districts_held(evidence), axis=0) == 0
    among_shared, among_others = mean_of(level[shared]), mean_of(level[~shared])
    if not (is_more(among_shared, _MUCH) and among_shared.value > among_others.value):
        return None
    text = say(
        "In {share} of shared wins, the {parties} parties all end with as many districts as each "
        "other.",
        share=say.percent(among_shared.value),
        parties=len(evidence.rules.parties),
    )
    rows = {str(say("Shared wins")): among_shared, str(say("Other games")): among_others}
    picture = bars(say("The parties end level"), rows)
    return Why("level-parties", text, picture, evidence.ending(shared & level))


def failing_tie_break(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    shared, level = shared_win(evidence.block), winning_margin(evidence.block) == 0
    unbroken = mean_of(shared[level])
    if evidence.rules.win_tie_break == "none" or not is_more(unbroken, _MUCH):
        return None
    text = say(
        "The tie-break ties too, in {share} of the games that need it.",
        share=say.percent(unbroken.value),
    )
    rows = {str(say("Level on points")): mean_of(level), str(say("Still level")): mean_of(shared)}
    return Why("tie-break", text, bars(say("Share of games"), rows), evidence.ending(shared))


def uneven_vignettes(say: Words, judgement: Judgement, evidence: Evidence) -> Why | None:
    """The best party has the better vignettes, and holds more districts for it."""
    rules, gap = evidence.rules, judgement.checks[0].lead
    held, parties = _districts_held(evidence) / len(rules.board.names), (gap.best, gap.worst)
    best, worst = (held[rules.parties.index(party)] for party in parties)
    high, low = (sum(n for p, n in rules.board.vignettes.values() if p == each) for each in parties)
    if not (rules.opinion and high > low and is_more(mean_of(best), mean_of(worst))):
        return None
    text = say(
        "The vignettes add up to {high} for {best}, and to {low} for {worst}.",
        high=say.number(high, 0, True),
        best=party_name(say, rules, gap.best),
        low=say.number(low, 0, True),
        worst=party_name(say, rules, gap.worst),
    )
    labels = (party_label(say, rules, party) for party in parties)
    picture = bars(
        say("Districts held"), dict(zip(labels, map(mean_of, (best, worst)), strict=True))
    )
    return Why("vignettes", text, picture, evidence.ending(best > worst))
