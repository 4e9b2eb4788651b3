"""Each explanation holds under some rules, and says nothing under others."""

import re
from pathlib import Path

import pytest
from helpers import BOTH
from planners import played_plan

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Outline
from experiments.plan.plan import Proposal, make_plan
from experiments.stats.analysis import Analysis
from experiments.verdict import why as explanations
from experiments.verdict.judge import METRICS, Judge
from experiments.verdict.why import EXPLANATIONS, Evidence, explained
from experiments.words.say import Words
from sim import Election, Seconds
from sim.events import with_origins

pytestmark = pytest.mark.slow
RIGGED = BOTH.board.with_vignettes(dict.fromkeys(BOTH.board.names, ("Orcs", 3)))
RULES = {
    "both": BOTH,
    "one lap": BOTH.replace(movement_laps=1),
    "sole holder": BOTH.replace(super_joker_seats=[4]),
    "militants": BOTH.replace(win_tie_break="militants"),
    "latest": BOTH.replace(win_tie_break="latest"),
    "small move": BOTH.replace(super_move_militants=1),
    "rigged": BOTH.replace(board=RIGGED),
    "killing": BOTH.replace(
        super_joker_effects=["assassination", "ballot"],
        re_election="deck",
        **{"effect.assassination.rest": 0},
    ),
}
# Its holders empty a district that is about to vote, and back their party. Others break ties.
DELAYER = """
class Bot:
    def choose(self, view, legal, rng):
        emptying = [a for a in legal if a.kind == "super_move" and a.origin in view.agenda]
        carrying = [a for a in legal if a.kind == "carry"]
        cards = [a for a in legal if a.kind == "card" and a.value > 0]
        own = [a for a in cards if a.party == view.main and view.seat in view.rules.holders]
        return (emptying or carrying or own or ([] if view.table else cards) or legal)[0]
"""
DELAYED = {
    "one delays": BOTH.replace(super_joker_seats=[2], postponements=3),
    "all delay": BOTH.replace(postponements=3),
    "none can": BOTH.replace(last_militant="stays"),
}


def judge_of(path, variants, lineup, games, record):
    outline = Outline("study", "", dict(variants))
    for name, rules in variants.items():
        outline.add(f"{name}, plain", rules.replace(opinion=False, super_joker=False))
        outline.comparisons.append((name, f"{name}, plain"))
    plan = make_plan(
        Proposal(outline, [(Lineup.parse(lineup), outline.each(games))], record=record)
    )
    return Judge(Analysis.of(played_plan(plan, path), Seconds(), METRICS), {})


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("why")
    (folder / "delayer.py").write_text(DELAYER)
    greedy = judge_of(folder / "a", RULES, "greedy", 800, 100)
    delayers = judge_of(folder / "b", DELAYED, f"{folder / 'delayer.py'}:Bot", 40, 40)
    return lambda name: greedy(name) if name in RULES else delayers(name)


def why(test, version):
    topic = next(name for name, tests in EXPLANATIONS.items() if test in tests)
    return test(Words(), version.topics[topic], Evidence(version.case))


CASES = [
    (explanations.unanswered_move, "one lap", "small move"),
    (explanations.moving_last, "one lap", "sole holder"),
    (explanations.more_rounds, "killing", "both"),
    (explanations.put_off_by_one_seat, "one delays", "none can"),
    (explanations.put_off_by_anyone, "all delay", "none can"),
    (explanations.level_parties, "both", "small move"),
    (explanations.failing_tie_break, "militants", "latest"),
    (explanations.uneven_vignettes, "rigged", "both"),
    (explanations.cleared_districts, "both", "small move"),
    (explanations.kept_for_the_end, "both", "killing"),
]


def test_every_explanation_has_a_case():
    assert {test for test, *_ in CASES} == {t for tests in EXPLANATIONS.values() for t in tests}


@pytest.mark.parametrize(("test", "holds", "fails"), CASES)
def test_it_holds_under_some_rules_and_not_under_others(test, holds, fails, judged):
    found = why(test, judged(holds))
    assert found.text and found.example
    # The verdict's own bars show what these two explain.
    assert test in (explanations.unanswered_move, explanations.moving_last) or found.picture.rows
    assert why(test, judged(fails)) is None


def test_the_figures_are_those_of_the_stored_games(judged):
    version = judged("one lap")
    folder = version.case.analysis.folder
    games, players = (
        folder.table(name).to_pandas().query("variant == 'one lap'")
        for name in ("games", "players")
    )
    text = why(explanations.moving_last, version).text
    seat, rounds, share = map(int, re.findall(r"\d+", text))
    assert seat == players.groupby("seat")["win"].mean().idxmax() == (rounds - 2) % 4 + 1
    assert share == pytest.approx(100 * (games["rounds"] == rounds).mean(), abs=0.5)


def test_with_one_lap_the_last_move_is_the_last_seats_only_turn(judged):
    version = judged("one lap")
    games, plays = (
        version.case.analysis.folder.table(name).to_pandas().query("variant == 'one lap'")
        for name in ("games", "super_jokers")
    )
    moves = plays.query("effect == 'move' and game <= 100").merge(games[["game", "rounds"]])
    last = moves.query("round == rounds and seat == (rounds - 2) % 4 + 1")
    assert f"In {len(last)}% of games" in why(explanations.unanswered_move, version).text


def test_an_example_opens_at_the_move_that_puts_an_election_off(judged):
    version = judged("one delays")
    game, at = why(explanations.put_off_by_one_seat, version).example
    events = Evidence(version.case).watched[game - 1]
    last_step = list(with_origins(events))[at - 1]
    counts = (each for each in events[at:] if isinstance(each, Election))
    count = next(each for each in counts if each.district == last_step.action.origin)
    assert last_step.seat == 2 and count.postponed and not count.candidates


def test_only_a_problem_is_explained_and_unrecorded_games_give_no_example(judged):
    version = judged("latest")
    assert explained(Words(), version.topics["ties"], Evidence(version.case)) == []
    unrecorded = judge_of(Path("out"), {"both": BOTH}, "greedy", 800, 0)("both")
    assert why(explanations.level_parties, unrecorded).example is None
    assert why(explanations.cleared_districts, unrecorded) is None
