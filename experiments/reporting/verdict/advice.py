"""What would settle an unclear topic or cure a problem, with the command that does it."""

from dataclasses import dataclass

from experiments.analysis.analysis import NOVICE
from experiments.analysis.pace_fit import MOST_EVENINGS
from experiments.analysis.panel import Calibre
from experiments.analysis.playtests import evenings_to_settle, wants_real_games
from experiments.analysis.verdict import Check, Doubt, Judged, Status, Topic
from experiments.reporting.commands import Commands
from experiments.reporting.names import options_of
from experiments.reporting.verdict.phrases import Phrases

_ABLE = "greedy"  # stands in where no competent table has played


@dataclass(frozen=True)
class Advice:
    say: Phrases
    judged: Judged
    commands: Commands
    provisional: bool = False

    def cure(self) -> str:
        """Where to go from a problem. The search knows no cure for luck."""
        judged, topics = self.judged, self.judged.topics
        if all(each.status != Status.PROBLEM or t == Topic.SKILL for t, each in topics.items()):
            return ""
        command = self.commands.rebalance(judged.variant, judged.tables[0])
        return self.say("verdict.cure", command=command)

    def settle(self, check: Check) -> tuple[str, str]:
        """A sentence and a command."""
        say, judged, commands = self.say, self.judged, self.commands
        if (fit := say.analysis.fit) and wants_real_games(fit, check):
            if evenings := evenings_to_settle(fit, check):
                return say("playtests.verdict.evenings", count=evenings), ""
            return say("playtests.verdict.too_many", most=MOST_EVENINGS), ""
        if check.doubt == Doubt.TOO_FEW and self.provisional:
            return say("verdict.full_study"), ""
        if check.doubt == Doubt.TOO_FEW:
            sentence = say("verdict.more_games", games=check.games_needed, played=check.lead.games)
            return sentence, commands.extend(check.lead.lineup, check.games_needed, check.arms)
        if check.dispute:
            tables = [each.lineup for each in check.dispute]
            return say("verdict.who_is_right"), commands.tournament(judged.variant, tables)
        agent = judged.tables[0] if judged.calibre == Calibre.COMPETENT else _ABLE
        if check.name == "skill_edge":
            return say("verdict.play_mixed"), commands.tournament(judged.variant, [agent, NOVICE])
        options = options_of(say.rules)
        judge = [] if options == "both" else ["--judge", options]
        return say("verdict.play_without"), commands.study(judged.variant, agent, *judge)
