"""The commands that a page prints. Each runs with the page's own rules, weights and paces."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from experiments.plan.lineups import NOVICE
from experiments.shell import command_line
from experiments.storage.agent_files import address, lineup_address
from experiments.storage.choices import Choices, read_choices
from experiments.storage.folder import Folder
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topic import Case
from experiments.words.names import options_of

_MORE_PRACTICE = 4


def path_word(path: Path) -> str:
    """A name that starts with a dash would be taken for a flag."""
    return f"./{path}" if str(path).startswith("-") else str(path)


def threshold_flags(thresholds: Mapping[str, float], known: Mapping[str, float]) -> list[str]:
    """Both have only those that are not the usual ones."""
    wanted = {key: thresholds.get(key, FIGURES[key].limit) for key in (*known, *thresholds)}
    other = [(key, value) for key, value in wanted.items() if value != known.get(key)]
    return [word for key, value in other for word in ("--threshold", f"{key}={value:.12g}")]


def more_practice(case: Case) -> int | None:
    """The games of a longer practice, if a version's leading lineup has had one."""
    practice = case.trust.practices.get(case.listened_to[0])
    return _MORE_PRACTICE * practice.effort if practice else None


class Commands:
    """They name the folder, and give as flags only what it does not remember."""

    def __init__(self, folder: Folder, choices: Choices | None = None) -> None:
        self._folder, self._design = folder, folder.design
        self._stored = read_choices(folder.path, folder.design)
        self._choices = choices or self._stored
        self._path = path_word(folder.path)

    def extend(self, lineup: str, games: int, arms: Iterable[str] = ()) -> str:
        words = ["extend", self._path, *self._agents(lineup), "--games", str(games)]
        words += [word for arm in arms for word in ("--variant", arm)]
        if self._choices.judge and self._choices.judge != self._stored.judge:
            words += ["--judge", self._choices.judge]
        return self._line(*words, *self._paces(), *self._reading())

    def study(self, case: Case, agent: str) -> str:
        """The default study, with this agent in a lineup of its own and among beginners."""
        player = address(self._folder, agent)
        mixed = ",".join([player, *[NOVICE] * (case.rules.players - 1)])
        return self._study(case, "--agents", player, "--agents", mixed)

    def practise(self, case: Case) -> str:
        """The default study, whose own lineup practises first, and for longer if it already has."""
        if games := more_practice(case):
            return self._study(case, "--adapt", str(games))
        return self._study(case)

    def tournament(self, variant: str, agents: Iterable[str]) -> str:
        entrants = ",".join(address(self._folder, label) for label in agents)
        words = ["tournament", "--agents", entrants, "--rules", self._rules(variant)]
        return self._line(*words, *self._paces())

    def rebalance(self, variant: str, lineup: str) -> str:
        """A folder runs no bot, so a lineup with files of its own is named."""
        named = lineup_address(self._folder, lineup) != lineup
        uniform = len(self._design.agent_labels(lineup)) == 1
        words = ["rebalance", self._rules(variant)]
        words += self._agents(lineup) if named and uniform else []
        return self._line(*words, *self._paces(), *self._reading())

    def exploit(self, opponent: str, games: int, training_games: int) -> str:
        words = ["exploit", "--rules", self._path, "--agents", address(self._folder, opponent)]
        words += ["--games", str(games), "--train-games", str(training_games)]
        words += ["--seed", str(self._design.seed)] if self._design.seed else []
        return self._line(*words, *self._paces(), "--out", self._path)

    def _study(self, case: Case, *flags: str) -> str:
        words = ["study", "--rules", self._rules(case.variant), *flags]
        judge = options_of(case.rules)
        words += ["--judge", judge] if judge != "both" else []
        return self._line(*words, *self._paces(), *self._reading())

    def _line(self, *words: str) -> str:
        return command_line(["caid", *words])

    def _rules(self, variant: str) -> str:
        usual = variant == self._stored.judged(self._design.outline)
        return self._path if usual else f"{self._path}:{variant}"

    def _agents(self, lineup: str) -> list[str]:
        return ["--agents", lineup_address(self._folder, lineup)]

    def _paces(self) -> list[str]:
        stored = dict(self._stored.seconds)
        other = [(key, pace) for key, pace in self._choices.seconds if pace != stored[key]]
        return [word for key, pace in other for word in ("--set", f"seconds.{key}={pace:.12g}")]

    def _reading(self) -> list[str]:
        own, stored = self._choices, self._stored
        words = ["--lang", own.lang] if own.lang and own.lang != stored.lang else []
        words += threshold_flags(own.threshold, stored.threshold)
        if own.playtests and own.playtests != stored.playtests:
            words += own.playtests.flags
        return words
