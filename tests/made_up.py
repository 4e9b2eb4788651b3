"""Versions of the rules with made-up figures, for testing what is concluded from them."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from helpers import BOTH

from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.verdict.checks import Check
from experiments.verdict.judge import Judged
from experiments.verdict.measures import Measure
from experiments.verdict.topic import Judgement
from experiments.verdict.topics import TOPICS

SOUND = {"seat_gap": 0.01, "turn_gap": 0.01, "party_gap": 0.01, "shared_wins": 0.05}
SOUND |= {"added_minutes": 10, "minutes": 45}
TABLES = ("learned", "greedy")


def _check(figure, values, margin):
    tables = zip(TABLES, np.broadcast_to(values, 2), strict=True)
    found = tuple(Measure(who, v, v - margin, v + margin, 5000) for who, v in tables)
    # There are no games to pair.
    return Check(replace(figure, metric="", is_gap=False), figure.limit, ("x",), found)


def judged(rules=BOTH, plays=20.0, worth=0.2, vacant=0.0, margin=0.01, more=(), **figures):
    """A figure is one value, or one for each of two tables. `more` has any ready-made checks."""
    levels = dict.fromkeys(SUPER_JOKER_COLUMNS, plays / 4) | {"vacant": vacant, "tie_broken": 0.3}

    def level(lineup, variant, metric):
        return SimpleNamespace(value=levels[metric], low=levels[metric], high=levels[metric])

    def use_value(lineup, group):
        return SimpleNamespace(value=worth, high=worth + margin)

    design = SimpleNamespace(lineups={name: [{"label": name}] for name in TABLES})
    design.unpooled, design.seats = lambda lineup: [lineup], design.lineups.get
    design.weights = lambda _: [None]  # no network plays these tables
    analysis = SimpleNamespace(level=level, use_value=use_value, design=design)
    case = SimpleNamespace(rules=rules, variant="x", listened_to=TABLES, analysis=analysis)
    case.panel, case.lead, case.opinions = TABLES[:1], TABLES[0], TABLES[1:]
    case.trust, case.distrust = SimpleNamespace(practices={}), None
    case.twins = SimpleNamespace(alone=lambda *_: "sole holder")
    case.thresholds = {"effect_price": 0.02}
    version, values = Judged(case), SOUND | figures
    vars(version)["topics"] = {topic.name: Judgement(topic, case) for topic in TOPICS}
    for each in version.topics.values():
        checks = [_check(f, values[f.key], margin) for f in each.topic.figures if f.key in values]
        vars(each)["checks"] = checks + [c for c in more if c.figure in each.topic.figures]
    return version
