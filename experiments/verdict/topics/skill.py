"""Does a good player beat beginners?"""

from dataclasses import replace

from experiments.plan.lineups import LEARNED, NOVICE, RANDOM, competent_agents
from experiments.plan.other_games import Changes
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


def _picture(say: Words, rules: Rules, edge: Measure, threshold: float | None) -> Picture:
    rows = {agent_name(say, agent): row for agent, row in edge.rates.items()}
    return Picture(say("Games won (dashes: a fair share)"), rows, Unit.PERCENT, 1 / rules.players)


EDGE = Figure(
    "skill_edge", later("a good player's edge"), Unit.POINTS, 0.10, 0.02, _picture, at_least=True
)


def _edge(case: Case, lineup: str) -> Measure | None:
    """At a mixed table, what the agent that wins most gets above a fair share."""
    if len(rates := rates_of(case.analysis, lineup, case.variant, WINS)) < 2:
        return None
    best = max(rates.values(), key=lambda row: row.value)
    edge, width = best.value - 1 / case.rules.players, margin_of(best.error, best.games, len(rates))
    return Measure(lineup, edge, edge - width, edge + width, best.games, rates)


def _with_networks(case: Case, edge: Measure) -> tuple[Measure, ...]:
    """A panel's edge comes with that of each of its networks."""
    if len(tables := case.analysis.design.tables(edge.lineup)) == 1:
        return (edge,)
    networks = filter(None, (_edge(case, table) for table in tables))
    return replace(edge, role=Role.PANEL), *(replace(each, role=Role.NETWORK) for each in networks)


def _checks(case: Case) -> list[Check]:
    """Any mixed table can show that skill pays.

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
            is_other = able[:1] != case.tables[:1]
            is_network = design.pooled(edge.lineup) != edge.lineup
            rank = RANDOM in names, is_network, not pays, not alone, is_other, -edge.low
            ranked.append((rank, edge))
    if not ranked:
        return [check]
    return [replace(check, measures=_with_networks(case, min(ranked, key=lambda each: each[0])[1]))]


def _sentence(say: Words, judgement: Judgement) -> str:
    if not judgement.figures:
        return say("No good player was seated among beginners, so the worth of skill is not known.")
    check, opening = judgement.checks[0], _OPENINGS.get(judgement.status)
    edge = check.lead
    wins = say(
        "Against {others} bots, the {agent} bot wins {wins} of games, and luck would give {fair}.",
        others=say.all_of(agent_name(say, each) for each in edge.rates if each != edge.best),
        agent=LEARNED if edge.role == Role.PANEL else agent_name(say, edge.best),
        wins=Unit.PERCENT.span(say, (each.rates[each.best].value for each in check.voices)),
        fair=say.percent(1 / judgement.case.rules.players),
    )
    return paragraph(say(opening), wins) if opening else wins


def _needs(needs: Needs, variant: str) -> None:
    needs.play_among_beginners(variant, _SHARE)


def _cures(judgement: Judgement) -> list[Changes]:
    return [{"goals": "open"}, {"card_faces": "up"}, {"movement_laps": 3}]


TITLE, QUESTION = later("Skill or luck"), later("Does a good player beat beginners?")
TOPIC = Topic(
    "skill", TITLE, QUESTION, (EDGE,), (WINS,), _checks, _sentence, needs=_needs, cures=_cures
)
