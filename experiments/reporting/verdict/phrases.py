"""Names and numbers as the verdict's sentences and pictures give them."""

from collections.abc import Iterable

from experiments.analysis.analysis import Analysis
from experiments.analysis.verdict import Check
from experiments.reporting.catalogue import Words
from experiments.reporting.names import agent_name
from sim.rules import Rules

UNITS = {
    "added_minutes": "minutes",
    **dict.fromkeys(("seat_gap", "party_gap", "effect_gap", "skill_edge"), "gap"),
    **dict.fromkeys(("effect_use", "shared_wins"), "percent"),
}


class Phrases(Words):
    def __init__(self, analysis: Analysis, variant: str, language: str) -> None:
        super().__init__(language)
        self.analysis, self.variant = analysis, variant
        self.rules = analysis.outline.rules(variant)
        # Our placeholders can be translated, but never a designer's own names.
        self._usual_parties = set(self.rules.parties) <= set(Rules().parties)

    def rounded(self, value: float) -> str:
        return self.number(value, 1 if 0.05 <= abs(value) < 1.95 else 0)

    def percent(self, rate: float) -> str:
        return self("number.percent", value=self.rounded(100 * rate))

    def figure(self, check: Check, value: float, finely: bool = False) -> str:
        """Near its threshold a figure gets a decimal, so that it is seen to be on one side."""
        scale = 1 if UNITS[check.name] == "minutes" else 100
        if value == check.threshold:
            shown = self.significant(scale * value)
        elif finely or scale * abs(value - check.threshold) < 0.95:
            shown = self.number(scale * value, 1)
        else:
            shown = self.rounded(scale * value)
        return self("number.percent", value=shown) if UNITS[check.name] == "percent" else shown

    def amount(self, check: Check, value: float) -> str:
        """A figure with its unit."""
        return self(f"verdict.amount.{UNITS[check.name]}", value=self.figure(check, value))

    def agent(self, label: str) -> str:
        return agent_name(self, label)

    def agents(self, labels: Iterable[str]) -> str:
        return self.all_of(self("verdict.agent", agent=self.agent(label)) for label in labels)

    def table(self, lineup: str) -> str:
        return self("verdict.table", agents=self.agents(self.analysis.design.agent_labels(lineup)))

    def party_label(self, party: str) -> str:
        return self.declared(party) if self._usual_parties else party

    def party(self, party: str) -> str:
        if self._usual_parties:
            return self("verdict.party.usual", party=self.party_label(party))
        return self("verdict.party.own", party=party)

    def effect(self, effect: str) -> str:
        return self(f"verdict.effect.{effect}")

    def effect_label(self, effect: str) -> str:
        return self(f"verdict.effect_label.{effect}")
