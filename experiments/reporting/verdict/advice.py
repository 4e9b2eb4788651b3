"""What would settle an unclear topic or cure a problem, with the command that does it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from experiments.analysis.pace_fit import MOST_EVENINGS
from experiments.analysis.panel import NOVICE, Calibre
from experiments.analysis.playtests import evenings_to_settle, wants_real_games
from experiments.analysis.verdict import Check, Doubt, Judged, Status, Topic
from experiments.design.request import RulesRequest, unusual_settings
from experiments.reporting.names import options_of
from experiments.reporting.verdict.model import Request
from experiments.reporting.verdict.phrases import Phrases
from experiments.shell import command_line
from experiments.studies.options import SWITCHES
from sim.rules import Seconds

_ABLE = "greedy"  # stands in where no competent table has played


@dataclass(frozen=True)
class Advice:
    say: Phrases
    judged: Judged
    request: Request
    board: Path | None  # a file that holds the judged board, since a folder keeps no path
    provisional: bool = False

    def _rules(self, leave_out: Collection[str] = ()) -> list[str]:
        settings = {k: v for k, v in unusual_settings(self.say.rules).items() if k not in leave_out}
        if self.board and "board" in settings:
            settings["board"] = self.board
        return RulesRequest(None, settings).words()

    def _paces(self) -> list[str]:
        """The folder's own, where they are not the usual ones."""
        own = [(k, v) for k, v in self.say.analysis.design.seconds if v != getattr(Seconds(), k)]
        return [word for key, pace in own for word in ("--set", f"seconds.{key}={pace:g}")]

    def _tournament(self, *agents: str) -> str:
        return command_line(["caid", "tournament", "--agents", ",".join(agents), *self._rules()])

    def _more_games(self, check: Check) -> tuple[str, str]:
        say = self.say
        words = ["caid", "extend", str(say.analysis.folder.path)]
        words += ["--agents", check.lead.lineup, "--games", str(check.games_needed)]
        words += [word for arm in check.arms for word in ("--variant", arm)]
        words += ["--judge", self.request.variant] if self.request.variant else []
        sentence = say("verdict.more_games", games=check.games_needed, played=check.lead.games)
        return sentence, command_line([*words, *self.request.words()])

    def cure(self) -> str:
        """Where to go from a problem. The search knows no cure for luck."""
        say, topics = self.say, self.judged.topics
        if all(each.status != Status.PROBLEM or t == Topic.SKILL for t, each in topics.items()):
            return ""
        off = {key: False for key in sorted(SWITCHES) if not getattr(say.rules, key)}
        words = [*self._rules(SWITCHES), *RulesRequest(None, off).words(), *self._paces()]
        command = command_line(["caid", "rebalance", *words, *self.request.threshold_words()])
        return say("verdict.cure", command=command)

    def settle(self, check: Check) -> tuple[str, str]:
        """A sentence and a command."""
        say, judged = self.say, self.judged
        if (fit := say.analysis.fit) and wants_real_games(fit, check):
            if evenings := evenings_to_settle(fit, check):
                return say("playtests.verdict.evenings", count=evenings), ""
            return say("playtests.verdict.too_many", most=MOST_EVENINGS), ""
        if check.doubt == Doubt.TOO_FEW and self.provisional:
            return say("verdict.full_study"), ""
        if check.doubt == Doubt.TOO_FEW:
            return self._more_games(check)
        if check.dispute:
            tables = (each.lineup for each in check.dispute)
            return say("verdict.who_is_right"), self._tournament(*tables)
        agent = judged.tables[0] if judged.calibre == Calibre.COMPETENT else _ABLE
        if check.name == "skill_edge":
            return say("verdict.play_mixed"), self._tournament(agent, NOVICE)
        words = ["caid", "study", "--agents", agent, *self._rules(SWITCHES), *self._paces()]
        words += ["--judge", options_of(say.rules)] * (options_of(say.rules) != "both")
        return say("verdict.play_without"), command_line([*words, *self.request.words()])
