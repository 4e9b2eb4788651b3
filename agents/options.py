"""The options of the built-in agents, with their defaults and ranges."""

from typing import Literal

from pydantic import StrictStr, field_validator

from agents.learned.nudges import parse_nudges
from agents.learned.weights_file import TRAININGS
from sim.settings import Settings, number, setting


class NoOptions(Settings):
    """For an agent that takes none."""


class Weights(Settings):
    """The scripted policy's weights. The defaults are `greedy`, from self-play tuning.

    Values are in Representatives of the player's main party.
    """

    ally: float = number(0.297, 0.0, 5.0, "Care for the ally, relative to its points")
    rival: float = number(0.0679, 0.0, 5.0, "Dislike of any other party's win")
    leader: float = number(0.236, 0.0, 5.0, "More dislike for each Representative it is ahead")
    threat: float = number(0.117, 0.0, 5.0, "More dislike of a party that someone has recruited")
    shared_ally: float = number(0.206, 0.0, 5.0, "Less care for an ally that has been recruited")
    rival_pull: float = number(
        0.169, 0.0, 20.0, "More strength for a party that has been recruited"
    )
    backing: float = number(0.362, 0.0, 5.0, "More cards expected on such a party, for each turn")
    numbers: float = number(1.88, 0.1, 5.0, "Power of the militants in a party's strength")
    main_pull: float = number(0.536, 0.1, 20.0, "Strength that its own cards lend its main party")
    ally_pull: float = number(0.866, 0.1, 20.0, "Strength that its own cards lend its ally")
    vignette: float = number(0.56, 0.0, 2.0, "Log of the strength that a +1 vignette lends")
    doubt: float = number(0.514, 0.001, 10.0, "Strength of rivals who may yet move in")
    future: float = number(1.35, 0.0, 5.0, "Weight of a district still in the deck")
    recruit: float = number(0.00714, 0.0, 5.0, "Liking for a recruit over a move")
    guess: float = number(0.863, 0.0, 5.0, "What a face-down card is taken for, in typical cards")
    crowd: float = number(0.276, 0.0, 5.0, "What an opponent's turn to come is taken for")
    follow_up: float = number(0.508, 0.0, 5.0, "What its own turn to come is taken for")
    blur: float = number(0.364, 0.01, 10.0, "Uncertainty of a count with every card known")
    blur_per_card: float = number(0.606, 0.0, 10.0, "More uncertainty for the cards not yet known")
    keep_card: float = number(0.0694, 0.0, 5.0, "Worth of a card kept, when cards stay out")
    keep_joker: float = number(0.0673, 0.0, 5.0, "Worth of the Joker kept for a later election")
    keep_ballot: float = number(0.0777, 0.0, 5.0, "Worth of a Super Ballot kept for a later one")
    save_for_ballot: float = number(0.0453, 0.0, 5.0, "Worth of a Super Ballot, seen from movement")
    super_move: float = number(1.4, 0.0, 5.0, "Trust in a planned Super Move")
    answered: float = number(
        0.455, 0.0, 5.0, "Less trust for each opponent who can still answer it"
    )
    free_move: float = number(0.3, 0.0, 5.0, "More trust in it if no opponent has the card")
    free_ballot: float = number(3.0, 0.0, 20.0, "More worth in a Super Ballot in that case")
    super_recruit: float = number(1.37, 0.0, 5.0, "Trust in a planned Super Recruit")
    assassination: float = number(0.644, 0.0, 5.0, "Trust in a planned assassination")
    keep_super_joker: float = number(1.0, 0.0, 5.0, "Worth of the card for each round to come")
    patience: float = number(1.7, 0.0, 5.0, "Worth of waiting for a later movement turn")
    secrecy: float = number(0.0, 0.0, 5.0, "Cost of helping its main party, fading to the end")
    error: float = number(0.0, 0.0, 1.0, "Share of decisions made at random")


