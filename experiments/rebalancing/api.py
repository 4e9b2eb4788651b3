"""What `caid rebalance` does, as a Python call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from agents.selfplay.lineup import listed, split_agents
from experiments.command import command
from experiments.plan.lineups import GREEDY, LEARNED, competent_agents, is_mixed, ranked
from experiments.plan.model import Outline
from experiments.rebalancing import report
from experiments.rebalancing.cures import recommended
from experiments.rebalancing.edits import kept_keys
from experiments.rebalancing.folder import claimed_folder
from experiments.rebalancing.request import Request, afforded, is_quick, limited, table
from experiments.rebalancing.space import Space
from experiments.rebalancing.steps import search_and_confirm
from experiments.reporting.content import Section
from experiments.reporting.document import document
from experiments.results.choosing import Flags
from experiments.results.reading import paces_of
from experiments.running.runner import PathLike, Runner
from experiments.stats.estimator import FEWEST_GAMES
from experiments.storage.agent_files import address
from experiments.storage.choices import Choices, read_choices
from experiments.storage.folder import Folder
from experiments.storage.naming import folder_name
from experiments.storage.request import LineupLike, RulesLike, RulesRequest, Settings
from experiments.verdict.thresholds import ThresholdsLike
from experiments.words.say import Words
from sim.advice import warn_of_settings
from sim.errors import InputError, whole_number
from sim.files.board_file import board_bytes, default_board
from sim.files.rules_file import rules_toml
from sim.limits import MAX_SEED
from sim.rules import Rules
from sim.values import plain_value

SECOND_AGENTS = (GREEDY,)
_MOST_CHANGES, _LAYOUTS = 6, 16


@dataclass(frozen=True)
class Rebalanced(report.Reported):
    """The versions on offer by their numbers, the one to playtest first, and the fresh figures."""

    versions: dict[int, Rules] = field(repr=False)
    recommended: int | None

    def _json(self) -> str:
        offers = [{"version": n, "rules": rules} for n, rules in self.versions.items()]
        return document("rebalance", **self._parts, offers=offers, recommended=self.recommended)


def _start(rules: RulesRequest, flags: Flags) -> tuple[Rules, Choices]:
    start = rules.resolved()
    if rules.source is None:
        if flags.playtests is not None or flags.timed:
            raise InputError("real games are fitted to a study: name its folder, as rebalance DIR.")
        # A rules file has both options off until it is edited, so only --set turns one off.
        off = {key for key, value in (rules.settings or {}).items() if value is False}
        start = start.replace(**{key: key not in off for key in ("opinion", "super_joker")})
        return start, flags.over(Choices(), Outline("", "", {"start": start}))
    folder = Folder(rules.source.path)
    choices = replace(read_choices(folder.path, folder.design), seconds=start.seconds)
    choices = flags.over(choices, folder.design.outline)
    return start.replace(seconds=paces_of(folder, choices)), choices


def _main_table(rules: RulesRequest) -> str:
    """A folder's own, if a verdict would listen to it."""
    if rules.source is None:
        return LEARNED
    folder = Folder(rules.source.path, verify=False)
    design = folder.design
    lineup = ranked(design, design.lineups)[0]
    if is_mixed(design, lineup) or not competent_agents(design, lineup):
        return LEARNED
    if ".py:" in design.lineups[lineup][0]["name"]:
        raise InputError(f"a folder runs no bot. Name it: --agents {address(folder, lineup)}")
    return address(folder, lineup)


def _files(versions: Mapping[int, Rules]) -> dict[str, bytes]:
    """Each version's folder stands alone, with any board that is not the shipped one."""
    files = {}
    for number, rules in versions.items():
        board = None if rules.board == default_board() else "board.csv"
        files[f"version-{number}/rules.toml"] = rules_toml(rules, board).encode()
        if board:
            files[f"version-{number}/{board}"] = board_bytes(rules.board, Path(board))
    return files


