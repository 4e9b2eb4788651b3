"""Which conclusions hold whatever we assumed."""

from dataclasses import dataclass

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims, effects_of
from experiments.analysis.lengths import Paces, rulebook_paces
from experiments.analysis.robustness import FINDINGS, Verdict, judge, suffix
from experiments.design.model import Cell, Outline
from experiments.design.plan import Plan, Proposal, other_seed
from experiments.design.scenarios import scenarios
from experiments.storage.folder import Folder
from experiments.storage.manifest import MANIFEST
from experiments.studies.options import SWITCHES, add_options
from sim.rules import Rules

GAMES, RECORD = 5_000, 20
CONFIRMATION = "confirmation"  # the start of the sub-folders' names


def _add_scenario(outline: Outline, name: str, rules: Rules) -> None:
    add_options(outline, rules, suffix(name))
    outline.comparisons.append((f"super_joker{suffix(name)}", f"opinion{suffix(name)}"))


def propose(rules: Rules) -> Proposal:
    outline = Outline("sensitivity", "Which findings hold whatever we assumed")
    found = scenarios(rules.replace(super_joker_seats=None))
    for name, (_, varied) in found.items():
        _add_scenario(outline, name, varied)
    outline.notes["scenarios"] = {name: changes for name, (changes, _) in found.items()}
    shares = {Cell(seat, "greedy"): 0.25 for seats in outline.groups.values() for seat in seats}
    lineups = [(Lineup.parse("greedy"), GAMES)]
    return Proposal(
        outline, lineups, SWITCHES | {"super_joker_seats"}, record=RECORD, shares=shares
    )


def _claims(analysis: Analysis) -> Claims:
    added = effects_of(analysis, analysis.main_first[:1], ["both"], ["minutes"])
    return Claims(analysis, added, len(FINDINGS) * len(analysis.tables))


def confirmation(plan: Plan, analysis: Analysis) -> Plan | None:
    """The scenarios that seem to reverse a finding, to be played again on fresh seeds."""
    suspects = {
        s
        for lineup in analysis.tables
        for verdict in judge(_claims(analysis), lineup)
        for s in verdict.suspects
    }
    outline = Outline(CONFIRMATION, "Seeming reversals, played again on fresh seeds")
    for name in sorted(suspects):
        _add_scenario(outline, name, analysis.outline.rules(f"base{suffix(name)}"))
    games = {cell: n for cell, n in plan.design.games.items() if cell.variant in outline.variants}
    seed = other_seed(plan.design.seed, 2)
    return plan.changed(outline=outline, games=games, seed=seed, record=0) if suspects else None


@dataclass(frozen=True)
class Findings:
    claims: Claims
    verdicts: list[Verdict]
    paces: Paces | None


def find(analysis: Analysis) -> Findings:
    folders = sorted(analysis.folder.path.glob(f"{CONFIRMATION}-*/{MANIFEST}"))
    confirmations = sorted(
        (Analysis.of(Folder(path.parent), analysis.seconds) for path in folders),
        key=lambda each: max(each.design.games.values()),  # the largest has the last word
    )
    claims = _claims(analysis)
    return Findings(
        claims,
        [each for lineup in analysis.tables for each in judge(claims, lineup, confirmations)],
        rulebook_paces(claims, analysis.main_table, "both"),
    )