class AllWeights(Weights):
    """With those that only other rules call on. They are the same in every style."""

    convoy: float = number(6.0, 0.0, 50.0, "Trust in carrying other parties along with a move")
    rivalry: float = number(0.8, 0.0, 50.0, "Dislike of the points that open goals show rivals get")
    envy: float = number(1.4, 0.0, 50.0, "How much more of it goes to the rival in front")
    open_ally: float = number(0.45, 0.0, 50.0, "Care for the ally when goals are open")
    haste: float = number(1.0, 0.0, 50.0, "Less care for later rounds as any party nears one")
    muster: float = number(0.08, 0.0, 50.0, "Worth of a militant that may break a tie on points")
    limited_move: float = number(0.6, 0.0, 50.0, "Trust in a Super Move that carries only some")
    thrift: float = number(6.0, 0.0, 50.0, "Worth of a use of the Super Joker that is kept")
    stinginess: float = number(3.0, 0.0, 50.0, "Weight of the points that an effect costs")
    resting: float = number(2.0, 0.0, 50.0, "Worth of the card for each round that it would rest")
    bonus: float = number(0.3, 0.0, 50.0, "Care for the bonus of the largest party")
    keep_drawn: float = number(0.025, 0.0, 50.0, "Worth of a drawn card kept for a later election")
    keep_best: float = number(0.04, 0.0, 50.0, "Worth of a strong one kept for the next round")
    stamina: float = number(0.9, 0.0, 50.0, "Share of a hand that is played before its pass")
    own_stamina: float = number(0.1, 0.0, 50.0, "The same, of its own hand")


STYLES = {
    "greedy": Weights(),
    "builder": Weights(future=2.0, recruit=0.3, rival=0.0, leader=0.0, threat=0.0),
    "spoiler": Weights(rival=0.3, leader=1.0, threat=0.6, future=0.3),
    "bluffer": Weights(secrecy=1.0, ally=1.2),
    "novice": Weights(error=0.35),
}


class Network(Settings):
    """Which weights play."""

    weights: StrictStr = setting(
        "", "A file that `caid train` wrote; the shipped weights if blank", "a file's path"
    )
    training: int = number(1, 1, TRAININGS, "Which of the shipped trainings plays")


class LearnedOptions(Network):
    temperature: float = number(
        0.5, 0.0, 10.0, "1 plays each action with its trained odds; 0 always plays the likeliest"
    )
    nudge: StrictStr = setting(
        "", "Biases on kinds of action, with spaces between", "text such as recruit.main@1+3"
    )

    @field_validator("nudge")
    @classmethod
    def _read_nudges(cls, text: str) -> str:
        return " ".join(map(str, parse_nudges(text)))


def _rollouts(default: int) -> int:
    return number(default, 1, 1_000_000, "Rollouts for each decision")


def _infer() -> bool:
    return setting(True, "Infer secret parties from public actions", "true or false")


class MonteCarloOptions(Settings):
    rollouts: int = _rollouts(32)
    infer: bool = _infer()
    width: int = number(8, 1, 32, "How many of the scripted policy's best actions are tried")
    prior: float = number(0.1, 0.0, 10.0, "Weight of the scripted policy's own score")
    horizon: int = number(1, 1, 99, "Rounds that a rollout plays, counting the current one")


class IsmctsOptions(Settings):
    rollouts: int = _rollouts(500)
    infer: bool = _infer()
    widening: float = number(0.7, 0.0, 10.0, "Actions open at a node, per root of its visits")
    opponent_widening: float = number(0.05, 0.0, 10.0, "The same at opponents' nodes")
    explore: float = number(0.2, 0.0, 10.0, "The exploration constant of UCB")
    prior: float = number(0.15, 0.0, 10.0, "Weight of the scripted policy's own score")
    horizon: int = number(1, 1, 99, "Rounds that a rollout plays, counting the current one")


class _OnLearned(Network):
    policy: Literal["learned"] = setting("learned", "Whose play it improves on", '"learned"')
    horizon: int = number(
        0, 0, 99, "Rounds that a rollout plays; 0 stops after this election or movement phase"
    )


class LearnedMonteCarloOptions(_OnLearned, MonteCarloOptions):
    rollouts: int = _rollouts(64)
    width: int = number(4, 1, 32, "How many of the network's likeliest actions are tried")
    prior: float = number(0.03, 0.0, 10.0, "Weight of the network's own liking for an action")


class LearnedIsmctsOptions(_OnLearned, IsmctsOptions):
    rollouts: int = _rollouts(100)
    prior: float = number(0.06, 0.0, 10.0, "Weight of the network's own liking for an action")
