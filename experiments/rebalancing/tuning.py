"""`caid tune`: a rebalancing that moves only the vignettes and the freed settings, for one aim."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agents.selfplay.lineup import Lineup, listed, split_agents
from experiments.command import takes
from experiments.options import TuneOptions
from experiments.plan.lineups import LEARNED
from experiments.plan.model import Outline
from experiments.rebalancing import report
from experiments.rebalancing.cures import is_too_long
from experiments.rebalancing.edits import KEYS
from experiments.rebalancing.folder import searched
from experiments.rebalancing.found import Found
from experiments.rebalancing.request import Request, afforded, limited
from experiments.rebalancing.space import Space
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Section
from experiments.reporting.document import document
from experiments.results.choosing import Flags
from experiments.running.runner import Runner
from experiments.stats.estimator import FEWEST_GAMES
from experiments.storage.choices import Choices
from experiments.storage.house_copies import copies
from experiments.storage.request import RulesRequest
from experiments.storage.store import Store
from experiments.verdict.changes import side_by_side
from experiments.verdict.topics.parties import GAP
from experiments.words.names import district_label, party_label
from experiments.words.say import Words, paragraph
from sim import InputError, Rules
from sim.advice import warn_of_settings
from sim.errors import unknown, whole_number
from sim.files.board_file import board_bytes
from sim.limits import MAX_SEED
from sim.values import plain_value

AIMS = ("party_gap", "seat_gap", "turn_gap", "added_minutes")


@dataclass(frozen=True)
class Tuned(report.Reported):
    """What `tune` returns.

    `rules` are the best that it found. `path` is the folder that holds their files, and `warnings`
    are the report's. `confirmation` is laid out as that of `Rebalanced`.

    Example:
        tune().rules.board.vignettes
    """

    rules: Rules = field(repr=False)

    def _json(self) -> str:
        return document("tune", **self._parts, tuned=self.rules)


def _answer(say: Words, found: Found) -> Iterator[str]:
    last, asked = found.grid.rows[-1], found.asked
    if not found.offers:
        yield say("Nothing that was tried does better, so the files hold your own rules.")
    else:
        if change := side_by_side(found.start, last.version.judged, asked.aim or ""):
            yield say("On fresh games, {change}.", change=change.said(say))
            if change.is_better and change.hollow:
                yield say(change.hollow)
        yield last.version.about
        yield from found.grid.lines(say)
    if asked.strict_minutes and is_too_long(last.version.judged):
        yield say("On fresh games it is over your limit of minutes.")
    rules = found.start.case.rules
    kept = [district_label(say, rules, n) for n in rules.board.names if n not in asked.movable]
    yield paragraph(
        say("Left as they were: {districts}.", districts=say.all_of(kept))
        if kept
        else say("No district is called the Banks, so every vignette was free to move."),
        say("The result is in rules.toml, board.csv and board.xlsx, beside this report."),
    )


def _win_rates(say: Words, found: Found) -> Section:
    series = {
        row.version.label: {
            party_label(say, found.start.case.rules, party): point(rate)
            for party, rate in row.version.judged.figures[GAP.key].lead.rates.items()
        }
        for row in found.grid.rows
    }
    caption, fair = say("Games won (dashes: a fair share)"), 100 / found.start.case.rules.players
    charts = forest("win-rates", caption, series, say("Percent"), line=fair)
    return Section(say("Each party, before and after"), charts=charts)


def _confirming(searcher: Lineup, second: Lineup, games: int) -> list[tuple[Lineup, int]]:
    """`learned` leads, with the weights that one of the two names if it does."""
    lineups = sorted([searcher, second], key=lambda each: each.agents[0].name != LEARNED)
    if lineups[0].agents[0].name != LEARNED:
        lineups.insert(0, Lineup.parse(LEARNED))
    return [afforded(each, 8 * games, games, games // 3) for each in lineups]


def tuned(store: Store, choices: Choices, out: Path) -> Tuned:
    """Write the page of a finished tuning, and its files, into `out`."""
    say = Words(choices.lang)
    found = Found.of(store, say, choices.threshold)
    best = found.grid.rows[-1].version.judged.case.rules
    files = report.rules_files(best, with_board=True)
    files["board.xlsx"] = board_bytes(best.board, Path("board.xlsx"))
    if out.resolve() == store.path.resolve():  # which has its own copies of the house rules
        files = {name: files[name] for name in files.keys() - copies([best]).keys()}
    answer = Section(say("A fairer board"), list(_answer(say, found)))
    written = report.write(say, found, out, answer, [_win_rates(say, found)], files)
    return Tuned(**vars(written), rules=best)


@takes(TuneOptions)
def tune(options: TuneOptions) -> Tuned:
    """Rearrange the vignettes to make one figure smallest, and return a `Tuned`.

    It writes board.csv, board.xlsx, rules.toml and report.html. The same call again resumes.

    Example:
        tuned = tune(aim="party_gap", pin=["Docks"])
    """
    if options.aim not in AIMS:
        raise InputError(f"--aim: {unknown('aim', options.aim, AIMS)}")
    asked = RulesRequest(options.rules, options.settings)
    if (asked.settings or {}).get("opinion") is False:
        raise InputError("--set opinion=false: tuning places vignettes, so it plays with them on.")
    start, free = asked.resolved().replace(opinion=True), plain_value(dict(options.free or {}))
    space = Space(start, listed(options.pin), free)
    if not (space.values or space.free):
        raise InputError("nothing to tune: no vignette may move, and no setting is --free.")
    warn_of_settings([start])
    games = whole_number("--games", options.games, FEWEST_GAMES, 10**7)
    searcher, second = Lineup.parse(options.agents), Lineup.parse(options.second_agent)
    if searcher.label == second.label:
        raise InputError(
            "--second-agent must differ from --agents, which is {label} too.", label=second.label
        )
    choices = Flags(options.lang).over(Choices(), Outline("", "", {"": start}))
    request = Request(
        space,
        set(KEYS) - {"board", *space.free},
        limited(choices, options.max_added_minutes),
        strict_minutes=options.max_added_minutes is not None,
        max_changes=1 + len(space.free),
        searching=[(searcher, games)],
        layouts=(whole_number("--trials", options.trials, 1, 10_000), games),
        train_games=0,
        confirming=_confirming(searcher, second, games),
        seed=whole_number("--seed", options.seed or 0, 0, MAX_SEED),
        agents=split_agents(options.agents)[0],
        aim=options.aim,
    )
    store = searched(
        "tune", request, Runner(options.workers, progress=options.progress), options.out
    )
    return tuned(store, request.choices, store.path)
