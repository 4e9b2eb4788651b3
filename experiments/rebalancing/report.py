"""The report of a search. Its figures are from fresh seeds, unless they say otherwise."""

import contextlib
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.plan.details import NearMiss
from experiments.plan.lineups import LEARNED
from experiments.rebalancing.cures import Offer, Outcome, Standing, problems, recommended
from experiments.rebalancing.found import START, Found
from experiments.reporting.background import background
from experiments.reporting.content import Report, Section, Table
from experiments.reporting.page import REPORT, html, write_report
from experiments.reporting.sections import version_sections
from experiments.reporting.terminal import print_place, print_report
from experiments.reporting.trust import trust_section
from experiments.shell import command_line
from experiments.storage.choices import Choices
from experiments.storage.house_copies import copies
from experiments.verdict import cautions
from experiments.verdict.challenges import Challenge
from experiments.verdict.checks import Status
from experiments.verdict.commands import Commands, path_word, threshold_flags
from experiments.verdict.cures import killed, killed_said, why_hollow
from experiments.verdict.thresholds import FIGURES, thresholds_of
from experiments.verdict.topic import Case
from experiments.verdict.wording import range_of
from experiments.words.names import lineup_name
from experiments.words.rules import changes_a_guess, new_rules
from experiments.words.say import Words, capital, paragraph
from sim.errors import noted_warnings
from sim.files.board_file import board_bytes
from sim.files.rules_file import rules_toml
from sim.language import ENGLISH
from sim.messages import later
from sim.rules import Rules

RULE_PAGE, PLAYTEST_SHEET = "rules.html", "playtests.xlsx"  # in each version's folder
_STANDINGS = {
    Standing.CONFIRMED: later("Fresh games bear it out."),
    Standing.PARTLY: later("Fresh games bear out only a part of it."),
    Standing.HARMFUL: later("It does too much harm to be advised."),
    Standing.UNSETTLED: later("Fresh games cannot tell whether it works. More --games may."),
    Standing.FAILED: later("It failed on fresh games."),
    Standing.TOO_LONG: later("On fresh games it is over your limit of minutes."),
    Standing.GUTTED: later("On fresh games the Super Joker hardly matters any more."),
}
_OUTCOMES = {
    Outcome.CURED: later("It cures {figures}."),
    Outcome.MOSTLY: later("It removes most of the problem with {figures}."),
    Outcome.HOLLOW: later("It only seems to mend {figures}."),
    Outcome.FAILED: later("It was meant to cure {figures}, but some bots still show the problem."),
    Outcome.UNSETTLED: later("It is not sure to cure {figures}."),
    Outcome.EASED: later("It improves {figures}, but not enough."),
    Outcome.REMAINS: later("It does not mend {figures}."),
    Outcome.BROKEN: later("It makes a problem of {figures}."),
}


@dataclass(frozen=True)
class Reported:
    """What `Rebalanced` and `Tuned` share."""

    path: Path
    confirmation: pd.DataFrame = field(repr=False)
    warnings: list[str] = field(repr=False)
    _html: str = field(repr=False)
    _text: str = field(repr=False)  # for the terminal
    _parts: dict[str, Any] = field(repr=False)  # of --json

    def _print(self) -> None:
        print(self._text, end="")

    def _statuses(self, judged_only: bool) -> pd.DataFrame:
        """The rows that `--fail-on` looks at. A search judges all its versions."""
        return self._parts["versions"]

    def _repr_html_(self) -> str:
        return self._html


def rules_files(rules: Rules, with_board: bool) -> dict[str, bytes]:
    """rules.toml and the files that it names, so that their folder can be copied anywhere."""
    board = {"board.csv": board_bytes(rules.board, Path("board.csv"))} if with_board else {}
    house = copies([rules])
    text = rules_toml(rules, next(iter(board), None), list(house))
    return {"rules.toml": text.encode()} | board | house


def _named(say: Words, keys: Iterable[str]) -> str:
    return say.all_of(say(FIGURES[key].name) for key in keys)


def _outcomes(say: Words, offer: Offer) -> Iterator[str]:
    for outcome, sentence in _OUTCOMES.items():
        if keys := offer.having(outcome):
            yield say(sentence, figures=_named(say, keys))
        if outcome == Outcome.HOLLOW:
            reasons = (why_hollow(offer.start, offer.judged, key) for key in keys)
            yield from map(say, dict.fromkeys(reasons))
    if gains := offer.weighing.gains:
        yield say("The gain: {changes}.", changes=offer.weighing.told(say, gains))
    yield offer.weighing.price_said(say)
    if dead := killed(offer.start, offer.judged):
        yield killed_said(say, dead)


def advice(say: Words, found: Found) -> list[str]:
    if not found.outcome.aims:
        if len(found.start.having(Status.OK)) == len(found.start.topics):
            return [say("Print your rules as they are: no problem was found.")]
        return [say("The search saw no clear problem to cure. More --games may show one.")]
    if not found.offers:
        return [say("None of the {n} changes tried cures a problem.", n=found.outcome.tried)]
    if not (best := recommended(found.offers)):
        return [say("No version held up on fresh games, so none is recommended.")]
    guess = say("This changes a rule that we guessed, so the real game may already differ.")
    return [
        paragraph(
            say("Playtest version {n} first.", n=best.number),
            best.row.version.about,
            guess if changes_a_guess(found.start.case.rules, best.judged.case.rules) else "",
        ),
        paragraph(*_outcomes(say, best)),
    ]


