"""What a reader must know about a folder's games before trusting its figures."""

from collections.abc import Iterator
from typing import Any

from agents.learned.knowledge import unfamiliar
from experiments.plan.first_look import PROVISIONAL
from experiments.plan.lineups import competent_agents, is_mixed
from experiments.stats.analysis import Analysis
from experiments.storage import ranges
from experiments.storage.folder import Folder
from experiments.verdict.commands import Commands
from experiments.verdict.topic import Case
from experiments.words.names import agent_name
from experiments.words.say import Words
from sim.files.rules_file import toml_value


def _missing(folder: Folder) -> int:
    return sum(ranges.count(folder.missing(cell)) for cell in folder.design.games)


def is_provisional(folder: Folder) -> bool:
    """Unfinished on purpose, by `caid study --quick`."""
    return PROVISIONAL in folder.design.outline.notes and _missing(folder) > 0


def of_folder(say: Words, folder: Folder) -> Iterator[str]:
    for _, file in folder.inventory.damaged:
        yield say(
            "The file {path} is damaged, so games {first} to {last} are left out.",
            path=str(file.path.relative_to(folder.path)),
            first=file.first,
            last=file.last,
        )
    asked = folder.design.games
    games = sum(asked.values())
    played, due = games - _missing(folder), folder.design.outline.notes.get(PROVISIONAL, games)
    if played < due:
        yield say(
            "This run is unfinished: {count} of {games} games are missing. Run the same command "
            "to resume.",
            count=due - played,
            games=due,
        )
    if is_provisional(folder):
        yield say(
            "This is a first look, from {played} of the study's {games} games. To play the rest, "
            "run the same study without --quick.",
            played=played,
            games=games,
        )
    if any(stored > asked[cell] for cell, stored in folder.stored().items()):
        yield say("The folder holds more games than were last asked for. All of them are used.")
    if not folder.design.counts_idle_passes:
        yield say(
            "These games come from an earlier release, which did not count passes in elections "
            "with one candidate. Their minutes still include that time; a new study leaves it out."
        )


def of_truncation(say: Words, analysis: Analysis) -> Iterator[str]:
    rows = analysis.levels.frame("truncated")
    if (rows["value"] > 0).any():
        worst = rows.loc[rows["value"].idxmax()]
        yield say(
            "The limit on rounds cut some games short, up to {count} of a version's {games}. They "
            "are scored as they stood.",
            count=round(worst["value"] * worst["games"]),
            games=int(worst["games"]),
        )


def of_practice(say: Words, folder: Folder, commands: Commands) -> Iterator[str]:
    """Of the variant that is farthest from the rules that some weights were trained on."""
    design, farthest = folder.design, list[tuple[dict[str, Any], str, str]]()
    for variant, lineup in design.games:
        known_by = {agent["label"]: agent.get("known") for agent in design.lineups[lineup]}
        for label, known in known_by.items():
            if known and (far := unfamiliar(design.outline.variants[variant], known)):
                farthest.append((far, label, variant))
    if farthest:
        far, label, variant = max(farthest, key=lambda each: len(each[0]))
        command, weights = commands.train(variant, label)
        yield say(
            "The {agent} bots never practised rules like these ({rules}), and may play them badly. "
            "Teach them with `{command}` and then play with `--agents learned:weights={weights}`",
            rules=say.all_of(f"{key} = {toml_value(value)}" for key, value in far.items()),
            agent=agent_name(say, label),
            command=command,
            weights=weights,
        )


def of_players(say: Words, case: Case) -> Iterator[str]:
    design = case.analysis.design
    for table in case.tables[:1]:
        if is_mixed(design, table):
            yield say("Only tables of unlike bots played, so equal players may find otherwise.")
        elif not competent_agents(design, table):
            yield say("Only weak bots played, so good players may find otherwise.")
