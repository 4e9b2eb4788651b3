"""What `caid rebalance` does, as a Python call."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from agents.selfplay.lineup import listed, split_agents
from experiments.command import takes
from experiments.options import RebalanceOptions
from experiments.plan.lineups import LEARNED, competent_agents, is_mixed, ranked
from experiments.plan.model import Outline
from experiments.rebalancing import report
from experiments.rebalancing.cures import recommended
from experiments.rebalancing.edits import kept_keys
from experiments.rebalancing.folder import searched
from experiments.rebalancing.found import START, Found
from experiments.rebalancing.request import Request, afforded, competent_lineup, limited
from experiments.rebalancing.space import Space
from experiments.reporting.content import Section
from experiments.reporting.document import document
from experiments.reporting.rule_page import playtest_sheet, rule_page
from experiments.results.choosing import Flags
from experiments.results.reading import paces_of
from experiments.running.runner import Runner
from experiments.stats.estimator import FEWEST_GAMES
from experiments.storage.agent_files import address
from experiments.storage.choices import Choices, read_choices
from experiments.storage.folder import Folder
from experiments.storage.request import RulesRequest
from experiments.storage.store import Store
from experiments.words.say import Words
from sim.advice import warn_of_settings
from sim.errors import InputError, whole_number
from sim.files.board_file import default_board
from sim.limits import MAX_SEED
from sim.rules import Rules
from sim.values import plain_value

_MOST_CHANGES, _LAYOUTS = 6, 16


@dataclass(frozen=True)
class Rebalanced(report.Reported):
    """What `rebalance` returns.

    `versions` has the rules of each version on offer, by its number. `recommended` is the number to
    playtest first, or None. `path` is the folder, and `warnings` are the report's. `confirmation`
    is a DataFrame with a row for each version, lineup and figure.

    Columns:
        version: Its number. The starting rules are 0.
        lineup: Who played it.
        figure: The key of a limit, such as `turn_gap`.
        value: That figure, from games that the search never saw.
        low, high: The 95% interval of `value`.
        threshold: The limit.
        status: `ok`, `problem` or `unclear`.
        outcome: What the version does to the figure, such as `cured`, `hollow` or `worse`.
        games: The games behind it.

    Example:
        found = rebalance()
        found.versions.get(found.recommended)
    """

    versions: dict[int, Rules] = field(repr=False)
    recommended: int | None

    def _json(self) -> str:
        offers = [{"version": n, "rules": rules} for n, rules in self.versions.items()]
        return document("rebalance", **self._parts, offers=offers, recommended=self.recommended)


def _start(rules: RulesRequest, folder: Folder | None, flags: Flags) -> tuple[Rules, Choices]:
    start = rules.resolved()
    if folder is None:
        if flags.playtests is not None or flags.timed:
            raise InputError("real games are fitted to a study: name its folder, as rebalance DIR.")
        # A rules file has both options off until it is edited, so only --set turns one off.
        off = {key for key, value in (rules.settings or {}).items() if value is False}
        start = start.replace(**{key: key not in off for key in ("opinion", "super_joker")})
        return start, flags.over(Choices(), Outline("", "", {START: start}))
    choices = replace(read_choices(folder.path, folder.design), seconds=start.seconds)
    choices = flags.over(choices, folder.design.outline)
    return start.replace(seconds=paces_of(folder, choices)), choices


def _main_lineup(folder: Folder | None) -> str:
    """A folder's own, if a verdict would listen to it."""
    if folder is None or not folder.design.lineups:
        return LEARNED
    design = folder.design
    lineup = ranked(design, design.lineups)[0]
    if is_mixed(design, lineup) or not competent_agents(design, lineup):
        return LEARNED
    if ".py:" in design.lineups[lineup][0]["name"]:
        raise InputError(
            "a folder runs no bot. Name it: --agents {address}", address=address(folder, lineup)
        )
    return address(folder, lineup)


def _files(say: Words, versions: Mapping[int, Rules]) -> dict[str, bytes]:
    """Each version has a folder, with any board that is not the shipped one."""
    files: dict[str, bytes] = {}
    for number, rules in versions.items():
        own = report.rules_files(rules, with_board=rules.board != default_board())
        own[report.RULE_PAGE] = rule_page(say, rules, say("Version {n}", n=number))
        own[report.PLAYTEST_SHEET] = playtest_sheet(say)
        files |= {f"version-{number}/{name}": contents for name, contents in own.items()}
    return files


