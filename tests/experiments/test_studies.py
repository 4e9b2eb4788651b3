"""Study files, the shipped studies, tournaments and comparisons."""

import re
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from helpers import BOTH, EXAMPLES, TWO_EFFECTS, invoke
from pages import page_text
from printed import said
from small_studies import charts_drawn_but_not_saved, few_scenarios, shipped  # noqa: F401

import experiments
from experiments.plan import other_games
from experiments.storage.folder import Folder
from experiments.studies import super_joker, vignettes
from sim import Board, District, InputError, Rules
from sim.rules import EFFECTS

study = partial(experiments.study, progress=False)


def written(text):
    Path("s.toml").write_text(text if "agents" in text else f'agents = "greedy"\n{text}')
    return "s.toml"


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
def test_a_dry_run_stores_nothing_and_estimates_the_disk(monkeypatch):
    path = written("games = 6000\n[variants.a]\nopinion = true")
    cells = experiments.dry_run(path)
    own = cells.query("purpose == 'study'")
    assert list(own["variant"]) == ["base", "a"] and not Path("results").exists()
    stored = sum(file.stat().st_size for file in study(path).path.glob("*/*.parquet"))
    assert own["megabytes"].sum() == pytest.approx(stored / 1e6, rel=0.3)


@pytest.mark.slow
def test_precision_sizes_the_run_and_reports_the_width(monkeypatch):
    path = written("[variants.a]\nopinion = true")
    results = study(path, precision={"minutes": 0.15})
    row = results.effects.query("metric == 'minutes'").iloc[0]
    assert 0.11 < row.high - row.difference <= 0.15 and not results.warnings
    capped = study(path, precision={"minutes": 0.001}, max_games=200, out="capped")
    assert len(capped.games) == 400 and "you asked for 0.001" in capped.warnings[0]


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


def test_the_super_joker_study_takes_a_second_opinion_from_a_searching_table():
    proposal = super_joker.propose(Rules())
    (games,) = (games for lineup, games in proposal.lineups if lineup.label == "montecarlo")
    groups = ["one_card", *(f"one_only_{effect}" for effect in EFFECTS)]
    assert games.keys() == proposal.outline.each(1, "base", *groups).keys()


@pytest.mark.slow
def test_the_vignettes_study(shipped):
    results = shipped("vignettes")
    wins = results.summary.query("metric == 'party_win_rate'")
    spread = wins.groupby("variant")["value"].var()
    assert spread.filter(like="even_").mean() < spread.filter(like="lopsided_").mean()
    assert "a problem in 0 of 20 even layouts" in said(results)
    assert results.rules["banks_alone"].board.vignettes == {"Banks": ("Elves", 1)}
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
        before, after = (f"{average[each]:.0%}" for each in figures[:2])
        assert f"from {before} to {after}" in said(results)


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
    answer, seats = results.findings["sentence"][0], results.versions.query("topic == 'seats'")
    assert len(seats) == 5 and seats["status"].nunique() > 1
    words = {"ok": "are fair", "problem": "are unfair", "unclear": "is unclear"}
    for row in seats.itertuples():
        players = results.rules[row.variant].players
        assert re.search(rf"{words[row.status]} with [^.]*{players}", answer)


@pytest.mark.slow
def test_sensitivity_confirms_a_reversal_on_fresh_seeds(monkeypatch):
    assumed = {key for key, about in Rules.about().items() if not about.given}
    assert assumed - set(other_games.plausible_values(Rules())) == {
        "parties",
        "seconds",
        "house_rules",
    }
    few_scenarios(monkeypatch)
    limit = {"added_minutes": 7}  # the options add 10, but 5 when every district votes at once
    results = study(
        "sensitivity", games=100, agents="greedy", settings=TWO_EFFECTS, record=0, thresholds=limit
    )
    assert "look up these first: how many districts vote" in said(results)
    assert not re.search(
        r"\w=\w|\w_\w| @ ", page_text(results.path, skipped=["code"], unfolded=False)
    )
    lengths = results.versions.query("topic == 'length'").set_index("variant")["status"]
    reversal = "both @ districts_per_round=12"
    assert {lengths["both"], lengths[reversal]} == {"ok", "problem"}
    again = [cell for cell in Folder.open(results.path).store.cells if cell.seed != 0]
    assert reversal in {cell.name.variant for cell in again}
    table = results._reading.answers[0].tables[0]
    others = results.versions.query("variant != 'both'").groupby("topic", sort=False)["status"]
    for row, (_, statuses) in zip(table.rows, others, strict=True):
        counts = [(statuses == status.lower()).sum() for status in table.header[2:5]]
        assert list(map(int, row[2:5])) == counts and sum(counts) == len(statuses)
    assert int(table.rows[0][-1]) == (lengths == lengths[reversal]).sum() > 0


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
    assert "1 turn in an election" in page_text("both")


@pytest.mark.slow
def test_compare_takes_any_number_of_folders_and_opens_with_what_changed():
    run = partial(experiments.run, games=4000, record=0, rules=BOTH, progress=False)
    run(out="a"), run(out="same"), run(settings={"win_tie_break": "militants"}, out="b")
    first_line = invoke("compare", "a", "same", "b", "--out", "c").stdout.splitlines()[0]
    assert re.match(r"b: .*fewer shared wins \(from", first_line)
    versions = pd.read_csv("c/versions.csv").set_index(["variant", "topic"])
    assert len(versions) == 3 * 8
    assert versions.loc[("b", "ties"), "change"] == "better"
    assert versions.loc["same", "change"].isna().all()
