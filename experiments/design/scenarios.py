"""Other rules that the real game might have, from each assumed setting's plausible values."""

import contextlib
import random
from typing import Any

from experiments.design.layouts import other_maps
from sim.errors import InputError
from sim.files.rules_file import toml_value
from sim.rules import Rules

AS_ASSUMED = "as assumed"
JOINT_SAMPLES = 24

Changes = dict[str, Any]  # a board is given by its name in `other_maps`


def plausible_values(rules: Rules) -> dict[str, list[Any]]:
    values = {
        key: [v for v in about.plausible if v != getattr(rules, key)]
        for key, about in Rules.about().items()
    }
    return {key: found for key, found in values.items() if found} | {
        "board": list(other_maps(rules.parties))
    }


def show(changes: Changes) -> str:
    return ", ".join(
        f"{key}={value if isinstance(value, str) else toml_value(value)}"
        for key, value in changes.items()
    )


def scenarios(rules: Rules) -> dict[str, tuple[Changes, Rules]]:
    """The rules as they are, each plausible value on its own, and random combinations."""
    values, maps, rng = plausible_values(rules), other_maps(rules.parties), random.Random("joint")
    wanted: dict[str, Changes] = {AS_ASSUMED: {}}
    wanted |= {show({key: value}): {key: value} for key in values for value in values[key]}
    for i in range(1, JOINT_SAMPLES + 1):
        # Each setting keeps its value or takes a plausible one, all equally likely.
        picks = {key: int(rng.random() * (len(options) + 1)) for key, options in values.items()}
        wanted[f"joint {i}"] = {key: values[key][pick - 1] for key, pick in picks.items() if pick}
    found = {}
    for name, changes in wanted.items():
        board = {"board": maps[changes["board"]]} if "board" in changes else {}
        with contextlib.suppress(InputError):  # such as more players than the user has parties
            found[name] = changes, rules.replace(**changes | board)
    return found
