"""What `caid study --dry-run` prints."""

import pandas as pd

from experiments.console import duration
from experiments.reporting.content import Table
from experiments.reporting.terminal import print_table, show
from experiments.running.outlook import Step
from experiments.words.say import Words
from sim.messages import later

_MOST_CELLS_SHOWN = 200
_AMOUNTS = ["games", "core_seconds", "megabytes"]
_PURPOSES = {
    Step.PRACTICE: later("Practising the rules first"),
    Step.STUDY: later("The study's own games"),
    Step.COMPANIONS: later("What a verdict on each version needs"),
    Step.CHECKS: later("Checking how well the bots play"),
    Step.OTHER_RULES: later("Other rules that the verdict is set against"),
    Step.CURES: later("Changes that may cure a problem"),
    Step.CONFIRMATION: later("Confirming on fresh deals"),
}


def _amounts(say: Words, games: float, seconds: float, megabytes: float) -> list[str]:
    return [say.whole(int(games)), say.number(seconds, 1), say.number(megabytes, 1)]


def print_forecast(cells: pd.DataFrame, cores: int) -> None:
    """`cells` are those of `dry_run`."""
    say, own = Words(), cells[cells["purpose"] == Step.STUDY]
    columns = [say("Games played"), say("Core seconds"), say("MB")]
    shown = own.head(_MOST_CELLS_SHOWN)[["variant", "lineup", *_AMOUNTS]].values
    rows = [[variant, lineup, *_amounts(say, *amounts)] for variant, lineup, *amounts in shown]
    caption = say("{n} of {cells} cells", n=len(rows), cells=len(own))
    print_table(Table(caption, [say("Version"), say("Bots"), *columns], rows))
    totals = cells.groupby("purpose")[_AMOUNTS].sum()
    rows = [
        [say(purpose), *_amounts(say, *totals.loc[step.value])]
        for step, purpose in _PURPOSES.items()
        if step.value in totals.index
    ]
    games, seconds, megabytes = totals.sum()
    sentence = later(
        "{games} games: about {time} of play with {workers} workers, and {disk} MB of disk."
    )
    if len(rows) > 1:
        print_table(Table(say("All that it may play"), ["", *columns], rows))
        show(say("The games beyond the study's own stop early wherever the answer is plain."))
        sentence = later(
            "Up to {games} games: up to about {time} of play with {workers} workers, and {disk} MB "
            "of disk."
        )
    time, disk = duration(seconds / cores), say.number(megabytes, 1)
    show(say(sentence, games=int(games), time=time, workers=cores, disk=disk))
