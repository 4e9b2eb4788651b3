"""The part of `Results` that gives figures and statuses."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import pandas as pd

from experiments.plan.model import Cell
from experiments.playtests import records as playtest_records
from experiments.results.game_tables import CellTables
from experiments.results.games import GameTables
from experiments.stats.intervals import with_interval_named
from experiments.stats.own_figure import OwnFigure
from experiments.verdict.challenges import Challenge
from experiments.verdict.records import records
from experiments.verdict.scorecard import scorecard
from experiments.watching.stored import Names, pick_cells
from experiments.words.say import capital


class FigureTables(GameTables):
    @property
    def variants(self) -> pd.DataFrame:
        """A row for each variant, ready to merge with any other table.

        A group such as `sole_holder` has no row, so merge with `how="left"` to keep its figures.

        Columns:
            variant: Its name.
            SETTING: One for each setting that differs between them. A board goes by the name of
                the first variant that has it.
        """
        rows = self._folder.design.outline.differences()
        return pd.DataFrame({"variant": name} | row for name, row in rows.items())

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each of a variant's own figures, as in summary.csv.

        Columns:
            lineup, variant: Whose figure it is. These may name a panel, and a group of variants.
            metric: What was measured.
            subject: The seat, party or other thing that it is about, as text, so seat 4 is `"4"`.
                It is empty if the metric has only one figure. `read_csv` makes that NaN, which
                `groupby` leaves out, so follow it with `.fillna({"subject": ""})`.
            value: Its mean. A rate is a fraction.
            low, high: The 95% interval of `value`.
            error: The standard error of `value`.
            games: The games behind it. For a panel, those are each network's.
            interval_of: The column that `low` and `high` bound, which here is `value`.
        """
        return pd.concat(self._summary_parts(), ignore_index=True)

    def _summary_parts(self) -> Iterator[pd.DataFrame]:
        yield from map(with_interval_named, self._reading.analysis.levels.parts())
        if use_values := self._reading.use_values:
            yield with_interval_named(pd.DataFrame(use_values))

    @property
    def effects(self) -> pd.DataFrame:
        """A row for each difference between a variant and its reference, as in effects.csv.

        Despite its name, it is not about the Super Joker's effects. Their use values are in
        `summary`.

        Columns:
            lineup, variant, metric, subject: As in `summary`. The variant `interaction` sets both
                options against the sum of the two alone.
            reference: What the variant is compared with.
            reference_value, value: The reference's figure, and the variant's.
            difference: `value` less `reference_value`.
            low, high: The 95% interval of `difference`. For that of `value`, see `summary`.
            paired: Whether the two were compared game by game, on the same deals.
            p_adjusted: The p-value of `difference`, adjusted over its lineup's and metric's rows.
            games: The games behind it.
            error: The standard error of `difference`.
            low_adjusted, high_adjusted: Its interval, widened for all those rows.
            note: `zero by symmetry` if the rules make the two equal.
            interval_of: The column that `low` and `high` bound, which here is `difference`.
        """
        return with_interval_named(self._reading.analysis.effects.frame())

    def _effects_parts(self) -> Iterator[pd.DataFrame]:
        return map(with_interval_named, self._reading.analysis.effects.parts())

    def estimate(
        self,
        figure: Callable[[CellTables], Any],
        *,
        variant: Names = None,
        lineup: Names = None,
        differences: bool = True,
    ) -> pd.DataFrame:
        """Return a `figure` of your own with its interval, in rows that `plot` can draw.

        Your function is called for each `variant` and `lineup`, with its tables as attributes. It
        returns a number for each game, or a DataFrame of several. NaN leaves a game out. Return a
        yes or no as True or False, since a number that never varies gets an infinite interval.

        Each variant is set against its reference, in rows like those of `effects`. If none has a
        reference, or `differences` is False, the rows are like those of `summary`. The column
        `interval_of` says which figure `low` and `high` bound.

        Example:
            results.estimate(lambda tables: tables.games.set_index("game").rounds > 4)
        """
        folder, seconds = self._folder, self._reading.seconds

        def measure(cell: Cell) -> Any:
            return figure(CellTables(folder, seconds, *cell, folder.design.rules(cell)))

        own = OwnFigure(folder, pick_cells(folder, variant, lineup), measure)
        rows = own.effects() if differences and own.comparisons else own.levels()
        return with_interval_named(rows)

    @property
    def verdict(self) -> pd.DataFrame:
        """A row for each topic of the judged version, as in verdict.json.

        Columns:
            topic: `length`, `vignettes`, `seats`, `parties`, `effects`, `ties`, `skill` or
                `suspense`.
            status: `ok`, `problem` or `unclear`.
            provisional: Whether it rests on only a study's first games.
            text, notes: What the page says of it.
            variant, lineup, games: What was judged. For a panel, `games` are each network's.
            measure, threshold: The key of the figure that decided, and its limit.
            value: That figure, or null if it was not measured.
            low, high: The interval of `value`, which allows for chance alone.
            range: The lowest and the highest figure among the competent lineups. It is null if
                only one measured it.
            doubt: Why it is unclear: `too_few`, `disagree`, `not_played`, `weak_table`,
                `unchecked` or `unsettled`.
            games_needed, command: What would settle an unclear topic.
            cause: `opinion`, `super_joker`, `both` or `base`. It is null until the games show one.
            why: A list of sentences that explain a problem.
            try: A change to try, with its `settings`, `text` and `value`, or null.
            tried_in_vain: A sentence on the changes that did not help, or null.
            holds, tried: In how many other base games the finding holds, and how many were tried.
            checks: Each figure of the topic at each lineup, with its `range` and the rates that it
                is `made_from`.
            without_options: The same for the deciding figure, in the game without the options.
        """
        return pd.DataFrame(records(self._reading.verdict))

    @property
    def versions(self) -> pd.DataFrame:
        """A row for each version and topic, as in versions.csv and the report's grid.

        Columns:
            variant, topic: Which they are.
            status: `ok`, `problem` or `unclear`.
            value: The figure that decided.
            low, high: The interval of `value`.
            measure, subject: That figure's key, and the effect that it is about, if any.
            threshold: Its limit.
            change: `better` or `worse` if it clearly differs from its reference, or else null.
            lineup, games: Who played it, and how many games.
        """
        return self._reading.grid.frame()

    @cached_property
    def scorecard(self) -> pd.DataFrame:
        """A row for each lineup and variant, with its main figures, as in scorecard.csv.

        Columns:
            lineup, variant, games: Who played what, and how many games.
            minutes: A game's estimated length.
            seat_gap, turn_gap, party_gap: The best win rate less the worst, by seat, by place in
                the last round, and by party.
            shared_wins: The share of games with several winners.
            undecided: The share of elections with no winner.
            EFFECT_share: Each effect's share of the Super Joker's plays.
            FIGURE_low, FIGURE_high: The interval of each figure above.
        """
        return scorecard(self._reading.evidence, self._folder)

    @property
    def checks(self) -> pd.DataFrame:
        """A row for each challenger who sat alone in a judged lineup, as in checks.csv.

        Columns:
            lineup, variant: The agent in the other seats, and the rules.
            challenger: The one who sat alone.
            win: Its share of the wins.
            low, high: The 95% interval of `win`.
            par: A fair share.
            games: The games that it played.
        """
        return pd.DataFrame(self._reading.judge.trust.challenges(), columns=Challenge._fields)

    @property
    def findings(self) -> pd.DataFrame:
        """A row for each of the report's answers.

        Columns:
            question: The heading that it stands under.
            sentence: Its words, which may change between releases.
        """
        reading, say = self._reading, self._reading.say
        rows = [
            (str(section.title or say("Side by side")), str(text))
            for section in (*reading.answers, *reading.sections)
            for text in (*section.paragraphs, *section.notes, *section.more)
        ]
        if reading.study.judges and not reading.study.compares:
            for line in reading.verdict.lines:
                rows.append((str(capital(say(line.judgement.topic.question))), str(line.text)))
        return pd.DataFrame(rows, columns=["question", "sentence"])

    @property
    def playtests(self) -> pd.DataFrame | None:
        """A row for each real game, or None if the folder was given none.

        Columns:
            row: Where your sheet has it.
            players, opinion, super_joker: How it was played.
            minutes: How long it took.
            predicted: The length that the fitted paces give to such a game.
            low, high: The interval of `predicted`.
            winning_seats: A list of those who won.
        """
        real = self._reading.playtests
        return playtest_records.games_table(real) if real else None
