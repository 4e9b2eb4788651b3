"""Which rules `learned` must practise first."""

from sim.packing import pack, without_idle_settings
from sim.rules import Rules

PRACTICE = "practice"  # the sub-folder that holds the weights of each stage


def _game(rules: Rules) -> bytes:
    return pack(without_idle_settings(rules).replace(opinion=True, super_joker=True)).tobytes()


def is_proved(rules: Rules) -> bool:
    """Whether it is the default game, with any options. Only there were all challengers tried."""
    return not rules.house_rules and _game(rules) == _game(Rules())
