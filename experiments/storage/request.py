"""The arguments that every command shares, resolved into rules and lineups."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from agents.selfplay.lineup import Lineup, listed
from agents.spec import AgentSpec
from experiments.storage import manifest
from experiments.storage.choices import read_choices
from sim.errors import InputError, unknown
from sim.files.paths import user_path
from sim.files.rules_file import Layer, read_settings, resolve, toml_value
from sim.house.files import KEY
from sim.rules import Rules
from sim.values import plain_value

RulesLike = Rules | str | os.PathLike[str] | None
Settings = Mapping[str, Any] | None
LineupLike = str | Sequence[str]


def unusual_settings(rules: Rules) -> dict[str, Any]:
    """Those that are not at their defaults."""
    usual = dict(rules.usual) | {KEY: ()}
    return {key: value for key, value in rules if value != usual[key]}


class Source(NamedTuple):
    """The variant of a results folder that `--rules` names."""

    path: Path
    variant: str
    rules: Rules  # with the paces that the folder remembers


def _source(path: Path, variant: str | None) -> Source:
    design = manifest.read(path).design
    choices, variants = read_choices(path, design), design.outline.variants
    variant = variant or choices.judged(design.outline)
    if variant not in variants:
        raise InputError(f"{path}: {unknown('variant', variant, variants)}")
    return Source(path, variant, variants[variant].replace(seconds=choices.seconds))


@dataclass(frozen=True)
class RulesRequest:
    """`--rules` and `--set`. The first is a file, or a results folder as DIR or DIR:VARIANT."""

    rules: RulesLike = None
    settings: Settings = None

    def __post_init__(self) -> None:
        if not isinstance(self.rules, Rules | str | os.PathLike | None):
            raise InputError("rules must be a Rules or a file's path. Give a dict as `settings`.")
        if not isinstance(self.settings, Mapping | None):
            raise InputError("settings must be a dict, such as {'players': 3}.")
        object.__setattr__(self, "settings", plain_value(dict(self.settings or {})))

    @cached_property
    def source(self) -> Source | None:
        if not isinstance(self.rules, str | os.PathLike):
            return None
        text = str(self.rules)
        if os.path.isdir(user_path(text)):
            return _source(user_path(text), None)
        for colon in (at for at, letter in enumerate(text) if letter == ":" and at):
            if manifest.exists(user_path(text[:colon])):
                return _source(user_path(text[:colon]), text[colon + 1 :])
        return None

    @property
    def under(self) -> list[Layer]:
        if self.rules is None:
            return []
        if isinstance(self.rules, Rules):
            return [("rules", dict(self.rules))]
        if self.source:
            return [(str(self.rules), dict(self.source.rules))]
        return [(str(self.rules), read_settings(user_path(self.rules)))]

    @property
    def over(self) -> list[Layer]:
        return [("--set", self.settings or {})]

    @property
    def stated(self) -> set[str]:
        """The keys that the designer has set. Only a file or a flag can set one to its default."""
        is_a_file = not (isinstance(self.rules, Rules) or self.source)
        layers = self.under + self.over if is_a_file else self.over
        named = {key for _, settings in layers for key in settings}
        return named | set(unusual_settings(self.resolved()))

    def resolved(self, base: Rules | None = None) -> Rules:
        return resolve(self.under + self.over, base)

    def words(self) -> list[str]:
        """The same request as flags."""
        settings, words = dict(self.settings or {}), []
        if isinstance(self.rules, Rules):
            settings = unusual_settings(self.rules) | settings
        elif self.rules is not None:
            words = ["--rules", str(self.rules)]
        for key, value in settings.items():
            if key == "seconds":
                continue  # paces change no game
            if key == "board" and not isinstance(value, str | os.PathLike):
                value = value.source.name if value.source else "YOUR_BOARD.csv"
            text = value if isinstance(value, str | os.PathLike) else toml_value(value)
            words += ["--set", f"{key}={text}"]
        return words


def one_agent(flag: str, agents: LineupLike) -> AgentSpec:
    """The agent that a flag names for every seat."""
    lineup = Lineup.parse(agents)
    if not lineup.is_uniform:
        raise InputError(
            "{flag} {label}: name one agent, which fills the table.", flag=flag, label=lineup.label
        )
    return lineup.agents[0]


def parse_lineups(agents: str | Sequence[LineupLike] | None) -> list[Lineup]:
    """Several lineups; a lone string is one."""
    return [] if agents is None else [Lineup.parse(each) for each in listed(agents)]
