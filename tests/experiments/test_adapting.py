"""Under changed rules, a study's `learned` practises first."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import Mock

import pytest
from helpers import BOTH, assert_same_tables
from pages import page_text
from printed import run_printed
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.plan.model import Design
from experiments.plan.panels import SHIPPED
from experiments.plan.practice import is_proved
from experiments.running import sizing
from experiments.training import learning
from experiments.training.stages import Stages
from experiments.verdict.changes import change_of, side_by_side
from experiments.verdict.checks import Check
from experiments.verdict.measures import Measure
from experiments.verdict.topics.seats import GAP
from experiments.words.say import Words
from sim import Rules
from sim.errors import InputError

ADAPTED, SECOND, THIRD, FOURTH = (
    f"learned:weights=adapted{n}.weights" for n in ("", "-2", "-3", "-4")
)
STUDY = "games = 40\n[rules]\nplayers = 2\nmax_rounds = 1\n[variants.short]\ncard_laps = 1\n"


def study(text=STUDY, **more):
    Path("s.toml").write_text(text)
    return experiments.study("s.toml", **{"out": "out", "record": 0, "progress": False} | more)


def tables(results, variant):
    return results._reading.judge(variant).case.listened_to


def test_only_the_default_game_is_proved():
    assert is_proved(Rules()) and is_proved(BOTH.replace(majority=32, seconds={"card": 3}))
    assert is_proved(Rules(super_move_militants=1))  # which nobody holds
    for change in ({"supply": 13}, {"super_move_militants": 1}, {"players": 3}):
        assert not is_proved(BOTH.replace(**change))


def test_a_dry_run_says_how_long_it_may_practise(monkeypatch):
    monkeypatch.setattr(sizing, "estimate", lambda _, work: work)

    def practice(**more):
        return sum(each.games for each in experiments.dry_run(**more) if each.step == "practice")

    changed = {"settings": {"supply": 13}}
    # The games that measure each stage come on top.
    assert 72_000 < practice(**changed) < 100_000 and 500 < practice(adapt=500) < 30_000
    for more in ({"adapt": 0}, {"quick": True}, {"agents": "learned"}):
        assert practice(**changed, **more) == 0
    assert practice() == 0
    with pytest.raises(InputError, match="--adapt"):
        practice(agents="greedy", adapt=500)


@pytest.mark.slow
def test_it_practises_keeps_the_weights_and_resumes_to_the_same_games(monkeypatch):
    results = study(workers=2)
    assert tables(results, "short") == [ADAPTED, SECOND, "greedy"] and not results.warnings[1:]
    assert Path("out/adapted.weights").is_file() and "first practised for" in page_text("out")
    assert {ADAPTED, SECOND} <= set(results.checks.lineup)
    assert set(results.verdict.lineup.dropna()) <= {"adapted-panel", "adapted-panel,novice"}
    practices = results._folder.design.outline.details.practices
    assert [each.variants for each in practices] == [["base", "short"]] * 2
    assert practices[0].weights != practices[1].weights
    assert sum(each.stages[-1] for each in practices) <= practices[0].effort * 1.3
    steps, take_step = [], learning.take_step

    def interrupted(course, progress, each):
        if len(steps) == 1:
            steps.append(None)
            raise KeyboardInterrupt
        steps.append(take_step(course, progress, each))

    monkeypatch.setattr(learning, "take_step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        study(out="again", workers=1)
    study(out="again", workers=1)
    assert_same_tables("out", "again", ["games", "players"])
    taken = len(steps)
    study(out="again")
    assert len(steps) == taken


@pytest.mark.slow
def test_a_first_look_says_that_it_skipped_practice_and_the_full_study_goes_on():
    assert any("did not practise" in each for each in study(quick=True).warnings)
    results = study()
    assert tables(results, "short") == [ADAPTED, SECOND, "greedy"]
    assert not any("practise" in each or "unfinished" in each for each in results.warnings)


@pytest.mark.slow
def test_a_new_version_is_practised_and_the_others_keep_their_games():
    study()
    results = study(STUDY + "[variants.long]\ncard_laps = 3\n")
    assert tables(results, "short")[:2] == [ADAPTED, SECOND]
    assert tables(results, "long") == tables(results, "base") == [THIRD, FOURTH, "greedy"]
    practices = results._folder.design.outline.details.practices
    assert [each.variants for each in practices[::2]] == [["base", "short"], ["base", "long"]]
    judge = results._reading.judge
    for version, panel in (("short", "adapted-panel"), ("long", "adapted-3-panel")):
        change = side_by_side(judge("base"), judge(version), "minutes")
        assert change.before.lead.lineup == change.after.lead.lineup == panel


@pytest.mark.slow
def test_a_status_is_set_beside_that_of_the_stage_before():
    results = study()
    ties = results._reading.judge("short").topics["ties"].deciding
    assert ties.earlier.lineup == "panel" and ties.earlier.value != ties.lead.value
    run_printed(
        results._reading.commands.practise(results._reading.judge("short").case), "--dry-run"
    )


@pytest.mark.slow
def test_a_study_without_practice_has_a_default_folder_of_its_own():
    practised, plain = study(out=None), study(out=None, adapt=0)
    assert practised.path != plain.path and tables(plain, "short") == [*SHIPPED, "greedy"]


def test_stages_double_up_to_the_budget():
    ends = Stages(None, {}, {}, 400_000, 0, None).ends
    assert ends[0] <= 25_000 and 399_900 < ends[-1] <= 400_000
    assert [round(after / before) for before, after in pairwise(ends)] == [2] * 4


@pytest.mark.parametrize(
    ("before", "now", "doubt"),
    [
        (0.09, 0.02, "unsettled"),  # it was a problem
        (0.01, 0.035, "unsettled"),  # one more such move would make it one
        (0.01, 0.015, None),
        (0.15, 0.20, None),  # it moves, but far from the limit
    ],
)
def test_a_status_that_practice_may_yet_turn_is_unclear(before, now, doubt):
    then, lead = (Measure("t", each, each - 0.01, each + 0.01, 5000) for each in (before, now))
    check = Check(GAP, 0.05, ("v",), (lead,))
    assert check.doubt is None and replace(check, earlier=then).doubt == doubt


def played_by(weights, gaps):
    tables = zip((ADAPTED, "greedy"), gaps, strict=False)
    measures = tuple(Measure(table, gap, gap - 0.01, gap + 0.01, 5000) for table, gap in tables)
    check = Check(replace(GAP, is_gap=False), 0.05, ("v",), measures)  # with no games to pair
    case = Mock()
    case.analysis.design.unpooled = lambda lineup: [lineup]
    case.analysis.design.lineups = {ADAPTED: [{"weights": weights}], "greedy": [{}]}
    case.analysis.design.weights = lambda lineup: Design.weights(case.analysis.design, lineup)
    seats = Mock(measured=lambda _: {"": check}, topic=Mock(hollow=lambda *_: ""))
    judged = Mock(case=case, figures={GAP.key: check}, topic_of=lambda _: seats)
    judged.as_played_by = lambda _: judged
    return judged


@pytest.mark.parametrize(
    ("weights", "gaps", "found"),
    [
        ("same", (0.1, 0.2), -0.1),
        ("same", (0.3, 0.2), 0.1),
        ("other", (0.1, 0.2), None),
        ("other", (0.3, 0.2), None),
        ("other", (0.03, 0.2), None),
        ("other", (0.3,), None),
        ("other", (0.1, 0.25), 0.05),  # `greedy` played both
    ],
)
def test_a_version_is_only_compared_with_its_reference_at_the_same_lineup(weights, gaps, found):
    change = change_of(played_by("same", (0.2, 0.2)), played_by(weights, gaps), GAP.key, 1)
    assert (change and change.difference) == (found and pytest.approx(found))
    assert not change or ("with greedy bots" in change.said(Words())) == (weights == "other")
