"""Study files, the shipped studies, tournaments and comparisons."""

import re
from functools import partial
from pathlib import Path

import pytest
from helpers import EXAMPLES, invoke
from small_studies import charts_drawn_but_not_saved, shipped  # noqa: F401

import experiments
from experiments.analysis.claims import Claims
from experiments.analysis.layouts import net_variances
from experiments.analysis.robustness import judge
from experiments.design import scenarios
from experiments.studies import super_joker, vignettes
from sim import Board, District, InputError, Rules
from sim.rules import EFFECTS

study = partial(experiments.study, progress=False)


def written(text):
    Path("s.toml").write_text(text)
    return "s.toml"


def said(results):
    return " ".join(results.findings["sentence"])


@pytest.mark.slow
def test_the_example_study_file():
    results = study(EXAMPLES / "study.toml", games=100)
    assert len(results.rules) == 2 + 4 + 2 + 4
    cell = results.rules["super_ballot_value=4, super_joker_takes_turn=false"]
    assert cell == Rules(
        opinion=True, super_joker=True, super_ballot_value=4, super_joker_takes_turn=False
    )
    assert set(results.effects.query("metric == 'holder_win_rate'")["reference"]) == {"no_card"}
    assert results.games["lineup"].nunique() == 2


def test_a_chosen_baseline_and_table_sizes():
    results = study(
        written('baseline = "b"\nplayers = [3, 5]\n[variants.a]\nopinion = true\n[variants.b]\n'),
        games=400,
    )
    minutes = results.effects.query("metric == 'minutes'").set_index("variant")
    assert minutes.loc["a, players=5", ["reference", "paired"]].tolist() == ["b, players=5", True]
    assert minutes.loc["b, players=5", ["reference", "paired"]].tolist() == ["b, players=3", False]
    spread = results.games.groupby("variant")["minutes"].sem()
    assert minutes.loc["b, players=5", "error"] == pytest.approx(
        (spread["b, players=5"] ** 2 + spread["b, players=3"] ** 2) ** 0.5, rel=0.01
    )
    seats = results.effects.query("metric == 'seat_win_rate' and variant == 'b, players=5'")
    assert set(seats["reference"]) == {"1/players"} and list(seats["reference_value"]) == [0.2] * 5
    assert "unpaired" in said(results)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing to compare"),
        ("gmes = 3", "Did you mean 'games'"),
        ("opinion = true", "goes under"),
        ("[variants.a]\nplayrs = 3", "variant 'a'.*Did you mean 'players'"),
        ('baseline = "x"\n[variants.a]', "unknown variant 'x'"),
        ('[variants.a]\nreference = "x"', "unknown variant 'x'"),
        ("[sweep]\nplayers = 3", "list of values"),
        ("[sweep]\nplayers = [3, 3]", "given twice"),
        ("[sweep]\nplayers = [9]", "players must be"),
        ("[variants.a.seconds]\ncard = 3", "paces change no game"),
        ('agents = ["greedy,random,random,random"]\n[sweep]\nplayers = [3]', "no lineup fits"),
        (
            "[grid]\n"
            + "".join(
                f"{k} = {list(range(1, 100))}\n"
                for k in ("supply", "max_rounds", "postponements", "card_laps")
            ),
            "limit of 10,000 cells",
        ),
        ("[variants", "not valid TOML"),
    ],
)
def test_bad_study_files(text, message):
    with pytest.raises(InputError, match=message):
        study(written(text))
    assert not Path("results").exists()


@pytest.mark.slow
def test_a_dry_run_stores_nothing_and_estimates_the_disk():
    path = written("games = 6000\n[variants.a]\nsuper_joker = true")
    cells = experiments.dry_run(path)
    assert list(cells["variant"]) == ["base", "a"] and not Path("results").exists()
    stored = sum(file.stat().st_size for file in study(path).path.rglob("*.parquet"))
    assert cells["megabytes"].sum() == pytest.approx(stored / 1e6, rel=0.3)


@pytest.mark.slow
def test_precision_sizes_the_run_and_reports_the_width():
    path = written("[variants.a]\nsuper_joker = true")
    results = study(path, precision={"minutes": 0.15})
    row = results.effects.query("metric == 'minutes'").iloc[0]
    assert 0.11 < row.high - row.difference <= 0.15 and "(met)" in said(results)
    capped = study(path, precision={"minutes": 0.001}, max_games=200, out="capped")
    assert len(capped.games) == 400 and "not met" in said(capped)


@pytest.mark.slow
def test_the_super_joker_study(shipped):
    results = shipped("super-joker")
    worth = results.effects.query("metric == 'holder_win_rate' and reference == 'base'").set_index(
        "variant"
    )["difference"]
    assert (
        worth["one_card"] == pytest.approx(worth["one_ballot_3"])
        and worth["one_card"] > worth["one_only_assassination"]
    )
    timing = results.summary.query("variant == 'all_card' and metric == 'super_jokers_by_round'")
    assert timing["value"].sum() == pytest.approx(
        len(results.super_jokers.query("variant == 'all_card'")) / 300
    )
    assert worth["one_only_ballot_5"] > worth["one_only_ballot"] > worth["one_only_ballot_1"]


@pytest.mark.slow
def test_the_super_joker_study_takes_a_second_opinion_from_a_searching_table(monkeypatch):
    monkeypatch.setattr(super_joker, "led_by_learned", lambda proposal, *_: proposal)
    effects = study("super-joker", games=1, record=0).effects.query("lineup == 'montecarlo'")
    assert set(effects["variant"]) == {"one_card", *(f"one_only_{effect}" for effect in EFFECTS)}


