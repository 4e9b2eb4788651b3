"""Suspense, luck and choices, on rules where the answer is known."""

from pathlib import Path

import pytest
from pages import page_text
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.plan.model import Cell
from experiments.stats.luck import luck_of
from experiments.verdict.choices import on_choices
from sim import Board, District, Rules

QUIET = {"workers": 1, "progress": False}
# Nobody plays, and no militant settles a tie, so each of the three districts is a toss of a coin.
COINS = Rules(
    players=2,
    parties=["Elves", "Orcs"],
    board=Board(District(name) for name in "ABC"),
    starting_militants=60,
    supply=60,
    districts_per_round=1,
    movement_laps=0,
    card_laps=0,
    tie_break="none",
    postponements=0,
    ally_points=0,
)


def played(rules, games=1000, agents="random", **more):
    return experiments.run(games=games, rules=rules, agents=agents, **QUIET, **more)


def judged(rules, *more, **named):
    return played(rules, *more, **named)._reading.judge("run")


def luck(rules, agents="greedy", **more):
    return luck_of(played(rules, agents=agents, **more)._folder, Cell("run", agents))


def test_three_tosses_of_a_coin_have_the_suspense_that_counting_gives():
    suspense = judged(COINS, 4000).topics["suspense"]
    found = {key: check.lead.value for key, check in suspense.figures.items()}
    # Whoever loses the first toss needs both the others, and two heads cannot be caught.
    exact = {"comebacks": 0.25, "lead_changes": 0.25, "lead_edge": 1, "lead_held": 1}
    assert found == pytest.approx(exact, abs=0.02)
    chances = suspense.figures["lead_edge"].lead.rates
    assert (chances["1"].value, chances["2"].value) == pytest.approx((0.75, 1), abs=0.02)


def test_a_leader_who_cannot_be_caught_is_a_problem():
    line = played(COINS, agents="greedy").verdict.set_index("topic").loc["suspense"]
    assert (line["status"], line["measure"]) == ("problem", "lead_held")
    assert line["text"].startswith("The leader can hardly be caught.")


def test_the_first_of_many_tosses_is_worth_what_the_binomial_law_gives():
    board = Board(District(f"d{i}") for i in range(11))
    rules = COINS.replace(board=board, starting_militants=99, supply=99)
    # Its winner needs at least five of the other ten.
    chance = judged(rules, 4000).figures["lead_edge"].lead.rates["1"].value
    assert chance == pytest.approx(638 / 1024, abs=0.02)


def test_early_rounds_that_count_for_less_than_the_limit_are_a_problem():
    asked = experiments.load(played(Rules(), agents="greedy").path, thresholds={"lead_edge": 0.5})
    line = asked.verdict.set_index("topic").loc["suspense"]
    assert (line["status"], line["measure"]) == ("problem", "lead_edge")
    assert line["text"].startswith("The early rounds hardly matter.")


def test_a_game_of_one_round_has_no_lead_to_judge():
    line = played(COINS.replace(districts_per_round=3), 50).verdict.set_index("topic").loc
    assert line["suspense", "status"] == "ok" and "Nobody ever leads" in line["suspense", "text"]


def test_the_leaders_wins_are_those_of_the_standings(studied):
    where = {"variant": "both", "lineup": "greedy"}
    rounds = studied.table("games", **where).set_index("game")["rounds"]
    table = studied.round_standings(**where)
    before = table[table["round"] == table["game"].map(rounds) - 1]
    before = before[before.groupby("game")["rank"].transform("max") > 1]
    wins = before.merge(studied.table("players", **where), on=["game", "seat"])
    expected = wins.groupby(wins["rank"] == 1)["win"].mean()
    rates = studied._reading.judge("both").figures["lead_edge"].lead.rates
    assert [rates[each].value for each in ("trailing", "leading")] == pytest.approx(list(expected))


