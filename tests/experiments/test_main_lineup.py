"""Which table of agents a study listens to first."""

import pytest

from agents.selfplay.lineup import Lineup
from experiments.plan.lineups import ranked
from experiments.plan.panels import SHIPPED as TRAININGS
from experiments.plan.plan import make_plan
from experiments.storage.manifest import experiment_hash
from experiments.studies import SHIPPED, sensitivity, vignettes
from sim import Rules


@pytest.mark.parametrize("study", SHIPPED, ids=lambda study: study.name)
def test_learned_leads_every_shipped_study_and_plays_every_variant(study):
    design = make_plan(study.propose(Rules())).design
    assert ranked(design, design.lineups)[0] == "learned"
    assert all(design.has(variant, "learned") for variant in design.outline.variants)
    assert design.panels == {"panel": TRAININGS}
    for variant in design.outline.variants:
        assert len({design.games[cell] for cell in design.cells(variant, "panel")}) == 1


def test_tables_are_ranked_by_how_well_they_play_and_mixed_ones_come_last():
    order = ["learned", "learned:training=2", "greedy", "spoiler", "novice", "random"]
    order += ["greedy,novice,novice,novice"]
    design = make_plan(vignettes.propose(Rules()), list(map(Lineup.parse, order[::-1]))).design
    assert ranked(design, design.lineups) == order


def test_a_designers_own_weights_play_as_many_games_as_the_whole_panel():
    proposal = sensitivity.propose(Rules())
    usual, own = make_plan(proposal), make_plan(proposal, [Lineup.parse("learned:temperature=1")])
    games = {
        cell.variant: 3 * n for cell, n in usual.design.games.items() if cell.lineup == "learned"
    }
    assert {cell.variant: n for cell, n in own.design.games.items()} == games


def test_a_lineup_that_the_user_names_is_part_of_the_folders_name():
    proposal = vignettes.propose(Rules())
    tables = (["greedy"], ["learned"], ["greedy", "learned"])
    designs = [make_plan(proposal, list(map(Lineup.parse, each))).design for each in tables]
    assert len(set(map(experiment_hash, designs))) == 3
