"""The game as a PettingZoo environment, which needs the `rl` extra."""

from typing import Any

from experiments.extras import require
from sim import Rules


def pettingzoo_env(rules: Rules | None = None, *, render_mode: str | None = None) -> Any:
    """An AEC environment with action masks. The reward is a share of the win, at the end."""
    require("pettingzoo", "rl")
    from experiments.rl.env import CaidEnv, InOrder

    return InOrder(CaidEnv(rules, render_mode))
