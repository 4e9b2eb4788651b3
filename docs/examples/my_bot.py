"""caid run --agents docs/examples/my_bot.py:MyBot,greedy,greedy,greedy --games 200"""

from numpy.random import Generator

from sim import Action, View


class MyBot:
    """Recruits its main party where a vote is coming, and backs it with its highest card."""

    def choose(self, view: View, legal: list[Action], rng: Generator) -> Action:
        def worth(action: Action) -> float:
            if action.party != view.main:
                return 0.5 if action.kind in ("pass", "stop") else 0
            if action.kind in ("recruit", "place"):
                return 2 if action.to in view.agenda else 1
            return {"joker": 1.5, "super_ballot": 3}.get(action.kind, action.value or 0)

        best = max(map(worth, legal))
        choices = [action for action in legal if worth(action) == best]
        return choices[rng.integers(len(choices))]
