"""Fingerprints of how the engine and the agents play.

Version numbers rely on someone raising them. A few probe games notice when nobody did.
"""

import functools
import hashlib

from agents.selfplay.playing import play
from agents.spec import parse_agent
from sim.board import Board, District
from sim.rules import Rules

_RING = "ABCDEFG"
# Spelt out, so that a change of default is not mistaken for a change of behaviour.
_PROBE = Rules(
    opinion=True,
    super_joker=True,
    parties=tuple("VWXYZ"),
    board=Board(
        District(name, (_RING[i - 1],), "VWXYZ"[i % 5], i % 3 - 1) for i, name in enumerate(_RING)
    ),
    players=3,
    starting_militants=4,
    supply=7,
    districts_per_round=2,
    movement_laps=2,
    card_laps=2,
    hand=(-1, 1, 1, 2),
    joker_value=2,
    postponements=1,
    max_rounds=6,
    main_points=2,
    ally_points=1,
    super_joker_takes_turn=True,
    re_election="same_round",
    cards_return="election",
    negative_totals="multiply",
    tie_break="militants",
)
_OTHER_PROBE = _PROBE.replace(
    super_joker_takes_turn=False,
    re_election="deck",
    cards_return="round",
    negative_totals="zero",
    tie_break="none",
)


@functools.cache
def fingerprint(name: str) -> str:
    """Of a built-in agent's `kind`. That of `random` stands for the engine."""
    searches = hasattr(parse_agent(name).options, "rollouts")
    agents = (parse_agent(f"{name}:rollouts=24" if searches else name),) * _PROBE.players
    digest = hashlib.sha256()
    for rules in (_PROBE, _OTHER_PROBE):
        played = play(rules, agents, 0, 1, 1 if searches else 30, record=True)
        digest.update(repr((played.actions.tolist(), played.outcomes["points"].tolist())).encode())
    return digest.hexdigest()[:12]
