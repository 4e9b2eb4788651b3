"""Pricing one vignette, and how much whole layouts favour a party."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis, Row
from experiments.analysis.estimator import half_width
from experiments.analysis.metrics import district_subject
from experiments.design.layouts import even_layout, lopsided_layout
from experiments.design.model import Outline
from experiments.design.plan import Proposal
from experiments.reporting import common, wording
from experiments.reporting.charts import forest, legend, point, styles
from experiments.reporting.content import Answer, Chart, Content, Section
from experiments.reporting.wording import amount, change, players
from sim.board import is_the_banks
from sim.rules import Rules

GAMES, RECORD, LAYOUTS = 20_000, 200, 20
KINDS = {"even": even_layout, "lopsided": lopsided_layout}
SIGNS = {"+1": "plus", "-1": "minus"}
DISTRICT, BACKER = "district_hold_rate", "party_win_rate"


def propose(rules: Rules) -> Proposal:
    outline = Outline("vignettes", "What the vignettes are worth")
    board, on = rules.board, rules.replace(opinion=True)
    outline.add("base", rules.replace(opinion=False))
    outline.add("opinion", on, "base")
    for name, vignette in board.vignettes.items():
        if is_the_banks(name):
            outline.add(
                "banks_alone", on.replace(board=board.with_vignettes({name: vignette})), "base"
            )
    for name in board.names:
        for sign, word in SIGNS.items():
            # With no other vignette the parties are alike, so the first stands for them all.
            alone = board.with_vignettes({name: (rules.parties[0], int(sign))})
            outline.add(f"{word}_{name}", on.replace(board=alone), "base")
    for word in SIGNS.values():
        outline.groups[f"any_{word}"] = [f"{word}_{name}" for name in board.names]
        outline.comparisons.append((f"any_{word}", "base"))
    for kind, layout in KINDS.items():
        for i in range(1, LAYOUTS + 1):
            outline.add(
                f"{kind}_{i}",
                on.replace(board=layout(board, rules.parties, random.Random(f"{kind} {i}"))),
            )
    return Proposal(outline, [(Lineup.parse("greedy"), GAMES)], {"opinion"}, record=RECORD)


def _alone(analysis: Analysis, lineup: str, variant: str, metric: str) -> Row | None:
    """The effect of a variant's only vignette on its district, or on its party's backer."""
    ((district, (party, _)),) = analysis.outline.rules(variant).board.vignettes.items()
    return analysis.effect(
        lineup, variant, metric, district_subject(district, party) if metric == DISTRICT else party
    )


def _by_district(analysis: Analysis, lineup: str, sign: str, metric: str) -> dict[str, Row]:
    names = analysis.outline.rules("base").board.names
    return {
        name: row
        for name in names
        if (row := _alone(analysis, lineup, f"{SIGNS[sign]}_{name}", metric))
    }


def _one_vignette(analysis: Analysis, lineup: str) -> Iterator[str]:
    party = analysis.outline.rules("base").parties[0]
    for sign, word in SIGNS.items():
        held = analysis.rows(lineup, f"any_{word}", "vignette_hold_rate")
        if held and (backer := analysis.effect(lineup, f"any_{word}", BACKER, party)):
            yield (
                f"{players(lineup)} and a single {sign}, averaged over the districts, "
                f"{change(analysis, held[0], 'the chance that its party holds the district')}; "
                f"{change(analysis, backer, 'the win rate of the player who backs that party')}."
            )
    for sign in SIGNS:
        if rows := _by_district(analysis, lineup, sign, DISTRICT):
            low, high = (
                f"{amount(rows[name].difference, DISTRICT, True)} in {name}"
                for name in (pick(rows, key=lambda d: rows[d].difference) for pick in (min, max))
            )
            yield (
                f"By district ({lineup}), estimates of what a {sign} does to that chance run from "
                f"{low} to {high}. That range includes sampling noise; the charts have the "
                "intervals."
            )


def _banks(analysis: Analysis, lineup: str) -> Iterator[str]:
    if "banks_alone" in analysis.outline.variants:
        held, backer = (
            _alone(analysis, lineup, "banks_alone", metric) for metric in (DISTRICT, BACKER)
        )
        if held and backer:
            chance = f"the chance that the {backer.subject} hold the Banks"
            yield (
                f"{players(lineup)}, {change(analysis, held, chance)}; "
                f"{change(analysis, backer, 'the win rate of their backer')}."
            )


def net_variances(analysis: Analysis, lineup: str, kind: str) -> np.ndarray:
    """For each layout, the parties' mean square distance from par, less that due to sampling."""
    par = 1 / analysis.outline.rules("base").players
    layouts = [analysis.level_rows(lineup, f"{kind}_{i}", BACKER) for i in range(1, LAYOUTS + 1)]
    variances = np.array(
        [np.mean([(r.value - par) ** 2 - r.error**2 for r in rows]) for rows in layouts if rows]
    )
    return variances[np.isfinite(variances)]


