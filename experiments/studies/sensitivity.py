"""Which conclusions hold whatever we assumed."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims, effects_of
from experiments.analysis.effects import WORTH_ONLY
from experiments.analysis.lengths import Paces, rulebook_paces
from experiments.analysis.priorities import Move, Priority, moves, priorities
from experiments.analysis.readings import FINDINGS, arms_of, only, suffix
from experiments.analysis.robustness import Verdict, judge
from experiments.design.model import Cell, Outline
from experiments.design.plan import Plan, Proposal, other_seed
from experiments.design.scenarios import (
    AS_ASSUMED,
    HINTED,
    SCENARIO,
    is_added,
    is_single,
    scenarios,
)
from experiments.storage.folder import Folder
from experiments.storage.manifest import MANIFEST
from experiments.studies.main_table import led_by_learned
from experiments.studies.options import SWITCHES, add_effects_alone, add_options, rival_effects
from sim.rules import Rules

GAMES, RECORD = 5_000, 20
# Each seat's share of those games, as the sole holder of the whole card and of one effect.
_CARD_SHARE, _EFFECT_SHARE = 0.25, 0.06
LEARNED_GAMES, _LEARNED_SEAT_GAMES, _ASSUMED_TIMES = 600, 80, 8
CONFIRMATION = "confirmation"  # the start of the sub-folders' names


def propose(rules: Rules) -> Proposal:
    outline = Outline("sensitivity", "Which findings hold whatever we assumed")
    found = scenarios(rules.replace(super_joker_seats=None))
    outline.notes["scenarios"] = {name: changes for name, (changes, _) in found.items()}
    learned: dict[str, int] = {}
    for name, (changes, varied) in found.items():
        before = len(outline.variants)
        add_options(outline, varied, suffix(name))
        outline.comparisons.append((f"super_joker{suffix(name)}", f"opinion{suffix(name)}"))
        if is_added(name, changes):
            outline.added.update(list(outline.variants)[before:])
        named = functools.partial(only, scenario=name)
        add_effects_alone(outline, varied.replace(opinion=False), named)
        # Every scenario is set against the assumed rules, so those get more games.
        more = _ASSUMED_TIMES if name == AS_ASSUMED else 1
        for variant in list(outline.variants)[before:]:
            whole_table = outline.variants[variant].super_joker_seats is None
            learned[variant] = more * (LEARNED_GAMES if whole_table else _LEARNED_SEAT_GAMES)
    shares = {
        Cell(seat, "greedy"): _EFFECT_SHARE if group in outline.notes[WORTH_ONLY] else _CARD_SHARE
        for group, seats in outline.groups.items()
        for seat in seats
    }
    lineups = [(Lineup.parse("greedy"), GAMES)]
    overrides = SWITCHES | {"super_joker_seats"}
    proposal = Proposal(outline, lineups, overrides, record=RECORD, shares=shares)
    return led_by_learned(proposal, learned, {})


def _claims(analysis: Analysis) -> Claims:
    added = effects_of(analysis, analysis.main_first[:1], ["both"], ["minutes"])
    return Claims(analysis, added, len(FINDINGS) * len(analysis.tables) + 1)  # 1 for the ranking


def _part(whole: Outline, arms: set[str]) -> Outline:
    """Only these arms, and the comparisons among them."""
    variants = {variant for arm in arms for variant in whole.members(arm)}
    return Outline(
        CONFIRMATION,
        "Seeming reversals, played again on fresh seeds",
        variants={name: rules for name, rules in whole.variants.items() if name in variants},
        groups={name: members for name, members in whole.groups.items() if name in arms},
        comparisons=[pair for pair in whole.comparisons if arms.issuperset(pair)],
        notes={WORTH_ONLY: [arm for arm in whole.notes.get(WORTH_ONLY, ()) if arm in arms]},
    )


def confirmations(plan: Plan, analysis: Analysis) -> Iterator[Plan]:
    """For each table, the games that seem to reverse a finding, to play again on fresh seeds."""
    for lineup in (each for each in analysis.tables if each in plan.lineups):
        arms = {
            arm
            for verdict in judge(_claims(analysis), lineup)
            for scenario in verdict.suspects
            for arm in arms_of(verdict.finding, scenario)
        }
        outline, design = _part(analysis.outline, arms), plan.design
        cells = [Cell(variant, lineup) for variant in outline.variants]
        if arms:
            again = replace(
                design,
                outline=outline,
                lineups={lineup: design.lineups[lineup]},
                games={cell: design.games[cell] for cell in cells},
                seed=other_seed(design.seed, 2),
                record=0,
                added=frozenset(),
            )
            yield Plan(again, {lineup: plan.lineups[lineup]})


@dataclass(frozen=True)
class Lacking:
    """What the study has come to cover since a folder was written."""

    questions: list[str]  # the keys that no stored scenario varies alone
    effects: bool  # the Super Joker's effects were not played one by one


def _lacking(outline: Outline) -> Lacking:
    rules, stored = outline.rules("base"), outline.notes["scenarios"]
    asked = {key for name in filter(is_single, stored) for key in stored[name]}
    keys = [key for name, (keys, _) in scenarios(rules).items() if is_single(name) for key in keys]
    return Lacking(
        [key for key in dict.fromkeys(keys) if key not in asked],
        any(only(effect, AS_ASSUMED) not in outline.groups for effect in rival_effects(rules)),
    )


def _truncated(analysis: Analysis) -> list[str]:
    cut = analysis.levels.frame("truncated").query("value > 0")["variant"]
    found = {variant.partition(SCENARIO)[2] or AS_ASSUMED for variant in cut}
    return [name for name in analysis.outline.notes["scenarios"] if name in found]


@dataclass(frozen=True)
class Findings:
    claims: Claims
    verdicts: list[Verdict]
    priorities: list[Priority]  # at the main table
    hinted: list[Move] | None  # what the page's hints move together, if they were played
    paces: Paces | None
    lacking: Lacking
    truncated: list[str]  # the scenarios in which some game was cut short


def find(analysis: Analysis) -> Findings:
    folders = sorted(analysis.folder.path.glob(f"{CONFIRMATION}-*/{MANIFEST}"))
    confirmations = sorted(
        (Analysis.of(Folder(path.parent), analysis.seconds, analysis.fit) for path in folders),
        key=lambda each: max(each.design.games.values()),  # the largest has the last word
    )
    claims = _claims(analysis)
    verdicts = [each for table in analysis.tables for each in judge(claims, table, confirmations)]
    main = [verdict for verdict in verdicts if verdict.lineup == analysis.main_table]
    hints_played = any(HINTED in verdict.readings for verdict in main)
    return Findings(
        claims,
        verdicts,
        priorities(claims, main),
        moves(claims, main, HINTED) if hints_played else None,
        rulebook_paces(claims, analysis.main_table, "both"),
        _lacking(analysis.outline),
        _truncated(analysis),
    )
