"""Fairer layouts of the vignettes, from the fewest changed to the fairest."""

from dataclasses import replace

import numpy as np

from agents.selfplay.lineup import Lineup
from experiments.plan.seeds import Deals, other_seed
from experiments.rebalancing.edits import Edit
from experiments.rebalancing.judging import Judging
from experiments.rebalancing.space import Space
from experiments.rebalancing.vignette_model import VignetteModel

_PRICES = (0.015, 0.005, 0.0015)  # what changing a vignette must take off the parties' gap
_SIZE = 0.25  # of each changed vignette after the first


def layout_edits(space: Space, judging: Judging, samples: int, games: int) -> list[Edit]:
    """The worth of a vignette is small, so only a script can afford the games that show it.

    Its layouts are mere proposals, which the search then tries like any other edit.
    """
    seed = judging.planner.store.design.seed
    rng, model, board = np.random.default_rng(seed), VignetteModel(space), space.rules.board
    layouts = [space.start]
    while len(layouts) < samples:
        shuffled = list(space.start)
        for _ in range(2 * len(shuffled)):
            model.nudge(shuffled, rng)
        layouts.append(tuple(shuffled))
    designs = {
        str(i): space.rules.replace(board=board.with_vignettes(space.vignettes(layout)))
        for i, layout in enumerate(layouts)
    }
    judged = replace(judging, figures=()).play(
        designs, [(Lineup.parse("greedy"), games)], other_seed(seed, Deals.LAYOUTS)
    )
    for name, layout in zip(designs, layouts, strict=True):
        model.learn(layout, judged[0].case.analysis, name)
    if not model.has_learnt:
        return []
    edits = []
    for price in _PRICES:
        vignettes = space.vignettes(model.propose(rng, price))
        if changed := len(vignettes.items() - board.vignettes.items()):
            size = 1 + _SIZE * (changed - 1)
            edits.append(Edit("board", board.with_vignettes(vignettes), "board", size))
    return list(dict.fromkeys(edits))
