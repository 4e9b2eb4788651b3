import pickle
import shutil
from functools import partial
from pathlib import Path

import pytest
from forked import caid
from helpers import EXAMPLES, assert_same_tables

import experiments
from agents.selfplay.loop import play_games
from sim import InputError

run = partial(experiments.run, games=12, settings={"super_joker": True}, progress=False)
LINEUP = "my_bot.py:MyBot,greedy,random,ismcts:rollouts=3"


@pytest.fixture(autouse=True)
def example():
    shutil.copy(EXAMPLES / "my_bot.py", ".")


def bot(body, header=""):
    Path("bot.py").write_text(
        f"{header}\nclass Bot:\n    def choose(self, view, legal, rng):\n        {body}\n"
    )
    return "bot.py:Bot"


@pytest.mark.slow
def test_a_bot_reproduces_on_any_workers_and_compiles_nothing(monkeypatch):
    run(agents=LINEUP, workers=1, out="one")
    monkeypatch.setenv("CAID_START_METHOD", "spawn")
    results = run(agents=LINEUP, workers=2, out="two")
    assert_same_tables("one", "two")
    assert "my_bot.py:MyBot" in set(results.players["agent"]) and len(play_games.signatures) == 1


@pytest.mark.slow
def test_in_a_study_and_a_tournament(monkeypatch):
    monkeypatch.setattr("experiments.Results._write_report", lambda *_, **__: None)  # slow charts
    studied = experiments.study(games=4, agents=LINEUP, progress=False)
    assert studied.games["variant"].nunique() == 24
    tournament = experiments.tournament("my_bot.py:MyBot,random", games=12, progress=False)
    standings = tournament.standings
    assert tournament._repr_html_() and pickle.loads(pickle.dumps(tournament)).standings.equals(
        standings
    )
    assert list(standings["agent"]) == ["my_bot.py:MyBot", "random"]


@pytest.mark.parametrize("call", [experiments.run, experiments.study, experiments.tournament])
def test_a_class_in_place_of_its_name_is_told_how_to_name_it(call):
    with pytest.raises(InputError, match=r"my_bot\.py:MyBot"):
        call(agents=object)


def test_options_reach_the_constructor():
    Path("picky.py").write_text(
        "class Picky:\n    def __init__(self, at): self.at = at\n    def choose(self, "
        "view, legal, rng): return legal[self.at[0]]\n"
    )
    assert run(agents="picky.py:Picky:at=[0,1]", games=3).games["super_ballots"].sum() == 0
    assert run(agents="picky.py:Picky:at=[-1]", games=3).games["super_recruits"].sum() > 0


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 'pass'", "chose 'pass', which is illegal"),
        ("return 1 / 0", "raised ZeroDivisionError: division by zero (bot.py, line 4)"),
    ],
)
def test_a_faulty_bot_stops_the_run_with_its_name_game_and_position(body, cause):
    done = caid("run", "--agents", bot(body), "--workers", 1)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert (
        f"bot bot.py:Bot in game 1 (round 1, movement, decision 1, seat 1 to act) {cause}"
        in done.stderr
    )


@pytest.mark.slow
def test_reading_results_never_runs_the_bot():
    name = bot("return legal[0]", "open('ran', 'w').close()")
    run(agents=name, games=4, out="out")
    Path("ran").unlink()
    for words in (["report", "out"], ["replay", "out"], ["compare", "out", "out"]):
        assert caid(*words).returncode == 0
    assert not Path("ran").exists()


def test_an_edited_bot_is_another_experiment():
    run(agents=bot("return legal[0]"), games=1, out="out")
    with pytest.raises(InputError, match="another version of an agent"):
        run(agents=bot("return legal[-1]"), out="out")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("none.py:Bot", "no such file"),
        ("my_bot.py", "name the class"),
        ("my_bot.py:Mybot", "Did you mean 'MyBot'"),
        ("my_bot.py:MyBot:x=1", "takes no arguments"),
        ("bot.py:Bot", "SyntaxError"),
    ],
)
def test_a_bot_that_cannot_be_loaded(name, message):
    bot("return (")
    with pytest.raises(InputError, match=message):
        run(agents=name)
