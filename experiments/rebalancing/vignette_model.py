"""An additive model of the vignettes' worth, which proposes layouts to try.

A party's win rate is close to a sum over its own vignettes, so a fit finds fair layouts quickly.
"""

import numpy as np

from experiments.rebalancing.space import Layout, Space
from experiments.stats.analysis import Analysis

_RIDGE = 1.0
_STEPS = 1500


class VignetteModel:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._district = {name: i for i, name in enumerate(space.rules.board.names)}
        self._features: list[np.ndarray] = []
        self._advantages: list[np.ndarray] = []

    @property
    def has_learnt(self) -> bool:
        return bool(self._features)

    def _describe(self, layout: Layout) -> np.ndarray:
        """[party, feature]: its vignettes by sign and district, then by sign alone."""
        parties = self._space.rules.parties
        features = np.zeros((len(parties), 2, len(self._district) + 1))
        for name, (party, value) in self._space.vignettes(layout).items():
            own = features[parties.index(party), int(value > 0)]
            own[self._district[name]] += abs(value)
            own[-1] += 10 * abs(value)  # scaled up, so that the ridge barely shrinks it
        flat = features.reshape(len(parties), -1)
        return flat - flat.mean(axis=0)

    def learn(self, layout: Layout, analysis: Analysis, design: str) -> None:
        rows = analysis.level_rows(analysis.main_lineup, design, "party_win_rate")
        if len(rows) == len(self._space.rules.parties):
            win_rates = np.array([row.value for row in rows])
            self._features.append(self._describe(layout))
            self._advantages.append(win_rates - win_rates.mean())

    def propose(self, rng: np.random.Generator, price: float) -> Layout:
        """Climb from the designer's layout towards the smallest predicted gap.

        A vignette is changed only if that takes its `price` off the gap.
        """
        space, x, y = self._space, np.concatenate(self._features), np.concatenate(self._advantages)
        worth = np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1]), x.T @ y)
        original = space.vignettes(space.start).items()

        def cost(layout: Layout) -> float:
            changes = len(space.vignettes(layout).items() - original)
            return float(2.5 * np.std(self._describe(layout) @ worth)) + price * changes

        best, least = space.start, cost(space.start)
        for _ in range(_STEPS):
            candidate = list(best)
            for _ in range(rng.integers(1, 3)):
                self.nudge(candidate, rng)
            if (new := cost(tuple(candidate))) <= least:
                best, least = tuple(candidate), new
        return best

    def nudge(self, layout: list[tuple[int, int]], rng: np.random.Generator) -> None:
        """Give one vignette another party, or move it, swapping with what is there."""
        i = int(rng.integers(len(layout)))
        district, party = layout[i]
        if rng.random() < 0.6:
            layout[i] = district, int(rng.integers(len(self._space.rules.parties)))
            return
        target = int(rng.integers(len(self._space.districts)))
        layout[:] = [(district if d == target else d, p) for d, p in layout]
        layout[i] = target, party
