"""Which conclusions hold whatever we assumed."""

from collections.abc import Iterator
from typing import Any

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.metrics import METRICS
from experiments.analysis.robustness import Verdict, judge, suffix
from experiments.design.model import Cell, Outline
from experiments.design.plan import Plan, Proposal, other_seed
from experiments.design.scenarios import AS_ASSUMED, scenarios, show
from experiments.reporting import common, wording
from experiments.reporting.charts import COLOURS, wrapped
from experiments.reporting.content import Answer, Chart, Content, Section, Table
from experiments.storage import minutes
from experiments.storage.folder import Folder
from experiments.storage.manifest import MANIFEST
from experiments.studies.options import SWITCHES, add_options
from sim.rules import Rules, Seconds

GAMES, RECORD = 5_000, 20
CONFIRMATION = "confirmation"  # the start of the sub-folders' names
_MOST_NAMED = 12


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


def confirmation(plan: Plan, analysis: Analysis) -> Plan | None:
    """The scenarios that seem to reverse a finding, to be played again on fresh seeds."""
    suspects = {
        s
        for lineup in analysis.tables
        for verdict in judge(analysis, lineup)
        for s in verdict.suspects
    }
    outline = Outline(CONFIRMATION, "Seeming reversals, played again on fresh seeds")
    for name in sorted(suspects):
        _add_scenario(outline, name, analysis.outline.rules(f"base{suffix(name)}"))
    games = {cell: n for cell, n in plan.design.games.items() if cell.variant in outline.variants}
    seed = other_seed(plan.design.seed, 2)
    return plan.changed(outline=outline, games=games, seed=seed, record=0) if suspects else None


def _named(names: list[str]) -> str:
    single = [name for name in names if not name.startswith("joint ")]
    parts = single[:_MOST_NAMED] + [f"{len(single) - _MOST_NAMED} more"] * (
        len(single) > _MOST_NAMED
    )
    joint = len(names) - len(single)
    return wording.listing(parts + [f"{joint} of the joint samples"] * (joint > 0))


def _sentence(analysis: Analysis, verdict: Verdict) -> str:
    metric, values = verdict.finding.metric, [each.value for each in verdict.readings.values()]
    span = (
        f"Estimates run from {wording.figure(min(values), metric, True)} to "
        f"{wording.amount(max(values), metric, True)}."
    )
    text = f"holds in all {len(values)} scenarios"
    if verdict.reversals:
        text = f"reverses with {_named(verdict.reversals)}, confirmed on fresh seeds"
        text += f", and is unresolved in {len(verdict.unclear)} more" * bool(verdict.unclear)
    elif verdict.unclear:
        games = 4 * max(each.games for each in verdict.readings.values())
        more = wording.more_games(analysis, verdict.lineup, max(games, GAMES))
        text = f"is unresolved with {_named(verdict.unclear)}; {more} would narrow it"
    return f"\u201c{verdict.claim}\u201d ({verdict.lineup}) {text}. {span}"


def _paces(analysis: Analysis) -> Iterator[str]:
    lineup, (low, high) = analysis.main_table, wording.RULEBOOK_MINUTES
    added = analysis.effect(lineup, "both", "minutes")
    if not (added and wording.detected(added) and added.difference > 0):
        yield (
            "No added time is detected under the assumed rules, so no range of paces can be given."
        )
        return
    slowest, fastest = high / added.difference, low / added.difference
    yield (
        f"{wording.players(lineup)} the options add {added.difference:.1f} minutes at the assumed "
        f"paces. They would add {low} to {high} at a table that takes {fastest:.2f} to "
        f"{slowest:.2f} times as long over everything, whose base game lasts "
        f"{fastest * added.reference_value:.0f} to {slowest * added.reference_value:.0f} minutes."
    )
    counts = {m: row.difference for m in METRICS if (row := analysis.effect(lineup, "both", m))}
    still, ranges = Seconds(**dict.fromkeys(Seconds.model_fields, 0)), []
    for pace in ("super_joker", "opinion", "movement", "card", "count"):
        per_second = minutes.minutes(counts.__getitem__, still.replace(**{pace: 1}))
        if per_second > 0.01:
            now = getattr(analysis.seconds, pace)
            least, most = (now + (target - added.difference) / per_second for target in (low, high))
            ranges += [f"{pace} at {max(least, 0):.0f} to {most:.0f} s (now {now:.3g})"] * (
                most > 0
            )
    if ranges:
        yield f"Changing one pace alone would do it too: {wording.listing(ranges, 'or')}."


