"""Sums that are gathered on workers equal those of one process."""

import os
import signal
import time
import weakref
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from helpers import TWO_EFFECTS, invoke
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from experiments.running import local
from experiments.running.runner import Runner
from experiments.running.spreading import spread
from experiments.stats import scan
from experiments.stats.estimator import GapMoments, Moments
from experiments.stats.metrics import Sample
from experiments.stats.summing import Part, Summing
from sim import InputError, Rules
from sim.standings import Elections, round_standings


def after(name, number):
    """Waits for that task, if any, to have ended."""
    while name and not Path(name).exists():
        time.sleep(0.01)
    Path(str(number)).touch()
    return number, os.getpid()


def dies_in_a_worker(parent):
    if os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGKILL)
    return "done here"


def test_results_keep_their_order_whichever_ends_first():
    works = [partial(after, "3", 0), *(partial(after, "", n) for n in range(1, 20))]
    with Runner(2).analysing():
        numbers, processes = zip(*spread(works, worth_it=True), strict=True)
    assert numbers == tuple(range(20)) and len(set(processes) - {os.getpid()}) == 2
    assert next(spread(works, worth_it=True))[1] == os.getpid()


def test_failed_work_is_done_again_here_and_an_error_keeps_its_kind():
    with Runner(2).analysing():
        assert list(spread([partial(dies_in_a_worker, os.getpid())] * 3, True)) == ["done here"] * 3
        with pytest.raises(InputError, match="players"):
            list(spread([partial(Rules, players=1)], True))


def test_a_report_is_the_same_to_the_byte_for_any_number_of_workers(monkeypatch):
    sent, submit = [], local.ProcessPool.submit
    monkeypatch.setattr(local.ProcessPool, "submit", lambda *e: sent.append(e[1]) or submit(*e))
    monkeypatch.setattr(scan, "SPREAD_FROM", 0)
    monkeypatch.setattr(scan, "BLOCK", 70)
    experiments.study(games=200, agents="greedy", settings=TWO_EFFECTS, workers=1, out="one")
    sent.clear()
    invoke("report", "one", "--workers", 3, "--out", "three")
    for name in ("effects.csv", "summary.csv", "scorecard.csv", "verdict.json"):
        assert Path("one", name).read_bytes() == Path("three", name).read_bytes()
    assert sum(isinstance(task, Summing) for task in sent) >= 3


def test_a_script_that_only_reports_starts_no_process(monkeypatch):
    """It may lack the guard that starting one needs on Windows."""
    played = experiments.run(games=20, agents="random", progress=False)
    monkeypatch.setattr(scan, "SPREAD_FROM", 0)
    monkeypatch.setattr(local, "_Worker", None)
    assert experiments.report(played.path, out="again").summary.equals(played.summary)


def test_a_cell_is_measured_once_and_let_go_after_its_last_contrast(monkeypatch):
    made, held = [], []

    def measured(_, part):
        values = np.full((1, 5), float(part.cells[0]))
        made.append(weakref.ref(values))
        held.append(sum(each() is not None for each in made))
        return {"rounds": Sample([""], values)}

    monkeypatch.setattr(Summing, "_measured", measured)
    cells = [(1,), (2,), (3,), (4,), (5, 6)]
    base, *others = (Part(each, None) for each in cells)
    pairs = [[(1.0, other), (-1.0, base)] for other in others]
    together = [(1.0, others[1]), (-1.0, others[0]), (-1.0, base)]
    sums = Summing(dict(enumerate([*pairs, together])), ["rounds"], Rules().seconds)()
    assert len(made) == 6 and max(held) == 3
    means = {n: each["rounds"].estimate(False).means[:, 0].tolist() for n, each in sums.items()}
    assert means == {0: [2, 1], 1: [3, 1], 2: [4, 1], 3: [5.5, 1], 4: [3, 2, 1]}


@pytest.mark.parametrize("kind, weighted", [(Moments, False), (Moments, True), (GapMoments, True)])
@pytest.mark.parametrize("subjects", ["ab", "ba", "ac"])
def test_sums_in_parts_equal_those_of_the_whole(kind, weighted, subjects):
    rng, rows, signs = np.random.default_rng(0), 4 if kind is GapMoments else 2, [1.0, -1.0, 0.5]
    arms = [
        (names, rng.random((rows, 60)), rng.integers(0, 3, (rows, 60), np.int8))
        for names in ("ab", subjects, "ab")
    ]

    def summed(games, reusing):
        samples = [
            Sample(list(n), v[:, games], w[:, games] if weighted else None) for n, v, w in arms
        ]
        alone, joint = [kind([1.0]) for _ in samples], kind(signs)
        for moments, sample in zip(alone, samples, strict=True):
            moments.add([sample])
        joint.add(samples, alone * reusing)
        return joint

    parts = summed(slice(25), True)
    parts.merge(summed(slice(25, 60), True))
    got, whole = parts.estimate(False), summed(slice(60), False).estimate(False)
    assert got.means == pytest.approx(whole.means) and got.error == pytest.approx(whole.error)
    assert list(got.games) == list(whole.games)


def test_standings_follow_elections_and_assassinations():
    # Game 1: party 0 takes district 0, loses it in round 2, and party 1 takes it in round 3.
    rows = [(1, 0, 0, 2), (1, 1, -1, 0), (2, 2, 1, 0), (3, 0, 1, 0), (1, 5, 2, 0)]
    elections = Elections([4, 1], *zip(*rows, strict=True))
    goals = [[0, 1], [0, 1]], [[2, 0], [2, 0]]
    holders, points = round_standings(Rules(players=2), 3, *goals, elections)
    assert points[..., 0].tolist() == [[2, 1], [0, 2], [0, 4]]
    assert points[..., 1].tolist() == [[1, 0]] * 3
    assert holders[:6].T.tolist() == [[1, -1, 1, -1, -1, -1], [-1] * 5 + [2]]
    with pytest.raises(InputError, match="do not match"):
        round_standings(Rules(players=2), 3, *goals, elections._replace(counts=[4, 2]))
