"""`learned` leads every shipped study, and the folders of the first release go on."""

import re
from dataclasses import replace
from functools import partial

import pytest
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from agents.selfplay.lineup import Lineup
from experiments.plan.plan import make_plan
from experiments.storage.manifest import difference, experiment_hash
from experiments.studies import SHIPPED, main_table
from sim import InputError, Rules

study = partial(experiments.study, record=0, workers=1, progress=False)
RELEASED = {
    "options": [
        *("novice", "greedy", "montecarlo"),
        *("greedy,novice,novice,novice", "montecarlo,greedy,greedy,greedy"),
    ],
    "super-joker": ["greedy", "montecarlo"],
    "vignettes": ["greedy"],
    "table-size": ["greedy"],
    "sensitivity": ["greedy"],
}


def as_released(proposal):
    outline = proposal.outline
    variants = {name: r for name, r in outline.variants.items() if name not in outline.added}
    lineups = [each for each in proposal.lineups if each[0].label not in proposal.added]
    outline = replace(outline, variants=variants, added=set())
    return replace(proposal, outline=outline, lineups=lineups, added=())


@pytest.mark.parametrize("name", SHIPPED)
def test_learned_plays_every_variant_and_the_released_design_is_part_of_the_new(name):
    proposal = SHIPPED[name](Rules())
    old, new = make_plan(as_released(proposal)).design, make_plan(proposal).design
    assert list(old.lineups) == RELEASED[name] and next(iter(new.lineups)) == "learned"
    assert all(new.has(variant, "learned") for variant in new.outline.variants)
    assert name == "sensitivity" or new.lineups.keys() >= set(main_table.OTHER_TRAININGS)
    assert difference(old, new) is None and old.games.keys() < new.games.keys()


def test_a_designers_own_weights_play_as_many_games_as_the_main_table():
    proposal = SHIPPED["sensitivity"](Rules())
    usual, own = make_plan(proposal), make_plan(proposal, [Lineup.parse("learned:temperature=1")])
    games = {cell.variant: n for cell, n in usual.design.games.items() if cell.lineup == "learned"}
    assert {cell.variant: n for cell, n in own.design.games.items()} == games


def test_a_lineup_that_the_user_names_is_part_of_the_folders_name():
    proposal = SHIPPED["vignettes"](Rules())
    tables = (["greedy"], ["learned"], ["greedy", "learned"])
    designs = [make_plan(proposal, list(map(Lineup.parse, each))).design for each in tables]
    assert len(set(map(experiment_hash, designs))) == 3


@pytest.mark.slow
def test_the_released_commands_share_a_folder_as_they_did():
    board = Rules().board.with_vignettes({"Docks": ("Orcs", 1)})
    rules = Rules(board=board, parties=["Elves", "Orcs"], players=2)
    play = partial(study, "table-size", rules=rules)
    old = play(agents="greedy", games=2)
    files = {path: path.read_bytes() for path in old.path.rglob("*.parquet")}
    new = play(games=2)
    assert new.path == old.path and all(path.read_bytes() == files[path] for path in files)
    assert new._analysis.main_table == "learned"
    more = play(agents="greedy", games=3)
    games = more.games.groupby("lineup", observed=True)["game"].max()
    assert more.path == old.path and (games["greedy"], games["learned"]) == (3, 2)
    with pytest.raises(InputError, match="different experiment"):
        play(agents="learned", games=2, out=old.path)


@pytest.mark.slow
def test_a_headline_gives_its_range_over_trainings_and_over_tables(tmp_path):
    (tmp_path / "s.toml").write_text("[variants.card]\nsuper_joker = true\n")
    trainings = ["learned", "learned:temperature=1"]
    results = study(tmp_path / "s.toml", agents=["novice", *trainings], games=40)
    added = results.effects.query("metric == 'minutes'").set_index("lineup")["difference"]
    briefly = results.findings["sentence"][0]
    said = next(each for each in results.findings["sentence"] if each.startswith("With learned "))
    assert "Across 3 different bots" in briefly and f"{added.max():+.1f}." in briefly
    said = said.split("The change runs")[1].split(" tables.")[0]
    figures = [float(each) for each in re.findall(r"[+-]\d+\.\d", said)]
    ends = [added[trainings].min(), added[trainings].max(), added.min(), added.max()]
    assert figures == pytest.approx(ends, abs=0.051)
    assert "over 2 trainings" in said and f"with {added.idxmin()} to" in said
