"""Playing the games that a verdict on each version needs, and that its study lacks."""

from dataclasses import replace
from pathlib import Path

from agents.selfplay.lineup import Lineup
from experiments.plan.lineups import competent_agents, ranked
from experiments.plan.model import MOST_VERSIONS, WORTH_ONLY, Cell, Outline
from experiments.plan.plan import Plan, identities
from experiments.running.runner import Runner
from experiments.storage import manifest
from experiments.storage.companions import COMPANIONS
from experiments.storage.folder import Folder
from experiments.verdict.needs import Needs, among_beginners
from experiments.verdict.topics import TOPICS
from sim.language import say


def side_plan(
    plan: Plan, outline: Outline, lineups: dict[str, Lineup], games: dict[Cell, int]
) -> Plan:
    """Other games on the same deals. None is recorded."""
    more = Plan(plan.design, lineups, reported=plan.reported)
    return more.changed(outline=outline, lineups=identities(lineups), games=games, record=0)


def play_beside_earlier(plan: Plan, path: Path, runner: Runner) -> Folder:
    """A study that has grown may need other games, and a folder never drops any."""
    if (path / manifest.MANIFEST).is_file():
        earlier, design, outline = manifest.read(path), plan.design, plan.design.outline
        spare = {k: v for k, v in earlier.outline.variants.items() if k not in outline.variants}
        plan = plan.changed(
            outline=replace(outline, variants=outline.variants | spare),
            lineups=earlier.lineups | design.lineups,
            games=earlier.games | design.games,
        )
    return runner.play(plan, path)


def companions(plan: Plan, versions: list[str]) -> Plan | None:
    """They are played by each version's main table."""
    design, needs = plan.design, Needs(plan.design.outline)
    if len(versions) > MOST_VERSIONS:
        return None
    lineups = ranked(design, plan.lineups)
    main = {v: next((t for t in lineups if plan.games(Cell(v, t))), None) for v in versions}
    for version in filter(main.get, versions):
        for need in filter(None, (topic.needs for topic in TOPICS)):
            need(needs, version)
    games: dict[Cell, int] = {}
    tables: dict[str, Lineup] = {}

    def ask(table: Lineup, arm: str, version: str, share: float) -> None:
        counts = needs.games(arm, share, plan.games(Cell(version, str(main[version]))))
        cells = {Cell(variant, table.label): count for variant, count in counts.items()}
        if not cells.keys() <= design.games.keys():
            games.update(cells)
            tables[table.label] = table

    for arm, (version, share) in needs.arms.items():
        ask(plan.lineups[str(main[version])], arm, version, share)
    for version, share in needs.among_beginners.items():
        table = plan.lineups[str(main[version])]
        if table.is_uniform and competent_agents(design, table.label):
            players = design.outline.rules(version).players
            ask(among_beginners(table, players), version, version, share)
    notes = {key: note for key, note in needs.outline.notes.items() if key == WORTH_ONLY}
    outline = replace(needs.outline, kind=COMPANIONS, notes=notes)
    return side_plan(plan, outline, tables, games) if games else None


def play_companions(folder: Folder, plan: Plan, versions: list[str], runner: Runner) -> None:
    if more := companions(plan, versions):
        runner.tell(say("Playing the further games that a verdict on each version needs."))
        play_beside_earlier(more, folder.path / COMPANIONS, runner)