def rebalanced(store: Store, choices: Choices, out: Path) -> Rebalanced:
    """Write the page of a finished search, and its versions' files, into `out`."""
    say = Words(choices.lang)
    found, sections = Found.of(store, say, choices.threshold), []
    for offer in found.offers:
        folder = f"version-{offer.number}"
        command = report.study_command(found, choices, out / folder / "rules.toml")
        sections.append(report.offer_section(say, offer, folder, command))
    versions = {offer.number: offer.judged.case.rules for offer in found.offers}
    answer = Section(say("Which version should I print?"), report.advice(say, found))
    sections += report.uncured(say, found)
    written = report.write(say, found, out, answer, sections, _files(say, versions))
    best = recommended(found.offers)
    return Rebalanced(**vars(written), versions=versions, recommended=best.number if best else None)


def _request(options: RebalanceOptions, asked: RulesRequest, folder: Folder | None) -> Request:
    flags = Flags(options.lang, options.thresholds, None, options.playtests, options.timed)
    start, choices = _start(asked, folder, flags)
    warn_of_settings([start])
    space = Space(start, listed(options.pin), plain_value(dict(options.free or {})))
    games = whole_number("--games", options.games, FEWEST_GAMES, 10**6)
    searcher = competent_lineup("--agents", agents := options.agents or _main_lineup(folder))
    named = split_agents(agents)[0]
    pupil = named if searcher.agents[0].name == LEARNED else LEARNED
    lead = competent_lineup("--agents", pupil)
    lineups = (competent_lineup("--second-agent", each) for each in listed(options.second_agents))
    seconds = {each.label: each for each in lineups}
    if not seconds or lead.label in seconds:
        raise InputError(
            "--second-agent must name an agent other than {pupil}, such as greedy.", pupil=pupil
        )
    # A script costs next to nothing, and steers the search from cures that it would refute.
    scripts = [s for s in seconds.values() if s.is_scripted and s.label != searcher.label]
    others = [afforded(each, 12 * games, 4 * games, games // 4) for each in seconds.values()]
    train_games = 40 * games if options.train_games is None else options.train_games
    usual_seed = folder.design.seed if folder else 0
    return Request(
        space,
        kept_keys(listed(options.keep), space.free),
        limited(choices, options.max_added_minutes, options.thresholds),
        strict_minutes=options.max_added_minutes is not None,
        max_changes=whole_number("--max-changes", options.max_changes, 1, _MOST_CHANGES),
        searching=[(each, games) for each in (searcher, *scripts)],
        layouts=(_LAYOUTS, 12 * games),
        train_games=whole_number("--train-games", train_games, 0, 10**7),
        confirming=[(lead, 6 * games), *others],
        seed=whole_number(
            "--seed", usual_seed if options.seed is None else options.seed, 0, MAX_SEED
        ),
        agents=named,
    )


@takes(RebalanceOptions)
def rebalance(options: RebalanceOptions) -> Rebalanced:
    """Search for the smallest changes that cure the verdict's problems, and return a `Rebalanced`.

    Up to three versions are confirmed on fresh games. The same call again resumes.

    Example:
        found = rebalance(max_added_minutes=10, keep=["turn_order"])
    """
    if options.path is not None and options.rules is not None:
        raise InputError("name a results folder or --rules, not both.")
    asked = RulesRequest(options.rules if options.path is None else options.path, options.settings)
    if options.path is not None and asked.source is None:
        raise InputError(
            "{path}: not a results folder. A rules file goes after --rules.", path=options.path
        )
    folder = Folder(Store.open(asked.source.path)) if asked.source else None
    request = _request(options, asked, folder)
    if not (request.edits or request.may_move_vignettes):
        raise InputError("nothing may change: --keep and --pin cover every rule that is searched.")
    runner = Runner(options.workers, progress=options.progress)
    store = searched("rebalance", request, runner, options.out, folder.store if folder else None)
    return rebalanced(store, request.choices, store.path)
