"""A panel: several networks that each play the same deals, and whose figures are averaged.

A design lists its panels in `Details.panels`. Each network has lineups of its own. The label of a
panel stands for all of them where a network's would stand, as in `panel,novice,novice,novice`.
"""

import math
from collections.abc import Mapping

from agents.learned.weights_file import TRAININGS
from agents.selfplay.lineup import Lineup
from experiments.plan.lineups import LEARNED
from experiments.plan.model import Design

PANEL = "panel"  # of the shipped trainings
SHIPPED = [LEARNED, *(f"{LEARNED}:training={number}" for number in range(2, TRAININGS + 1))]
PRACTISING = 2  # how many networks practise changed rules, each apart from the other


def shared_out(games: Mapping[str, int], others: str = "") -> list[tuple[Lineup, dict[str, int]]]:
    """A lineup for each shipped training, with its share of these games of each variant.

    `others` are the rest of the lineup's agents, each after a comma.
    """
    shares = {variant: math.ceil(count / len(SHIPPED)) for variant, count in games.items()}
    return [(Lineup.parse(network + others), shares) for network in SHIPPED]


def with_shipped_panel(design: Design) -> Design:
    """The shipped trainings that a design seats make a panel, if there are several."""
    networks = [label for label in SHIPPED if label in design.lineups]
    return design.with_details(panels={PANEL: networks} if len(networks) > 1 else {})
