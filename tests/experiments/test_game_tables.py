"""Set-ups, standings and actions as DataFrames, against the games played step by step."""

import pytest

import experiments
from experiments.results import game_tables
from sim import Announcement, Election, Game, InputError, Turn


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return experiments.run(
        games=12,
        record=8,
        agents="greedy",
        settings={"super_joker": True, "players": 3},
        workers=1,
        out=tmp_path_factory.mktemp("tables") / "out",
        progress=False,
    )


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(game_tables, "DEALT_AT_ONCE", 5)


def test_set_ups_are_the_deals_of_every_stored_game(results):
    table = results.setups()
    assert len(table) == 12 * 12 * 6 and set(table["variant"]) == {"run"}
    for number in (1, 12):
        rows = table.query(f"game == {number} and militants > 0").itertuples()
        city = Game(results.rules["run"], number=number).militants
        assert {(row.district, row.party): row.militants for row in rows} == {
            (district, party): n for district in city for party, n in city[district].items()
        }


def test_standings_are_the_points_as_each_round_ended(results):
    table = results.round_standings("2-8")
    for number in range(2, 9):
        game, points = Game(results.rules["run"], number=number), []
        for turn in (each for each in results.game(number).events if isinstance(each, Turn)):
            game.apply(turn.action)
            if game.is_over or isinstance(game.events[-1], Announcement):
                points += game.points
        assert list(table.query(f"game == {number}")["points"]) == points
    ranks = table.groupby(["game", "round"])["points"].rank(method="min", ascending=False)
    assert list(table["rank"]) == list(ranks)


def test_actions_are_those_of_the_recorded_games_and_join_their_elections(results):
    table = results.actions()
    assert list(table.groupby("game")["number"].max()) == list(results.games["decisions"][:8])
    fields = ["seat", "kind", "party", "from", "to", "district", "value"]
    told = experiments.replay(results.path, "1-8").query("event == 'action'")
    for row, event in zip(table[fields][::7].iloc, told[fields][::7].iloc, strict=True):
        assert event.dropna().to_dict().items() <= row.dropna().to_dict().items()
    ballots = table.query("kind == 'super_ballot'").merge(
        results.elections, left_on=["game", "election"], right_on=["game", "number"]
    )
    assert len(ballots) == results.games["super_ballots"][:8].sum() > 0
    assert (ballots["round_x"] == ballots["round_y"]).all()


def test_the_values_of_an_elections_actions_add_up_to_the_cards_that_were_counted(results):
    played = results.actions(1).query("phase == 'election'")
    assert {"joker", "card"} <= set(played.kind)
    counts = [each for each in results.game(1).events if isinstance(each, Election)]
    assert played.value.sum() == sum(c.cards for each in counts for c in each.candidates)


def test_every_action_says_where_it_belongs(results):
    table, expected = results.actions("1-4"), []
    for number in range(1, 5):
        game = Game(results.rules["run"], number=number)
        for turn in (each for each in results.game(number).events if isinstance(each, Turn)):
            view, is_forced = game.view(), len(game.legal_actions()) == 1
            is_a_vote = view.phase == "election"
            origin = turn.action.origin or (None if is_a_vote else view.district)
            district = turn.action.district or view.district or origin or turn.action.to
            phase = "election" if is_a_vote else "movement"
            expected.append([phase, view.starter, district, origin, is_forced])
            game.apply(turn.action)
    found = table[["phase", "starter", "district", "from", "forced"]].astype(object)
    assert found.where(found.notna(), None).to_numpy().tolist() == expected
    votes = table.query("phase == 'election'")
    assert (votes["kind"] == "pass").any() and table["election"].count() == len(votes)
    held = results.elections.rename(columns={"number": "election"})
    assert len(votes.merge(held, on=["game", "election", "round", "district"])) == len(votes)
    assert votes.groupby("game").size().tolist() == results.games["card_decisions"][:4].tolist()


@pytest.mark.parametrize(
    ("method", "games", "message"),
    [
        ("setups", "5-13", "stored: 1-12"),
        ("round_standings", 13, "stored: 1-12"),
        ("actions", 9, "recorded: 1-8"),
    ],
)
def test_games_that_are_not_there_are_refused(results, method, games, message):
    with pytest.raises(InputError, match=message):
        getattr(results, method)(games)
