"""Our guesses at the goals, the end and the score."""

from typing import Literal

from sim.declared.causes import keeps_parties_level
from sim.declared.forms import Word, amount, choice
from sim.language import lazily
from sim.messages import later
from sim.settings import Cause, Settings


class Ending(Settings):
    goals: Literal["secret", "open"] = choice(
        lazily("Whether main parties and allies are secret"),
        Word("secret", later("Each player's main party and ally are secret.")),
        Word("open", later("Everyone knows each player's main party and ally."), "open_goals"),
        question=later("whether everyone knows whom each player backs"),
    )
    max_rounds: int = amount(
        lazily("Rounds after which a game is truncated"),
        default=12,
        bounds=(1, 99),
        one=later("A game is cut short after 1 round."),
        other=later("A game is cut short after {count} rounds."),
        question=later("whether there is a last round"),
        plausible=(4, 20),
    )
    majority: int = amount(
        lazily(
            "Representatives of one party that end the game after their round; 0 for no such end"
        ),
        default=0,
        bounds=(0, 32),
        zero=later("No majority of Representatives ends the game early."),
        one=later("The game also ends after a round that leaves a party with 1 Representative."),
        other=later(
            "The game also ends after a round that leaves a party with {count} Representatives."
        ),
        question=later("whether a party's majority ends the game"),
        idle=(
            Cause(
                lambda rules: rules.majority >= len(rules.board.districts),
                lazily("the board has no more districts than that"),
            ),
        ),
        plausible=(4, 6),
    )
    main_points: int = amount(
        lazily("Points for each Representative of the main party"),
        default=2,
        bounds=(0, 9),
        one=later("A Representative of a player's main party scores 1 point."),
        other=later("A Representative of a player's main party scores {count} points."),
        question=later("what the main party's Representatives score"),
        plausible=(1, 3),
    )
    ally_points: int = amount(
        lazily("Points for each Representative of the ally"),
        default=1,
        bounds=(0, 9),
        zero=later("Allies score nothing."),
        one=later("A Representative of a player's ally scores 1 point."),
        other=later("A Representative of a player's ally scores {count} points."),
        question=later("whether there are allies, and what they score"),
        plausible=(0, 2),
    )
    majority_bonus: int = amount(
        lazily(
            "Points on top for a main party that has more Representatives than every other party"
        ),
        default=0,
        bounds=(0, 9),
        zero=later("There is no bonus for the party with most Representatives."),
        one=later(
            "A main party with more Representatives than every other party scores 1 more point."
        ),
        other=later(
            "A main party with more Representatives than every other party scores {count} "
            "more points."
        ),
        question=later("whether the party with most Representatives earns a bonus"),
        plausible=(3,),
    )
    win_tie_break: Literal["none", "militants", "latest"] = choice(
        lazily(
            "Players level on points share the win; or the main party with most militants "
            "wins; or the one elected last"
        ),
        Word("none", later("Players level on points share the win.")),
        Word(
            "militants",
            later(
                "Among players level on points, those whose main party has most militants on "
                "the board win."
            ),
            "militants_break_shared_wins",
        ),
        Word(
            "latest",
            later(
                "Among players level on points, the one whose main party has the most "
                "recently elected Representative wins."
            ),
            "latest_breaks_shared_wins",
        ),
        try_all=True,
        question=later("what settles a tie between players"),
        idle=(
            Cause(
                lambda rules: rules.win_tie_break == "militants" and keeps_parties_level(rules),
                lazily("nobody can recruit, so every party has as many militants"),
            ),
        ),
    )
