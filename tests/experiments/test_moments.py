"""What a linked replay says of its game, against the stored tables."""

import pytest

import experiments
from experiments.plan.model import Cell
from experiments.stats.block import Block
from experiments.watching.linked_games import pick_games
from experiments.words.say import Words
from sim import Election, Seconds


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    """For a kind of game: its text, its stops, the game, and the game's rows."""
    results = experiments.run(
        games=120,
        agents="greedy",
        settings={"opinion": True, "super_joker": True},
        workers=1,
        out=tmp_path_factory.mktemp("told") / "out",
        progress=False,
    )
    picks = pick_games(Block.of(results._folder, Cell("run", "greedy"), 3, 120, Seconds()))

    def tell(kind):
        game = results.game(3 + picks[kind].place)
        moment = picks[kind].explain(Words(), game)
        stops = [game.events[n - 1] for _, n in moment.stops[:-1]]
        return " ".join(moment.sentences), stops, game, results

    return tell


def leaders_if(game, district, party):
    holders = list((game.view(1).representatives | {district: party}).values())
    points = [2 * holders.count(main) + holders.count(ally) for main, ally in game.secret_parties]
    seats = [i for i, each in enumerate(points) if each == max(points)]
    assert not any(game.wins[i] for i in seats)
    return f"{Words().all_of(f'seat {i + 1}' for i in seats)} would lead with {max(points)} points"


def test_an_assassination_is_told_with_its_victim_and_who_would_have_led(told):
    text, (turn, vote), game, results = told("assassination")
    district = turn.action.district
    votes = results.elections.query("game == @game.number and district == @district")
    victim = next(votes.query("assassinated_in > 0").itertuples())
    assert turn.action.kind == "assassinate" and vote.district == district
    assert text.startswith(
        f"In round {victim.assassinated_in}, seat {turn.seat} assassinates the Representative of "
        f"the {victim.winner} in {district}. The district ends up with the {vote.winner}."
    )
    assert f"seat {game.wins.index(max(game.wins)) + 1}" in text.partition("Had")[0][-60:]
    assert leaders_if(game, district, victim.winner) in text


def test_a_vignette_is_told_with_the_score_that_it_changed(told):
    text, (vote,), game, results = told("vignette")
    row = results.elections.query("game == @game.number and district == @vote.district").iloc[-1]
    (swayed,) = (each for each in vote.candidates if each.vignette)
    assert row["vignette_decided"]
    assert text.startswith(f"In round {row['round']}, {vote.district} elects the {row['winner']}.")
    assert f"{swayed.party} {swayed.cards * swayed.militants} instead of {swayed.score}" in text
    assert leaders_if(game, vote.district, None) in text


def test_the_longest_game_opens_where_it_first_grows(told):
    text, (cause,), game, results = told("longest")
    row = results.games.set_index("game").loc[game.number]
    assert f"takes {results.games['decisions'][2:].max()} decisions" in text
    assert f"Elections: {row['elections']}," in text
    assert f"Assassinations: {row['assassinations']}." in text
    assert cause.postponed if isinstance(cause, Election) else cause.action.kind == "assassinate"


def test_a_page_written_elsewhere_links_to_the_report_only_if_there_is_one():
    folder = experiments.run(games=1, agents="greedy", out="l'été #1", progress=False).path
    assert 'id="report"' not in experiments.watch(folder, 1, "game.html").read_text("utf-8")
    (folder / "report.html").touch()
    page = experiments.watch(folder, 1, "game.html").read_text("utf-8")
    assert 'href="l%27%C3%A9t%C3%A9%20%231/report.html"' in page
