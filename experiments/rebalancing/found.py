"""What a search has found, as its store shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from experiments.plan.details import Confirmed, RebalanceDetails, SearchOutcome
from experiments.rebalancing.cures import Offer
from experiments.storage.folder import Folder
from experiments.storage.store import Store
from experiments.verdict.companions import LineupGames, of_versions
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import Judge, Judged
from experiments.words.rules import new_rules
from experiments.words.say import Words
from sim.errors import InputError

START = "start"  # the variant of the starting rules


def compared(
    say: Words,
    start: Judged,
    versions: Sequence[tuple[Judged, Sequence[str]]],
    aims: Sequence[str],
    strict_minutes: bool,
) -> tuple[Grid, list[Offer]]:
    """Each version comes with the figures that the search took it to cure."""
    rows = [Version(START, say("Your rules"), start)]
    for n, (judged, _) in enumerate(versions, 1):
        about = new_rules(say, start.case.rules, judged.case.rules)
        rows.append(Version(f"version-{n}", say("Version {n}", n=n), judged, start, about))
    grid = Grid(rows)
    return grid, [
        Offer(n, start, grid.rows[n], aims, expected, strict_minutes)
        for n, (_, expected) in enumerate(versions, 1)
    ]


@dataclass(frozen=True)
class Found:
    folder: Folder
    asked: RebalanceDetails
    outcome: SearchOutcome
    grid: Grid  # the starting rules and the offers, on the same fresh deals
    offers: Sequence[Offer]

    @classmethod
    def of(cls, store: Store, say: Words, thresholds: Mapping[str, float]) -> "Found":
        folder, details = Folder(store), store.design.outline.details
        asked = details.rebalancing
        if not (asked and asked.outcome):
            raise InputError(
                "{path}: this search is unfinished. Run the same command to resume.",
                path=store.path,
            )

        def judged(confirmed: Confirmed) -> Judged:
            name, lineups = confirmed.variant, [LineupGames(seats, 1) for seats in confirmed.tables]
            version = {name: store.design.outline.variants[name]}
            design = folder.fresh(of_versions(store.design, version, lineups, prices_card=True))
            practices = [each for each in details.practices if name in each.variants]
            played = folder.through(design.with_details(practices=practices))
            return Judge.of(played, design.seconds, thresholds)(name)

        outcome = asked.outcome
        versions = [(judged(each), each.expected) for each in outcome.offers]
        grid, offers = compared(
            say, judged(outcome.start), versions, outcome.aims, asked.strict_minutes
        )
        return cls(folder, asked, outcome, grid, offers)

    @property
    def start(self) -> Judged:
        return self.grid.rows[0].version.judged

    def frame(self) -> pd.DataFrame:
        """The rows of confirmation.csv. The starting rules are version 0."""
        outcomes = [{}, *(offer.outcomes for offer in self.offers)]
        return pd.DataFrame(
            {
                "version": number,
                "lineup": each.lineup,
                "figure": key,
                "value": each.value,
                "low": each.low,
                "high": each.high,
                "threshold": check.threshold,
                "status": check.says(each).value,
                "outcome": str(outcomes[number].get(key, "")),
                "games": each.games,
            }
            for number, row in enumerate(self.grid.rows)
            for key, check in row.version.judged.figures.items()
            if check.threshold is not None
            for each in check.measures
        )
