"""The game as a PettingZoo environment, which needs the `rl` extra."""

from typing import Any

from experiments.extras import require
from sim import Rules


def pettingzoo_env(rules: Rules | None = None, *, render_mode: str | None = None) -> Any:
    """Return the game under these `rules` as a PettingZoo AEC environment, with action masks.

    The reward is a seat's share of the win, at the end. `render_mode` may be "ansi" or "human". It
    needs the `rl` extra.

    Example:
        env = pettingzoo_env(Rules(super_joker=True))
        env.reset(seed=0)
    """
    require("pettingzoo", "rl")
    from experiments.rl.env import CaidEnv, InOrder

    return InOrder(CaidEnv(rules, render_mode))
