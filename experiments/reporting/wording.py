"""Putting figures and judged changes into words. What may be claimed is decided in `analysis`."""

import math
from collections.abc import Iterable

from experiments.analysis.cautions import (
    Caution,
    Damaged,
    IdlePassesCharged,
    Provisional,
    Surplus,
    Truncated,
    Unfinished,
    Unpractised,
)
from experiments.analysis.claims import Change, Claims, Outcome
from experiments.analysis.lengths import AddedLength
from experiments.analysis.metrics import METRICS
from experiments.analysis.opinions import opinions
from experiments.analysis.rows import SYMMETRY, Effect, Level
from experiments.reporting.catalogue import ENGLISH, Words
from experiments.reporting.commands import Commands
from experiments.reporting.content import Text, paragraph
from experiments.reporting.names import lineup_name, variant_name
from sim.files.rules_file import toml_value

_MOST_NAMED = 4


class Wording(Words):
    """The words for one analysis.

    A topic is a set of messages about one figure, with a whole sentence for each `Outcome`.
    """

    def __init__(self, claims: Claims, language: str = ENGLISH) -> None:
        super().__init__(language)
        self.claims, self.analysis = claims, claims.analysis
        self.commands = Commands(self.analysis.folder, self.analysis.choices)

    def __call__(self, key: str, /, **values: str | int) -> Text:
        """A `lineup` is given by its label, and said in words."""
        if isinstance(lineup := values.get("lineup"), str):
            values["lineup"] = self.table(lineup)
        return super().__call__(key, **values)

    def table(self, lineup: str) -> str:
        return lineup_name(self, self.analysis.design, lineup)

    def variant(self, name: str) -> str:
        return variant_name(self, self.analysis.outline, name)

    def players(self, lineup: str) -> str:
        name = self.table(lineup)
        return name if "," in lineup else self("name.players", agent=name)

    def with_players(self, lineup: str) -> str:
        return self("table.with_players", players=self.players(lineup))

    def subject(self, row: Effect | Level) -> str:
        """Whose win rate it is, as a sentence names them."""
        if row.metric == "party_win_rate":
            return self("name.party", party=row.subject)
        return self("name.seat", seat=row.subject) if row.metric == "seat_win_rate" else row.subject

    def figure(
        self, value: float, metric: str, signed: bool = False, width: float = math.inf
    ) -> str:
        """A number in the metric's display scale, where rates are percentages.

        A small value gets more digits, and so does one whose interval is only `width` wide.
        """
        scale, small = (100, 0.095) if METRICS[metric].is_rate else (1, 2)
        value, digits = value * scale, 1
        if abs(value) < small or width * scale < 0.2:
            digits = 3 if 0 < abs(value) < 0.0095 else 2
        return self.number(value, digits, signed)

    def level(self, value: float, metric: str, width: float = math.inf) -> str:
        shown = self.figure(value, metric, width=width)
        return self("number.percent", value=shown) if METRICS[metric].is_rate else shown

    def difference(self, effect: Effect) -> str:
        return self.figure(effect.difference, effect.metric, True)

    def effect_cell(self, row: Effect | None) -> str:
        """For a table. A star marks what survives the allowance for many comparisons."""
        if row is None:
            return ""
        value, low, high = (
            self.figure(x, row.metric, True, row.high - row.low)
            for x in (row.difference, row.low, row.high)
        )
        if row.note == SYMMETRY:
            return self("cell.symmetry", value=value, low=low, high=high)
        if self.claims.detected(row):
            return self("cell.detected", value=value, low=low, high=high)
        return self("cell.interval", value=value, low=low, high=high)

    def level_cell(self, row: Level | None) -> str:
        return self.interval_cell(row.metric, row.value, row.low, row.high) if row else ""

    def interval_cell(self, metric: str, value: float, low: float, high: float) -> str:
        return self(
            "cell.interval",
            value=self.level(value, metric, high - low),
            low=self.figure(low, metric, width=high - low),
            high=self.figure(high, metric, width=high - low),
        )

    def command(self, lineup: str, games: int) -> str:
        """The command that adds games to this folder."""
        return self.commands.extend(lineup, games)

    def change(self, topic: str, change: Change, /, **names: str | int) -> Text:
        """A topic of one figure: `rises`, `falls`, or why neither is claimed."""
        if not change.moved:
            return self._unmoved(topic, change, names)
        effect, metric = change.effect, change.effect.metric
        sentence = self(
            f"{topic}.{change.outcome}",
            before=self.level(effect.reference_value, metric),
            after=self.level(effect.value, metric),
            difference=self.difference(effect),
            low=self.figure(effect.low, metric, True),
            high=self.figure(effect.high, metric, True),
            **names,
        )
        return paragraph(sentence, self.elsewhere(effect))

    def elsewhere(self, effect: Effect) -> str:
        """The range of one of the main table's figures, over trainings and over tables."""
        found, ranges = opinions(self.analysis, effect), []
        if rows := found.trainings:
            low, high = self.difference(rows[0]), self.difference(rows[-1])
            ranges.append(self("range.trainings", low=low, high=high, count=len(rows)))
        if rows := found.tables:
            low, high = (
                self("range.end", value=self.difference(row), lineup=row.lineup)
                for row in (rows[0], rows[-1])
            )
            ranges.append(self("range.tables", low=low, high=high, count=len(rows)))
        if ranges and effect.metric in ("seat_win_rate", "party_win_rate"):
            return self("range.of", subject=self.subject(effect), ranges=self.all_of(ranges))
        return self("range.sentence", ranges=self.all_of(ranges)) if ranges else ""

    def elsewhere_briefly(self, effect: Effect) -> str:
        found = opinions(self.analysis, effect)
        if not (rows := found.tables or found.trainings):
            return ""
        low, high = self.difference(rows[0]), self.difference(rows[-1])
        return self("range.briefly", low=low, high=high, count=len(rows))

    def shifts(self, topic: str, change: Change, /, **names: str | int) -> Text:
        """A topic of several win rates: `moved` lists those that did."""
        if not change.moved:
            return self._unmoved(topic, change, names)
        first, *others = change.moved[:_MOST_NAMED]
        items = [
            self(
                "shift.largest",
                subject=self.subject(first),
                difference=self.difference(first),
                low=self.figure(first.low, first.metric, True),
                high=self.figure(first.high, first.metric, True),
            ),
            *(
                self("shift.other", subject=self.subject(each), difference=self.difference(each))
                for each in others
            ),
        ]
        if rest := change.moved[_MOST_NAMED:]:
            items.append(self("shift.rest", count=len(rest)))
        sentence = self(f"{topic}.moved", changes=self.all_of(items), **names)
        return paragraph(sentence, self.elsewhere(first))

    def length(self, topic: str, length: AddedLength, /, **names: str | int) -> Text:
        """A topic of a game's counts, whose `moved` lists them, and then the minutes."""
        if length.counts:
            items = [self(f"count.{e.metric}", value=self.difference(e)) for e in length.counts]
            counts = self(f"{topic}.moved", changes=self.all_of(items), **names)
        else:
            counts = self._unmoved(topic, length.decisions, names)
        if length.minutes is None:
            return counts
        if self.analysis.fit:  # more simulated games would not narrow this, so none are asked for
            added = length.minutes.effect
            fitted = self(
                "playtests.minutes",
                difference=self.difference(added),
                base=self.number(added.reference_value, 0),
                low=self.figure(added.low, "minutes", True),
                high=self.figure(added.high, "minutes", True),
            )
            return paragraph(counts, fitted)
        minutes = self.change(
            "minutes",
            length.minutes,
            base=self.number(length.minutes.effect.reference_value, 0),
            play=self.figure(length.play, "minutes", True),
            handling=self.figure(length.handling, "minutes", True),
        )
        return paragraph(counts, minutes)

    def _unmoved(self, topic: str, change: Change, names: dict[str, str | int]) -> Text:
        if change.outcome == Outcome.RULED_OUT:
            names = names | {"bound": self.figure(change.bound, change.effect.metric)}
        elif change.outcome == Outcome.TOO_FEW:
            command = self.command(change.effect.lineup, change.games_needed)
            names = names | {"games": change.games, "command": command}
        sentence = self(f"{topic}.{change.outcome}", **names)
        if change.outcome == Outcome.TOO_FEW and change.effect.metric == "party_win_rate":
            return paragraph(sentence, self("count_of.party"))
        return sentence


def warnings(say: Words, cautions: Iterable[Caution], commands: Commands) -> list[str]:
    return [_warning(say, caution, commands) for caution in cautions]


def _warning(say: Words, caution: Caution, commands: Commands) -> str:
    match caution:
        case Damaged(path, first, last):
            return say("warning.damaged", path=str(path), first=str(first), last=str(last))
        case Unfinished(missing, games):
            return say("warning.unfinished", count=missing, games=games)
        case Provisional(played, games):
            return say("verdict.first_look", played=played, games=games)
        case Surplus():
            return say("warning.surplus")
        case IdlePassesCharged():
            return say("verdict.idle_passes")
        case Unpractised(agent, measures, variant):
            command, weights = commands.train(variant, agent)
            return say(
                "warning.unpractised",
                agent=agent,
                rules=say.all_of(f"{key} = {toml_value(each)}" for key, each in measures.items()),
                command=command,
                weights=weights,
            )
        case Truncated(variant, lineup, truncated, games):
            return say(
                "warning.truncated",
                truncated=truncated,
                games=games,
                variant=variant,
                lineup=lineup,
            )
