"""Each training's use values: `python docs/measure/use_values.py [AGENT ...]`.

It gives them under the default rules, and with a cost of 1 and 2 on the effect. A negative one
means that a holder who never plays the effect does better than one who chooses.
"""

import sys

import numpy as np

from agents.habits import ABSTAINING
from agents.selfplay.playing import play
from agents.spec import AgentSpec, parse_agent
from experiments.plan.panels import SHIPPED
from sim import Rules
from sim.rules import EFFECTS

DEALS = {0: 1500, 1: 400, 2: 400}  # for each seat, by cost


def use_value(agent: AgentSpec, rules: Rules, deals: int) -> str:
    gains = np.zeros(deals)
    for seat in range(rules.players):
        own = rules.replace(super_joker_seats=[seat + 1])
        for sign, player in ((1, agent), (-1, agent.with_habit(ABSTAINING))):
            played = play(own, (player,) * rules.players, 0, 1, deals)
            gains += sign * played.outcomes["win"][:, seat] / rules.players
    return f"{100 * gains.mean():+.1f} ± {196 * gains.std(ddof=1) / np.sqrt(deals):.1f}"


def main(names: list[str]) -> None:
    agents, card = list(map(parse_agent, names)), Rules(super_joker=True)
    print("The whole card:", *(use_value(each, card, DEALS[0]) for each in agents), sep="   ")
    for cost, deals in DEALS.items():
        for effect in EFFECTS:
            rules = card.replace(super_joker_effects=[effect], effect={effect: {"cost": cost}})
            found = (use_value(each, rules, deals) for each in agents)
            print(f"{effect}, at a cost of {cost}:", *found, sep="   ", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or SHIPPED)
