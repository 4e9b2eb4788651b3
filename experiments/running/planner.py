"""How games get played: a question says what it needs, and the planner plays what is lacking."""

import contextlib
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from agents.selfplay.lineup import Lineup
from experiments.console import tell
from experiments.errors import RunError
from experiments.plan.model import Design
from experiments.plan.plan import Plan
from experiments.running.backlog import Backlog, Target
from experiments.running.delays import watched
from experiments.running.filling import fill
from experiments.running.logs import log, logging_to
from experiments.running.outlook import Forecast, Speeds, Step, game_seconds, work_ahead
from experiments.running.pool import Pool
from experiments.running.roster import Roster
from experiments.running.runner import Runner
from experiments.running.same_bots import SameBots
from experiments.running.warm import Kernels, load_house_rules, warm
from experiments.storage import ranges
from experiments.storage.agent_files import keep_agent_files
from experiments.storage.audit import check_extendable
from experiments.storage.choices import Choices, write_choices
from experiments.storage.claiming import (
    another_experiment,
    changed_probe,
    check_usable,
    claimed,
    difference,
)
from experiments.storage.copying import copy_games
from experiments.storage.folder import Folder
from experiments.storage.store import Store
from experiments.storage.stored_cell import OWN, StoredCell
from sim.language import say
from sim.limits import MAX_GAME
from sim.messages import later

_DOING = {
    Step.PILOT: later("Playing a pilot on other seeds, to size the run."),
    Step.COMPANIONS: later("Playing the further games that a verdict on each version needs."),
    Step.CHECKS: later("Checking how well the bots play."),
    Step.OTHER_RULES: later("Playing the versions that the verdict is set against."),
    Step.CURES: later("Trying changes that may cure the problems."),
    Step.SEARCH: later("Searching, on one set of deals after another."),
    Step.CONFIRMATION: later("Confirming what was found, on fresh deals."),
}