def _tornado(analysis: Analysis, verdict: Verdict) -> Chart:
    finding, changes = verdict.finding, analysis.outline.notes["scenarios"]
    scale = 100 if METRICS[finding.metric].is_rate else 1
    centre = scale * verdict.readings[AS_ASSUMED].value
    bars: dict[str, list[tuple[float, float]]] = {}
    for name, each in verdict.readings.items():
        if name != AS_ASSUMED:
            key = "all, sampled jointly" if name.startswith("joint ") else next(iter(changes[name]))
            bars.setdefault(key, []).append((scale * each.value, 1.96 * scale * each.error))

    def span(key: str) -> tuple[float, float]:
        values = [centre, *(value for value, _ in bars[key])]
        return min(values), max(values)

    def draw(figure: Any) -> None:
        axes, keys = figure.subplots(), sorted(bars, key=lambda key: span(key)[1] - span(key)[0])
        for row, key in enumerate(keys):
            for end, colour in zip(span(key), COLOURS, strict=False):
                axes.barh(row, end - centre, left=centre, color=colour, alpha=0.45, height=0.7)
            values, errors = zip(*bars[key], strict=True)
            axes.errorbar(
                values,
                [row] * len(values),
                xerr=errors,
                fmt="o",
                color="#222222",
                markersize=2.5,
                linewidth=0.7,
            )
        axes.axvline(centre, color="#333333", linewidth=0.8)
        axes.axvline(scale * finding.threshold, color="#b00020", linestyle="--", linewidth=1.2)
        axes.set_yticks(range(len(keys)), keys, fontsize=9)
        axes.set(
            xlabel="Percentage points" if scale > 1 else "Estimated minutes",
            ylim=(-0.6, len(keys) - 0.4),
        )
        figure.suptitle(wrapped(verdict.claim, 52), fontsize=11)
        figure.set_figheight(1.2 + 0.21 * len(keys))

    caption = (
        f"Status: {verdict.status}. The solid line is the assumed rules; past the dashed one "
        "the finding reverses."
    )
    return Chart(f"tornado-{finding.name}", caption, draw)


def describe(analysis: Analysis) -> Content:
    folders = sorted(analysis.folder.path.glob(f"{CONFIRMATION}-*/{MANIFEST}"))
    confirmations = sorted(
        (Analysis.of(Folder(path.parent), analysis.seconds) for path in folders),
        key=lambda each: max(each.design.games.values()),  # the largest has the last word
    )
    verdicts = [
        verdict for lineup in analysis.tables for verdict in judge(analysis, lineup, confirmations)
    ]
    main = [verdict for verdict in verdicts if verdict.lineup == analysis.main_table]
    rows = [
        [name, show(changes), "; ".join(v.claim for v in main if name in v.reversals)]
        for name, changes in analysis.outline.notes["scenarios"].items()
    ]
    table = Table(
        "The scenarios", ["Scenario", "Changes", "Findings that it reverses"], rows, folded=True
    )
    section = Section(
        "Sensitivity",
        [
            "Each assumed setting takes its plausible values one at a time, and then all are "
            "sampled jointly. A finding holds if every scenario keeps it, allowing for their "
            "number. Dots are scenarios, with 95% intervals."
        ],
        [_tornado(analysis, verdict) for verdict in main if len(verdict.readings) > 1],
        [table],
    )
    answers = [
        Answer(
            "Does each finding hold?",
            [_sentence(analysis, verdict) for verdict in verdicts],
            len(main),
        ),
        Answer(
            "At what paces is the rulebook's \u201c10 or 15 minutes\u201d true?",
            list(_paces(analysis)),
            2,
        ),
        Answer("Which assumptions does no setting vary?", [" ".join(common.FIXED_ASSUMPTIONS)], 0),
    ]
    return Content(answers, [section])
