"""What `caid tune` makes smallest."""

from dataclasses import dataclass

import numpy as np

from experiments.analysis.analysis import Analysis

AIMS = {"party_gap": "party_win_rate", "seat_gap": "seat_win_rate", "added_minutes": "minutes"}
_PENALTY = 100.0  # for each minute over the limit: any design within it is better


@dataclass(frozen=True)
class Goal:
    aim: str
    max_added_minutes: float | None

    def cost(self, analysis: Analysis, design: str) -> float:
        lineup = analysis.main_table
        added = next(iter(analysis.rows(lineup, design, "minutes")))
        value = added.difference
        if self.aim != "added_minutes":
            value = np.ptp(
                [row.value for row in analysis.level_rows(lineup, design, AIMS[self.aim])]
            )
        if self.max_added_minutes is not None:
            # The interval's top must fit, or the confirmation would often miss the limit.
            over = np.fmax(added.high, added.difference) - self.max_added_minutes
            value += _PENALTY * (1 + over) * (over > 0)
        return float(value)
