"""What a reader must know about a folder's games before trusting its figures."""

from collections.abc import Iterator, Mapping

from experiments.plan.lineups import GREEDY, competent_agents, is_mixed
from experiments.plan.panels import SHIPPED
from experiments.plan.practice import is_proved
from experiments.stats.analysis import Analysis
from experiments.storage import ranges
from experiments.storage.folder import Folder
from experiments.storage.house_copies import copy_name, files_of
from experiments.storage.store import Store
from experiments.verdict.checks import Doubt
from experiments.verdict.commands import Commands
from experiments.verdict.house_checks import misplay_said
from experiments.verdict.topic import Case
from experiments.words.names import lineup_name
from experiments.words.say import Words, paragraph

_MOST_NAMED = 3


def _own_missing(store: Store) -> int:
    return sum(ranges.count(cell.lacking(cell.requested)) for cell in store.own.values())


def is_provisional(folder: Folder) -> bool:
    """Unfinished on purpose, by `caid study --quick`."""
    store = folder.store
    return store.design.outline.details.first_look is not None and _own_missing(store) > 0


def _of_progress(say: Words, folder: Folder) -> Iterator[str]:
    store = folder.store
    games = sum(store.design.games.values())
    played = games - _own_missing(store)
    due = store.design.outline.details.first_look or games
    missing = max(due - played, 0) + store.missing() - _own_missing(store)
    if missing:
        yield say(
            "This run is unfinished: {count} of {games} games are missing. Run the same command "
            "to resume.",
            count=missing,
            games=due + sum(cell.requested for cell in store.manifest.evidence),
        )
    elif not store.manifest.finished:
        yield say("This run is unfinished. Run the same command to resume.")
    if is_provisional(folder):
        yield say(
            "This is a first look, from {played} of the study's {games} games. To play the rest, "
            "run the same study without --quick.",
            played=played,
            games=games,
        )


def of_folder(say: Words, folder: Folder) -> Iterator[str]:
    for _, file in folder.store.damaged():
        yield say(
            "The file {path} is damaged, so games {first} to {last} are left out.",
            path=str(file.path.relative_to(folder.path)),
            first=file.first,
            last=file.last,
        )
    yield from _of_progress(say, folder)
    if any(cell.stored > cell.requested for cell in folder.store.own.values()):
        yield say("The folder holds more games than were last asked for. All of them are used.")
    house_rules = files_of(folder.design.outline.variants.values())
    for unrun in (each for each in house_rules if not each.may_run):
        yield say(
            "The house rule {name} was not run, so this report has no replays, and no figures on "
            "the players' choices. To get them, read it, and then give --house-rule with its path.",
            name=copy_name(unrun),
        )
    if not folder.design.counts_idle_passes:
        yield say(
            "These games come from an earlier release, which did not count passes in elections "
            "with one candidate. Their minutes still include that time; a new study leaves it out."
        )


def of_truncation(say: Words, analysis: Analysis) -> Iterator[str]:
    rows = analysis.levels.frame("truncated")
    rows = rows[rows["lineup"].isin(analysis.lineups)]
    if (rows["value"] > 0).any():
        worst = rows.loc[rows["value"].idxmax()]
        yield say(
            "The limit on rounds cut some games short, up to {count} of a version's {games}. They "
            "are scored as they stood.",
            count=round(worst["value"] * worst["games"]),
            games=int(worst["games"]),
        )


def _named(say: Words, labels: list[str]) -> str:
    named = [say("“{name}”", name=label) for label in labels[:_MOST_NAMED]]
    more = say.plural("one other", "{count} others", len(labels) - _MOST_NAMED)
    return say.all_of([*named, more] if len(labels) > _MOST_NAMED else named)


def _weakness(say: Words, case: Case) -> str:
    design, trust = case.analysis.design, case.trust
    if found := next(filter(None, (trust.misplay(t, case.variant) for t in case.panel)), None):
        return misplay_said(say, found, lineup_name(say, design, found.lineup))
    challenges = filter(None, (trust.challenge(lineup, case.variant) for lineup in case.panel))
    beaten = max(challenges, key=lambda each: each.low)
    return say(
        "The {lineup} bots play too badly to give a status: one greedy bot among them wins "
        "{win} of games, where a fair share is {par}.",
        lineup=lineup_name(say, design, beaten.lineup),
        win=say.percent(beaten.win),
        par=say.percent(beaten.par),
    )


def of_lineups(say: Words, cases: Mapping[str, Case], commands: Commands) -> Iterator[str]:
    """Of the lineups that judge some versions, by label."""
    played = {label: case for label, case in cases.items() if case.listened_to}
    if weak := [label for label, case in played.items() if case.distrust == Doubt.WEAK_LINEUP]:
        case = played[weak[0]]
        yield paragraph(
            _weakness(say, case),
            say("They do so in {versions}.", versions=_named(say, weak)) if len(cases) > 1 else "",
            say(
                "To have better bots practise first: `{command}`",
                command=commands.practise(case),
            ),
        )
        return
    new = [c for c in played.values() if c.listened_to[0] in SHIPPED and not is_proved(c.rules)]
    if new:
        yield say(
            "The bots did not practise these rules, and practice can change what they find. To "
            "have them practise first: `{command}`",
            command=commands.practise(new[-1]),
        )
    if any(case.trust.is_too_old and case.listened_to[0] != GREEDY for case in played.values()):
        yield say("That release did not check how well its bots played.")


def of_players(say: Words, case: Case) -> Iterator[str]:
    design = case.analysis.design
    for lineup in case.listened_to[:1]:
        if is_mixed(design, lineup):
            yield say("Every game had unlike bots, so equal players may find otherwise.")
        elif not competent_agents(design, lineup):
            yield say("Only weak bots played, so good players may find otherwise.")