@pytest.mark.slow
def test_the_vignettes_study_nets_out_the_noise(shipped):
    results = shipped("vignettes")
    even, lopsided = (
        net_variances(results._analysis, "greedy", vignettes.layouts(kind)).mean()
        for kind in vignettes.KINDS
    )
    raw = results.summary.query("variant.str.startswith('even') and metric == 'party_win_rate'")[
        "value"
    ]
    assert even < ((raw - 0.25) ** 2).mean() / 2 and even < lopsided
    assert results.rules["banks_alone"].board.vignettes == {"Banks": ("Elves", 1)}
    assert "the Elves hold the Banks rises" in said(results)
    backers = results.effects.query("metric == 'party_win_rate' and subject == 'Elves'")
    backers = backers.set_index("variant")["difference"]
    assert backers["any_plus"] == pytest.approx(backers.filter(regex="^plus_").mean())
    effects = results.effects.set_index(["variant", "metric", "subject"]).sort_index()
    figures = ["reference_value", "value", "difference"]
    for word, side in (("plus", "favoured"), ("minus", "opposed")):
        names = results.rules["base"].board.names
        districts, vignette = (
            effects.loc[keys, figures].to_numpy()
            for keys in (
                [(f"{word}_{d}", "district_hold_rate", f"{d}: Elves") for d in names],
                [(f"{word}_{d}", "vignette_hold_rate", side) for d in names],
            )
        )
        average = effects.loc[(f"any_{word}", "vignette_hold_rate", side), figures]
        assert vignette == pytest.approx(districts)
        assert list(average) == pytest.approx(list(districts.mean(axis=0)))
        assert f"({100 * average['difference']:+.1f} percentage points" in said(results)


def test_only_the_first_district_named_as_the_banks_is_priced_as_it():
    board = Board([District("Banks", (), "Elves", 1), District("La Banque", (), "Orcs", -1)])
    alone = vignettes.propose(Rules(board=board)).outline.variants["banks_alone"]
    assert alone.board.vignettes == {"Banks": ("Elves", 1)}


def test_a_vignette_is_set_against_its_own_district_even_if_the_base_board_has_none():
    bare = Rules().board.with_vignettes({})
    run = partial(experiments.run, games=200, record=0, progress=False)
    old = run(rules=Rules(board=bare), out="old")
    run(rules=Rules(opinion=True, board=bare.with_vignettes({"Docks": ("Orcs", 1)})), out="new")
    held = len(old.elections.query("district == 'Docks' and winner == 'Orcs'")) / 200
    forth, back = (
        experiments.compare(*folders).query("metric == 'vignette_hold_rate'").iloc[0]
        for folders in (("old", "new"), ("new", "old"))
    )
    assert forth.reference_value == back.value == pytest.approx(held)


@pytest.mark.slow
def test_the_table_size_study(shipped):
    results = shipped("table-size")
    assert {rules.players for rules in results.rules.values()} == {2, 3, 4, 5, 6}
    assert "With 6 players (greedy), par is 16.7%." in said(results)


@pytest.mark.slow
def test_sensitivity_confirms_a_reversal_on_fresh_seeds(shipped):
    assumed = {key for key, about in Rules.about().items() if not about.given}
    assert assumed - set(scenarios.plausible_values(Rules())) == {"parties", "seconds"}
    results = shipped("sensitivity")
    assert (
        "\u201cA sole Super Joker holder wins more\u201d (greedy) holds in all 5 scenarios"
        in said(results)
    )
    assert "start with how many districts vote" in said(results)
    assert "strongest effect is the Super Move" in said(results)
    assert not re.search(r"\w=\w|\w_\w|joint \d", said(results))
    assert "confirmed on fresh seeds" in said(results)
    (again,) = results.path.glob("confirmation-*")
    assert experiments.load(again)._folder.design.seed != 0
    unconfirmed = {v.finding.name: v.status for v in judge(Claims(results._analysis), "greedy")}
    assert unconfirmed["ten-minutes"] == "unresolved"
    assert (results.path / "charts/tornado-holder.png").exists()


@pytest.mark.slow
def test_a_tournament_counts_only_the_games_that_an_agent_played():
    agents = ["random", "novice", "greedy", "builder", "montecarlo:rollouts=4"]
    results = experiments.tournament(agents, games=24, progress=False)
    standings = results.standings.set_index("agent")
    mixed = results.players.groupby("lineup").filter(lambda table: table["agent"].nunique() == 4)
    assert dict(standings["win_share"]) == pytest.approx(dict(mixed.groupby("agent")["win"].mean()))
    assert set(standings["games"]) == {4 * 24} and standings.index[-1] == "random"
    assert (standings["seconds_per_decision"] > 0).all()
    duels = results.head_to_head.set_index(["agent", "opponent"])["win_share"]
    assert len(duels) == 20 and duels["greedy", "random"] > 0.9 > 0.1 > duels["random", "greedy"]
    assert (results.path / "charts/rollouts.png").exists()


def test_compare_pairs_folders_that_share_their_deals():
    run = partial(experiments.run, games=300, progress=False)
    old, new = run(out="old"), run(settings={"card_laps": 1}, out="new")
    run(seed=1, out="other")
    row = experiments.compare("old", "new", out="both").query("metric == 'decisions'").iloc[0]
    assert row.paired and row.difference == pytest.approx(
        new.games["decisions"].mean() - old.games["decisions"].mean()
    )
    assert Path("both/report.html").exists()
    assert not experiments.compare("old", "other")["paired"].any()
    assert "card_laps = 2, not 1" in invoke("compare", "old", "new").stdout
