"""Does a good player beat beginners, and how much do the deal and the lots decide?"""

import math
from dataclasses import replace
from functools import partial
from statistics import fmean

from experiments.plan.lineups import LEARNED, NOVICE, RANDOM, competent_agents
from experiments.plan.other_games import Changes
from experiments.stats import luck
from experiments.stats.estimator import margin_of
from experiments.verdict.checks import Check, Status
from experiments.verdict.figures import Figure, Picture, Unit
from experiments.verdict.measures import Measure, Role, rates_of
from experiments.verdict.needs import Needs
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.words.names import agent_name
from experiments.words.say import Words, paragraph
from sim.messages import later
from sim.rules import Rules

WINS = "agent_win_rate"
_SHARE = 0.1  # of a version's games
_OPENINGS = {Status.OK: later("Skill pays."), Status.PROBLEM: later("Luck rules.")}
_DRAWS = {
    luck.ALLIES: later("the draw of the allies"),
    luck.PARTY: later("the draw of the main party"),
    luck.STARTER: later("the lot for who starts"),
    luck.CARDS: later("the first cards drawn"),
    luck.LOTS: later("the lot in a tied election"),
    luck.CITY: later("the deal of the militants"),
}


def _picture(say: Words, rules: Rules, edge: Measure, threshold: float | None) -> Picture:
    rows = {agent_name(say, agent): row for agent, row in edge.rates.items()}
    return Picture(say("Games won (dashes: a fair share)"), rows, Unit.PERCENT, 1 / rules.players)


EDGE = Figure(
    "skill_edge",
    later("a good player's edge"),
    Unit.POINTS,
    0.10,
    0.02,
    _picture,
    at_least=True,
    better=later("a greater edge for a good player"),
    worse=later("a smaller edge for a good player"),
    trouble=later("skill counts for too little"),
)
LUCK = Figure(
    "luck",
    later("the share of luck in the result"),
    Unit.PERCENT,
    None,
    0.02,
    in_grid=later("luck {n}"),
    better=later("less luck"),
    worse=later("more luck"),
)


def _lucks(case: Case, lineup: str) -> list[luck.Luck]:
    """The luck in a lineup, or for each network of a panel."""
    cells = case.analysis.design.cells(case.variant, lineup)
    return list(filter(None, (luck.luck_of(case.analysis.folder, cell) for cell in cells)))


def _luck(case: Case, lineup: str) -> Measure | None:
    if not (found := _lucks(case, lineup)):
        return None
    share, games = fmean(each.share for each in found), min(each.games for each in found)
    margin = margin_of(math.hypot(*(each.error for each in found)) / len(found), games)
    value, low, high = (min(max(each, 0), 1) for each in (share, share - margin, share + margin))
    return Measure(lineup, value, low, high, games)


def _edge(case: Case, lineup: str) -> Measure | None:
    """In a mixed lineup, what the agent that wins most gets above a fair share."""
    if len(rates := rates_of(case.analysis, lineup, case.variant, WINS)) < 2:
        return None
    best = max(rates.values(), key=lambda row: row.value)
    edge, width = best.value - 1 / case.rules.players, margin_of(best.error, best.games, len(rates))
    return Measure(lineup, edge, edge - width, edge + width, best.games, rates)


def _with_networks(case: Case, edge: Measure) -> tuple[Measure, ...]:
    """A panel's edge comes with that of each of its networks."""
    if len(lineups := case.analysis.design.unpooled(edge.lineup)) == 1:
        return (edge,)
    networks = filter(None, (_edge(case, lineup) for lineup in lineups))
    return replace(edge, role=Role.PANEL), *(replace(each, role=Role.NETWORK) for each in networks)


def _skill(case: Case) -> Check:
    """Any mixed lineup can show that skill pays.

    Only a competent agent alone among weak ones can show that it does not, since two other agents
    may simply be equals.
    """
    design, check, ranked = case.analysis.design, case.check(EDGE, lambda _: None), []
    for edge in filter(None, (_edge(case, lineup) for lineup in design.with_panels(case.lineups))):
        able = competent_agents(design, edge.lineup)
        names = [agent["name"] for agent in design.seats(edge.lineup)]
        pays = check.says(edge) == Status.OK
        alone = len(able) == 1 and sum(name in (NOVICE, RANDOM) for name in names) == len(names) - 1
        if pays or alone:
            is_other = able[:1] != case.listened_to[:1]
            is_network = design.pooled(edge.lineup) != edge.lineup
            rank = RANDOM in names, is_network, not pays, not alone, is_other, -edge.low
            ranked.append((rank, edge))
    if not ranked:
        return check
    return replace(check, measures=_with_networks(case, min(ranked, key=lambda each: each[0])[1]))


def _checks(case: Case) -> list[Check]:
    return [_skill(case), case.check(LUCK, partial(_luck, case))]


def _luck_sentence(say: Words, judgement: Judgement) -> str:
    if not (check := judgement.figures.get(LUCK.key)):
        return ""
    if check.lead.low <= 0:
        return say("No draw or lot is shown to sway the result.")
    found = _lucks(judgement.case, check.lead.lineup)
    shared = [name for name in found[0].draws if all(name in each.draws for each in found)]
    name = max(shared, key=lambda name: sum(each.draws[name].share for each in found))
    return say(
        "Draws and lots decide at least {share} of the result. Most of all, {draw} takes a "
        "player's chance from {unlucky} to {lucky}.",
        share=check.span(say),
        draw=say(_DRAWS[name]),
        unlucky=say.percent(fmean(each.draws[name].unlucky for each in found)),
        lucky=say.percent(fmean(each.draws[name].lucky for each in found)),
    )


def _sentence(say: Words, judgement: Judgement) -> str:
    return paragraph(_skill_sentence(say, judgement), _luck_sentence(say, judgement))


def _skill_sentence(say: Words, judgement: Judgement) -> str:
    if EDGE.key not in judgement.figures:
        return say("No good player was seated among beginners, so the worth of skill is not known.")
    check, opening = judgement.checks[0], _OPENINGS.get(judgement.status)
    edge = check.lead
    wins = say(
        "Against {others} bots, the {agent} bot wins {wins} of games.",
        others=say.all_of(agent_name(say, each) for each in edge.rates if each != edge.best),
        agent=agent_name(say, LEARNED if edge.role == Role.PANEL else edge.best),
        wins=Unit.PERCENT.span(say, (each.rates[each.best].value for each in check.voices)),
    )
    return paragraph(say(opening), wins) if opening else wins


def _needs(needs: Needs, variant: str) -> None:
    needs.play_among_beginners(variant, _SHARE)


def _cures(judgement: Judgement) -> list[Changes]:
    return [{"goals": "open"}, {"card_faces": "up"}, {"movement_laps": 3}]


TITLE, QUESTION = later("Skill or luck"), later("Does a good player win, or a lucky one?")
TOPIC = Topic(
    "skill", TITLE, QUESTION, (EDGE, LUCK), (WINS,), _checks, _sentence, needs=_needs, cures=_cures
)