def study_command(found: Found, choices: Choices, rules_file: Path) -> str:
    """The file has the paces."""
    words = ["caid", "study", "--rules", path_word(rules_file)]
    words += [] if found.asked.agents == LEARNED else ["--agents", found.asked.agents]
    words += ["--lang", choices.lang] if choices.lang else []
    return command_line([*words, *threshold_flags(choices.threshold, {})])


def offer_section(say: Words, offer: Offer, folder: str, command: str) -> Section:
    lines = [
        offer.row.version.about,
        paragraph(say(_STANDINGS[offer.standing]), *_outcomes(say, offer)),
        say("To study it in full: `{command}`", command=command),
    ]
    links = [
        (say("Its rules, to print for the players"), f"{folder}/{RULE_PAGE}"),
        (say("A blank sheet for your playtests"), f"{folder}/{PLAYTEST_SHEET}"),
        (say("Its rules file"), f"{folder}/rules.toml"),
    ]
    return Section(offer.row.version.label, lines, links=links)


def _set_aside(say: Words, found: Found, key: str, near: NearMiss) -> str:
    """Why a try that seems to cure is not on offer."""
    if near.barred:
        return say("It was set aside: the card mattered too little, or the game took too long.")
    if found.start.figures[key].excess(near.value) <= 0:
        return say("It was set aside: it made a new problem, or other games did not bear it out.")
    return ""


def uncured(say: Words, found: Found) -> list[Section]:
    lines: list[str] = []
    for key, near in found.outcome.nearest.items():
        fresh = {offer.outcomes.get(key) for offer in found.offers}
        if fresh & {Outcome.CURED, Outcome.MOSTLY} or (Outcome.EASED in fresh and near is None):
            continue  # fresh games have shown more than the search did
        figure = say(FIGURES[key].name)
        if near is None:
            lines.append(say("No change that was tried really helps with {figure}.", figure=figure))
            continue
        best = say(
            "The best try left {figure} at {value}, in the search's own games.",
            figure=figure,
            value=FIGURES[key].amount(say, near.value, found.start.case.thresholds.get(key)),
        )
        about = new_rules(
            say, found.start.case.rules, found.folder.design.outline.variants[near.variant]
        )
        lines.append(paragraph(best, about, _set_aside(say, found, key, near)))
    if unseen := [key for key in problems(found.start) if key not in found.outcome.aims]:
        figures = _named(say, unseen)
        lines.append(say("Only the fresh games show a problem with {figures}.", figures=figures))
    return [Section(say("What is left?"), lines, printed=True)] if lines else []


def _method(say: Words, found: Found) -> Section:
    rows = [
        [
            row.version.label,
            capital(check.name(say)),
            lineup_name(say, row.version.judged.case.analysis.design, each.lineup),
            range_of(say, check, each.low, each.high),
        ]
        for row in found.grid.rows
        for check in row.version.judged.figures.values()
        for each in check.measures
    ]
    header = [say("Version"), "", say("Bots"), say("Allowing for chance")]
    text = say(
        "The search tried {n} versions. The figures above are from other games.",
        n=found.outcome.tried,
    )
    table = Table(say("What each kind of bot finds"), header, rows)
    test = say(
        "A problem is cured if it is clearly gone for the leading bots, and no other bots find it "
        "over its limit. A new problem counts if any bots clearly show it."
    )
    return Section(say("How was it found?"), [paragraph(text, test)], tables=[table])


def _warnings(say: Words, found: Found) -> Iterator[str]:
    yield from cautions.of_folder(say, found.folder)
    for row in found.grid.rows:
        yield from cautions.of_truncation(say, row.version.judged.case.analysis)
    yield from cautions.of_lineups(say, _cases(found), _commands(say, found))


def _commands(say: Words, found: Found) -> Commands:
    case = found.start.case
    choices = Choices(
        None if say.language == ENGLISH else say.language,
        thresholds_of({}, case.thresholds),
        seconds=case.rules.seconds,
    )
    return Commands(found.folder, choices)


def _cases(found: Found) -> dict[str, Case]:
    return {row.version.label: row.version.judged.case for row in found.grid.rows}


def write(
    say: Words,
    found: Found,
    path: Path,
    answer: Section,
    sections: Sequence[Section],
    files: Mapping[str, bytes],
) -> Reported:
    """The `answer`'s title is the report's."""
    with noted_warnings() as told:
        warnings = list(dict.fromkeys([*_warnings(say, found), *told]))
    closing = [
        *version_sections(say, found.grid),
        _method(say, found),
        *trust_section(say, _cases(found)),
        background(say, found.start.case.analysis, START, say("Your rules")),
    ]
    answers = [Section("", answer.paragraphs, found.grid)]
    rules = found.start.case.rules
    report = Report(say, answer.title, rules, answers, None, [*sections, *closing], warnings)
    figures = found.frame()
    challenges = [
        each._replace(variant=row.version.name)
        for row in found.grid.rows
        for each in row.version.judged.case.trust.challenges()
    ]
    tables = {
        "confirmation": lambda: [figures],
        "versions": lambda: [found.grid.frame()],
        "checks": lambda: [pd.DataFrame(challenges, columns=Challenge._fields)],
    }
    write_report(path, report, files, tables)
    opening = html(report, "opening.html", images={})
    with contextlib.redirect_stdout(io.StringIO()) as text:
        print_report(report, told)
        print_place(say, path / REPORT)
    parts = {
        "path": path,
        "report": path / REPORT,
        "rules": rules,
        "seed": found.folder.design.seed,
        "warnings": warnings,
        "answer": answer.paragraphs,
        "versions": found.grid.frame(),
        "confirmation": figures,
    }
    return Reported(path, figures, list(map(str, warnings)), opening, text.getvalue(), parts)