class Planner:
    """Plays into one store, with one pool of workers and one progress bar. See `planning`."""

    def __init__(self, runner: Runner, store: Store, plan: Plan) -> None:
        self.runner, self.store = runner, store
        self.roster = Roster(store.path, plan.agents)
        self.lender: Store | None = None  # another store, whose games are copied and not played
        self._plan = plan
        self._bots = SameBots(store, plan.agents)
        self._visible: dict[StoredCell, int] = {}
        self._whole: set[StoredCell] = set()  # cells that later needs take as they are
        self._forecast: Forecast = {}
        self._step: Step | None = None
        self._told: set[Step] = set()
        self._has_announced = False
        self._speeds, self._run = Speeds(), uuid.uuid4().hex
        self._kinds: set[str] | None = None  # of the agents whose kernels are loaded
        self._pool: Pool | None = None
        store.visible = self._visible

    @property
    def study(self) -> Folder:
        """The store's own cells, with the games that they now have."""
        return Folder(self.store)

    def expect(self, forecast: Forecast) -> None:
        """Say the most that some steps may need, so that the bar's total includes it."""
        self._forecast |= forecast

    @contextlib.contextmanager
    def step(self, step: Step) -> Iterator[None]:
        """Games are played for this purpose meanwhile. Afterwards no more are expected for it."""
        outer, self._step = self._step, step
        yield
        self._step = outer
        self._forecast.pop(step, None)

    def play_study(self, plan: Plan) -> Folder:
        """Make the plan's cells the store's own, and play those of their games that it wants."""
        if plan is not self._plan and (reason := difference(self.store.design, plan.design)):
            raise another_experiment(self.store.path, reason)
        self.store.adopt(plan.design)
        self._forecast.pop(Step.STUDY, None)
        self._fill(self._own_targets(plan))
        return self.study

    def play(self, design: Design, whole: bool = False) -> Folder:
        """Bring the cells of a design up to their games, and return them.

        A cell that is one of the study's own is taken as it is. With `whole`, each cell shows any
        further games that it has, and no later need adds to it.
        """
        lineups = self.roster.lineups_of(design)
        targets, cells = [], []
        for cell, games in design.games.items():
            stored, lineup = self.store.find(design, cell), lineups[cell.lineup]
            stored = stored or (self.store.add(design, cell) if lineup else None)
            if stored is None or self._is_settled(stored):
                continue
            cells.append(stored)
            self._visible[stored] = max(games, self._visible.get(stored, 0))
            if lineup:
                stored.requested = max(games, stored.requested)
                targets.append(Target(stored, lineup, games, design.record))
        self._fill(targets)
        if whole:
            self._whole.update(cells)
            self._visible.update(dict.fromkeys(cells, MAX_GAME))
        return Folder(self.store, design)

    def begin(self, games: int) -> None:
        """Mark the store as unfinished, update the bar's total and say what is about to be played.

        `play` calls it. Code that plays its `games` in another way must call it first.
        """
        self.store.manifest.finished = False
        self.store.save()
        self._look_ahead()
        self._announce(games)
        if self._step in _DOING and self._step not in self._told:
            self._told.add(self._step)
            self.runner.tell(_DOING[self._step])

    def _is_settled(self, cell: StoredCell) -> bool:
        return cell.subfolder == OWN or cell in self._whole

    def _own_targets(self, plan: Plan) -> list[Target]:
        for agent in plan.agents:
            self.roster.add(agent)
        return [
            Target(self.store.own[cell], plan.lineups[cell.lineup], games, plan.design.record)
            for cell, games in plan.wanted.items()
        ]

    def _look_ahead(self) -> None:
        def lacks(cell: StoredCell, games: int) -> int:
            lacking = ranges.without(cell.lacking(games), [(1, self._visible.get(cell, 0))])
            return 0 if self._is_settled(cell) else ranges.count(lacking)

        work = work_ahead(self.store, self.roster, self._forecast, lacks)
        guesses: dict[str, float] = defaultdict(float)
        for each in work:
            guesses[each.cell.lineup] += each.effort * game_seconds(each.agents, each.rules)
        cores = self._pool.cores if self._pool else self.runner.cores
        games = sum(each.games for each in work)
        self.runner.bar.expect(games, lambda: self._speeds.seconds(guesses) / cores)

    def _announce(self, games: int) -> None:
        if self._has_announced:
            return
        self._has_announced = True
        later_games, path = self.runner.bar.later, self.store.path
        if later_games:
            start = say("Playing up to {n:,} games into {path}", n=games + later_games, path=path)
        else:
            start = say("Playing {n:,} games into {path}", n=games, path=path)
        stored = sum(cell.stored for cell in self.store.cells)
        kept = say(" ({stored:,} already there)", stored=stored) if stored else ""
        self.runner.tell(f"{start}{kept}.")

    def _fill(self, targets: Sequence[Target]) -> None:
        self._copy_what_is_known(targets)
        if backlog := Backlog(targets, self._speeds, self._run):
            self._bots.check_adding(backlog.lineups)
            pool = self._workers(backlog.lineups)
            self.begin(backlog.games)
            log.info("%d games to play", backlog.games)
            fill(backlog, pool, self.runner.bar, self._bots.data)

    def _copy_what_is_known(self, targets: Sequence[Target]) -> None:
        copies = [(s, target) for target in targets for s in self._sources(target) if s.coverage()]
        if copies:
            self.store.save()  # so that it names every cell that has a file
        for source, target in copies:
            copy_games(source, target.cell, target.games, target.record)

    def _sources(self, target: Target) -> list[StoredCell]:
        """The other cells that may have games which the target lacks."""
        cell = target.cell
        stores = [self.store] if cell.subfolder == OWN and self.store.manifest.evidence else []
        stores += [self.lender] if self.lender and not target.lineup.has_bot else []
        if not (stores and cell.lacking(target.games)):
            return []
        alike = (
            each for store in stores for each in store.alike(cell.rules, cell.agents, cell.seed)
        )
        return [each for each in alike if each is not cell and each.agents == cell.agents]

    def _workers(self, lineups: Iterable[Lineup]) -> Pool:
        """The pool, with these lineups' kernels loaded and checked against the store's probes."""
        agents = [agent for lineup in lineups for agent in lineup.agents]
        # What bots fall back on counts too, so that a folder notices when one of those has changed.
        kinds = {name for a in agents for name in (a.fallbacks() if a.bot else [a.kind])}
        if self._kinds is None or not kinds <= self._kinds:
            self.close()  # workers that start afterwards inherit the kernels
            self._kinds = kinds | (self._kinds or set())
            self._load_kernels(self._kinds)
        self._pool = self._pool or self.runner.pool()
        return self._pool

    def _load_kernels(self, kinds: set[str]) -> None:
        needed = Kernels.REPORTING if self._plan.reported else Kernels.PLAYING
        if any(agent.bot for agent in self._plan.agents):
            needed = Kernels.STEPPING
        probes = warm(kinds, needed, self.runner.local_pool())
        if reason := changed_probe(self.store.design, probes):
            raise another_experiment(self.store.path, reason)
        self.store.design.probes = self.store.design.probes | probes

    def check(self) -> None:
        """Refuse a store whose games this engine, or these agents, would not play alike."""
        self.roster.lineups(cell.agents for cell in self.store.cells)  # refuses another version
        given = [
            [agent.identity() for agent in each.agents] for each in self._plan.lineups.values()
        ]
        played = [cell.agents for cell in self.store.own.values() if cell.coverage()]
        lineups = self.roster.lineups([*given, *played])
        pool = self._workers(lineups)
        watched(lambda: check_extendable(self.store, lineups))
        self._bots.check(lineups, pool)
        self._bots.check_adding(Backlog(self._own_targets(self._plan), self._speeds, "").lineups)

    def tidy(self) -> None:
        """Write the manifest, clear away the files that do not count, and name the damaged ones."""
        self.store.save()
        self.store.tidy()
        keep_agent_files(self.store.path, self._plan.agents)
        waiting = {self.store.own[c] for c in self.store.own if not self._plan.games(c)}
        for cell, file in self.store.damaged():
            line = self.store.damage_line(file)
            log.warning(line)
            if cell in waiting:
                tell(say("{damage}: the whole study will play it again.", damage=line))
            else:
                tell(say("{damage}: playing it again.", damage=line))

    def finish(self) -> None:
        """Mark the store as finished. What only an earlier command asked for is no longer due."""
        for cell in self.store.manifest.evidence:
            first_lacking = next(iter(cell.lacking(cell.requested)), (cell.requested + 1,))[0]
            cell.requested = first_lacking - 1
        self.store.manifest.finished = True
        self.store.save()
        self._bots.warn()
        self.runner.bar.expect(0, lambda: 0.0)
        self._announce(0)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool = None


@contextlib.contextmanager
def planning(
    runner: Runner, plan: Plan, path: Path, choices: Choices | None = None
) -> Iterator[Planner]:
    """Claim a folder for a plan's study, which it then remembers with the `choices`.

    A folder that holds another experiment is refused, and nothing in it changes.
    """
    check_usable(path, plan.design)
    load_house_rules(plan.design.outline.variants.values())
    runner.pool().close()  # a scheduler that cannot be reached leaves no folder behind
    with (
        claimed(path, plan.design) as store,
        contextlib.closing(runner.bar),
        contextlib.closing(Planner(runner, store, plan)) as planner,
    ):
        planner.check()
        with logging_to(path):
            planner.tidy()
            if choices:
                write_choices(path, choices)
            try:
                yield planner
                planner.finish()
            finally:
                planner.close()  # while the log is still open
                store.visible = None
                if not store.manifest.finished:
                    with contextlib.suppress(RunError):  # only the counts would be stale
                        store.save()