def _rebalanced(request: Request, agents: str, runner: Runner, path: Path) -> Rebalanced:
    say = Words(request.choices.lang)
    found, sections = search_and_confirm(say, request, runner, path), []
    for offer in found.offers:
        file = f"version-{offer.number}/rules.toml"
        command = report.study_command(request, path / file, "" if agents == LEARNED else agents)
        sections.append(report.offer_section(say, offer, file, command))
    versions = {offer.number: offer.judged.case.rules for offer in found.offers}
    answer = Section(say("Which version should I print?"), report.advice(say, found))
    sections += report.uncured(say, found)
    written = report.write(say, request, found, path, answer, sections, _files(versions))
    best = recommended(found.offers)
    return Rebalanced(**vars(written), versions=versions, recommended=best.number if best else None)


@command
def rebalance(
    path: PathLike | None = None,
    *,
    max_added_minutes: float | None = None,
    max_changes: int = 3,
    keep: Sequence[str] = (),
    pin: Sequence[str] = (),
    free: Mapping[str, tuple[int, int]] | None = None,
    thresholds: ThresholdsLike = None,
    games: int = 1000,
    train_games: int | None = None,
    agents: LineupLike | None = None,
    second_agents: str | Sequence[str] = SECOND_AGENTS,
    rules: RulesLike = None,
    settings: Settings = None,
    seed: int | None = None,
    workers: int | None = None,
    out: PathLike | None = None,
    progress: bool = True,
    lang: str | None = None,
    playtests: PathLike | None = None,
    timed: Sequence[float] = (),
) -> Rebalanced:
    """Search for the smallest changes that cure the verdict's problems, and confirm up to three.

    `path` is a results folder whose rules, table and settings to start from. The other arguments
    are the flags of `caid rebalance`. The same call again resumes.
    """
    if path is not None and rules is not None:
        raise InputError("name a results folder or --rules, not both.")
    asked = RulesRequest(rules if path is None else path, settings)
    if path is not None and asked.source is None:
        raise InputError(f"{path}: not a results folder. A rules file goes after --rules.")
    start, choices = _start(asked, Flags(lang, thresholds, None, playtests, timed))
    warn_of_settings([start])
    space = Space(start, listed(pin), plain_value(dict(free or {})))
    games = whole_number("--games", games, FEWEST_GAMES, 10**6)
    searcher = table("--agents", agents := agents or _main_table(asked))
    named = split_agents(agents)[0]
    pupil = named if searcher.agents[0].name == LEARNED else LEARNED
    lead = table("--agents", pupil)
    seconds = {
        each.label: each for each in (table("--second-agent", a) for a in listed(second_agents))
    }
    if not seconds or lead.label in seconds:
        raise InputError(f"--second-agent must name an agent other than {pupil}, such as greedy.")
    # A script costs next to nothing, and steers the search from cures that it would refute.
    scripts = [each for each in seconds.values() if is_quick(each) and each.label != searcher.label]
    others = [afforded(each, 12 * games, 4 * games, games // 4) for each in seconds.values()]
    request = Request(
        space,
        kept_keys(listed(keep), space.free),
        limited(choices, max_added_minutes, thresholds),
        strict_minutes=max_added_minutes is not None,
        max_changes=whole_number("--max-changes", max_changes, 1, _MOST_CHANGES),
        searching=[(each, games) for each in (searcher, *scripts)],
        layouts=(_LAYOUTS, 12 * games),
        train_games=whole_number(
            "--train-games", 40 * games if train_games is None else train_games, 0, 10**7
        ),
        confirming=[(lead, 6 * games), *others],
        seed=whole_number("--seed", 0 if seed is None else seed, 0, MAX_SEED),
    )
    if not (request.edits or request.may_move_vignettes):
        raise InputError("nothing may change: --keep and --pin cover every rule that is searched.")
    runner = Runner(workers, progress=progress)
    with claimed_folder(out, folder_name("rebalance", start), request.identity()) as folder:
        return _rebalanced(request, named, runner, folder)