def _spread(analysis: Analysis, lineup: str) -> Iterator[str]:
    meanings = {
        "even": "one +1 for each -1 of a party",
        "lopsided": "each vignette drawn on its own",
    }
    for kind, meaning in meanings.items():
        variances = net_variances(analysis, lineup, kind)
        games = min((r.games for r in analysis.level_rows(lineup, f"{kind}_1", BACKER)), default=0)
        if len(variances) < 2 or games < 10 * wording.FEWEST_GAMES:
            yield (
                f"There were too few games to measure {kind} layouts; "
                f"{wording.more_games(analysis, lineup, GAMES)} would."
            )
            continue
        width = half_width(
            variances.std(ddof=1) / np.sqrt(len(variances)), np.array(len(variances))
        )
        value, low, high = (
            wording.figure(np.sqrt(max(variances.mean() + w, 0)), BACKER)
            for w in (0, -width, width)
        )
        yield (
            f"{players(lineup)}, over {len(variances)} {kind} layouts ({meaning}), a party's win "
            f"rate is typically {value} points from par, net of sampling noise (root mean square; "
            f"95% interval {low} to {high})."
        )


def _layouts_chart(analysis: Analysis) -> Chart:
    def draw(figure: Any) -> None:
        axes, handles = figure.subplots(), list[Any]()
        par, rng = 1 / analysis.outline.rules("base").players, np.random.default_rng(0)
        for kind, style in zip(KINDS, styles(), strict=False):
            net, advantage = [], []
            for variant in (f"{kind}_{i}" for i in range(1, LAYOUTS + 1)):
                vignettes = analysis.outline.rules(variant).board.vignettes.values()
                for row in analysis.level_rows(analysis.main_table, variant, BACKER):
                    net.append(
                        sum(v for party, v in vignettes if party == row.subject)
                        + rng.uniform(-0.2, 0.2)
                    )
                    advantage.append(100 * (row.value - par))
            handles += axes.plot(
                net,
                advantage,
                linestyle="",
                alpha=0.55,
                zorder=3 - len(handles),
                **style | {"markersize": 3.5},
            )
        axes.axhline(0, color="#333333", linewidth=0.8)
        axes.set(
            xlabel="Sum of the party's vignettes (jittered)", ylabel="Win rate over par, points"
        )
        figure.set_figheight(3.3 + legend(figure, handles, [f"{kind} layouts" for kind in KINDS]))

    return Chart(
        "layouts",
        "Each party in each random layout, as measured: the points include sampling noise.",
        draw,
    )


def describe(analysis: Analysis) -> Content:
    questions = {
        "What is one vignette worth?": _one_vignette,
        "What does the Banks' vignette do alone?": _banks,
        "How much do whole layouts favour a party?": _spread,
    }
    answers = [
        Answer(q, [text for lineup in analysis.tables for text in answer(analysis, lineup)], 2)
        for q, answer in questions.items()
    ]
    lineup, charts = analysis.main_table, []
    for name, metric, what in (
        ("districts", DISTRICT, "its party's chance of holding the district"),
        ("backers", BACKER, "the win rate of its party's backer"),
    ):
        series = {
            f"a single {sign}": {
                d: point(r) for d, r in _by_district(analysis, lineup, sign, metric).items()
            }
            for sign in SIGNS
        }
        charts += forest(
            name,
            f"What a lone vignette does to {what} ({lineup}).",
            series,
            "Change, percentage points",
        )
    charts += [_layouts_chart(analysis), *common.city_chart(analysis, "opinion")]
    return Content(
        answers,
        [
            Section("The vignettes, one by one and together", charts=charts),
            common.feel_section(analysis, ["opinion"]),
        ],
    )