def test_a_game_in_which_nobody_plays_is_all_luck_and_the_draw_is_named():
    by_lot = luck(COINS.replace(board=Board([District("A", points=1), District("B", points=0)])))
    assert by_lot.share == pytest.approx(1) and by_lot.draws["lots"].share > 0.99
    assert (by_lot.draws["lots"].unlucky, by_lot.draws["lots"].lucky) == (0, 1)
    by_the_deal = luck(COINS.replace(tie_break="militants", starting_militants=5, supply=5))
    assert by_the_deal.share == pytest.approx(1) and by_the_deal.draws["city"].share > 0.5


def test_a_game_with_nothing_to_draw_that_matters_has_no_luck():
    """The city starts empty, the cards are never played, and random players gain by no turn."""
    rules = Rules(starting_militants=0, recruiting="anywhere", ally_points=0, postponements=99)
    drawn = {"card_deck": [[1, 20], [5, 20]], "card_laps": 0, "turn_order": "lot"}
    found = luck(rules.replace(**drawn), "random")
    assert {"cards", "starter"} <= set(found.draws)
    assert abs(found.share) < 2 * found.error < 0.02


def test_lots_for_who_starts_and_allies_add_luck():
    rules = Rules(super_joker=True, ally_points=0)
    plain, drawn = luck(rules), luck(rules.replace(turn_order="lot"))
    assert drawn.share > plain.share + 0.04
    assert max(drawn.draws, key=drawn.draws.get) == "starter"
    allied = luck(rules.replace(ally_points=1))
    assert allied.share > plain.share + 0.04 and max(allied.draws, key=allied.draws.get) == "allies"


def test_with_nothing_to_play_every_turn_is_a_forced_pass():
    rules = Rules(movement_laps=0, hand=[], joker_value=0)
    figures = on_choices(judged(rules, 40)).figures
    assert [figures[key].lead.value for key in ("passes", "forced_turns")] == [1, 1]


def test_a_random_player_passes_once_in_as_many_turns_as_it_has_actions():
    """One card and two candidates make three actions."""
    figures = on_choices(judged(COINS.replace(card_laps=1, hand=[1], joker_value=0))).figures
    assert figures["passes"].lead.value == pytest.approx(1 / 3, abs=0.03)
    assert figures["forced_turns"].lead.value == 0


def test_vignettes_draw_the_play_of_those_who_see_them_and_not_a_random_players():
    board = Rules().board.with_vignettes(dict.fromkeys(Rules().board.names, ("Elves", 3)))

    def share(agents, opinion):
        version = judged(Rules(board=board, opinion=opinion), 300, agents)
        return on_choices(version).figures["vignette_play"].lead.value

    assert [share("random", each) for each in (False, True)] == pytest.approx([1 / 6] * 2, abs=0.01)
    assert abs(share("greedy", True) - share("greedy", False)) > 0.03


def test_games_that_were_not_recorded_give_no_figure_on_choices():
    assert not on_choices(judged(Rules(), 40, record=0)).figures


def test_the_report_compares_the_options_and_says_which_game_its_map_shows(studied):
    text = page_text(studied.path)
    table = text.partition("Is the game richer?")[2].partition("What if")[0]
    assert all(each in table for each in ("comebacks", "luck", "passes", "+1 party", "↑"))
    assert "4 players, with public opinion and no Super Joker" in text
    assert "tell the districts apart" in text or "does more in" in text
    assert " fun" not in text


@pytest.mark.slow
def test_a_grid_says_which_version_to_playtest_and_warns_of_an_effect_that_is_killed():
    Path("s.toml").write_text(
        "[rules]\nsuper_joker = true\n[variants.dear]\n'effect.move.cost' = 9\n"
        "[variants.short]\nsuper_move_militants = 2\n"
    )
    results = experiments.study("s.toml", games=2000, agents="greedy", record=0, **QUIET)
    advice, warning = results._reading.answers[0].paragraphs
    assert advice.startswith("Playtest “short” first. It helps with “Seats”")
    assert warning == "“dear” kills an effect. The Super Move is then hardly ever played."
