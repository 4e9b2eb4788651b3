"""Each setting as a rulebook would put it. A value may have a sentence of its own."""

from sim.messages import later

SENTENCES = {
    "opinion=false": later("The public-opinion vignettes are not in play."),
    "opinion=true": later("The public-opinion vignettes are in play."),
    "super_joker=false": later("The Super Joker is not in play."),
    "super_joker=true": later("The Super Joker is in play."),
    "super_move_range=1": later("A Super Move reaches 1 district away."),
    "super_move_range": later("A Super Move reaches up to {count} districts away."),
    "super_recruit_count=1": later("A Super Recruit places 1 militant."),
    "super_recruit_count": later("A Super Recruit places {count} militants."),
    "super_ballot_value": later("A Super Ballot is worth {count}."),
    "super_joker_takes_turn=true": later("Playing a Super Joker uses up the turn."),
    "super_joker_takes_turn=false": later(
        "After playing a Super Joker, the player still takes the turn."
    ),
    "re_election=same_round": later(
        "After an assassination, the district votes again in the same round."
    ),
    "re_election=deck": later("After an assassination, the district goes under the deck."),
    "players=1": later("There is 1 player."),
    "players": later("There are {count} players."),
    "starting_militants=1": later("Each party starts with 1 militant on the board."),
    "starting_militants": later("Each party starts with {count} militants on the board."),
    "supply=1": later("Each party has 1 militant in the box."),
    "supply": later("Each party has {count} militants in the box."),
    "districts_per_round=1": later("Each round turns up 1 district to vote."),
    "districts_per_round": later(
        "Each round turns up {count} districts to vote, or all that are left."
    ),
    "movement_laps=1": later("Each player has 1 turn in a movement phase."),
    "movement_laps": later("Each player has {count} turns in a movement phase."),
    "card_laps=1": later("Each player has 1 turn in an election."),
    "card_laps": later("Each player has {count} turns in an election."),
    "joker_value": later("The basic Joker is a card worth {count}."),
    "joker_value=0": later("There is no basic Joker."),
    "cards_return=election": later("Ordinary cards come back after each election."),
    "cards_return=round": later("Ordinary cards that are played stay out until the next round."),
    "negative_totals=multiply": later("A negative total of cards is multiplied like any other."),
    "negative_totals=zero": later("A negative total of cards counts as zero."),
    "tie_break=militants": later(
        "In an election, equal scores go to the party with more militants."
    ),
    "tie_break=none": later("In an election, militants do not settle equal scores."),
    "postponements=1": later("A district's undecided election can be postponed 1 time."),
    "postponements": later("A district's undecided election can be postponed {count} times."),
    "postponements=0": later("An undecided election is never postponed."),
    "max_rounds=1": later("A game is cut short after 1 round."),
    "max_rounds": later("A game is cut short after {count} rounds."),
    "main_points=1": later("A Representative of a player's main party scores 1 point."),
    "main_points": later("A Representative of a player's main party scores {count} points."),
    "ally_points=1": later("A Representative of a player's ally scores 1 point."),
    "ally_points": later("A Representative of a player's ally scores {count} points."),
    "ally_points=0": later("Allies score nothing."),
    "announce=before_movement": later(
        "A round's districts are turned up before the movement phase."
    ),
    "announce=after_movement": later(
        "A round's districts are turned up only after the movement phase."
    ),
    "militants_per_move=1": later("An ordinary move takes 1 militant."),
    "militants_per_move": later(
        "An ordinary move takes up to {count} militants out of one district."
    ),
    "militants_per_move=99": later(
        "An ordinary move takes any number of militants out of one district, up to 99."
    ),
    "recruiting=beside": later("An ordinary recruit goes where its party already has a militant."),
    "recruiting=anywhere": later("An ordinary recruit may go into any district."),
    "recruiting=none": later("There is no ordinary recruiting."),
    "goals=secret": later("Each player's main party and ally are secret."),
    "goals=open": later("Everyone knows each player's main party and ally."),
    "card_faces=down": later("Ordinary cards are played face down."),
    "card_faces=up": later("Ordinary cards are played face up."),
    "joker_return=round": later("A basic Joker that is played comes back in the next round."),
    "joker_return=election": later("A basic Joker that is played comes back after the election."),
    "winning_score=any": later("A score of zero or less can win an election."),
    "winning_score=positive": later("Only a score above zero can win an election."),
    "turn_order=rotate": later(
        "The next seat starts each round, and turns always go the same way round."
    ),
    "turn_order=snake": later(
        "The next seat starts each round, and every second lap of turns runs backwards."
    ),
    "turn_order=lot": later("Each round's starting seat is drawn by lot."),
    "majority=1": later(
        "The game also ends after a round that leaves a party with 1 Representative."
    ),
    "majority": later(
        "The game also ends after a round that leaves a party with {count} Representatives."
    ),
    "majority=0": later("No majority of Representatives ends the game early."),
    "win_tie_break=none": later("Players level on points share the win."),
    "win_tie_break=militants": later(
        "Among players level on points, those whose main party has most militants on the board win."
    ),
    "super_move_militants=1": later("A Super Move carries at most 1 militant."),
    "super_move_militants": later("A Super Move carries at most {count} militants."),
    "super_move_militants=0": later("A Super Move carries any number of militants."),
    "super_move_parties=any": later("A Super Move may carry several parties."),
    "super_move_parties=one": later("A Super Move carries only one party."),
    "super_joker_uses=1": later("A holder loses the Super Joker after playing it 1 time."),
    "super_joker_uses": later("A holder loses the Super Joker after playing it {count} times."),
    "super_joker_uses=0": later(
        "A Super Joker can be played once in every round, until it is used to assassinate."
    ),
}
# What no setting varies. Each is worded to be true whatever the settings are.
FIXED = (
    later("Each player draws a main party, all different, and an ally from the other parties."),
    later("Militants are dealt from a bag round the districts, and stay after an election."),
    later(
        "Districts vote in the order of a shuffled deck, in rounds of movement and then elections."
    ),
    later(
        "A movement turn is a single action or a pass. An ordinary move goes to neighbouring "
        "districts, and a Representative closes no district."
    ),
    later(
        "Only parties with a militant in the district are candidates, and none but the "
        "highest score can win."
    ),
    later(
        "Everyone sees on which party a card is played, and Jokers and Super Ballots are "
        "played face up."
    ),
    later(
        "A postponed election goes under the deck. A tie for the win that cannot be postponed"
        " is drawn by lot."
    ),
    later("The game ends at the latest when the deck is empty, and only Representatives score."),
)
# What to look up in the rulebook.
QUESTIONS = {
    "super_joker_takes_turn": later("whether the Super Joker uses up the turn"),
    "re_election": later("when a district votes again after an assassination"),
    "board": later("what the map looks like"),
    "points": later("whether some districts are worth more than others"),
    "players": later("how many people play"),
    "starting_militants": later("how many militants start on the board"),
    "supply": later("how many militants are in the box"),
    "districts_per_round": later("how many districts vote in a round"),
    "movement_laps": later("how many movement turns each player has"),
    "card_laps": later("how many turns each player has in an election"),
    "hand": later("which cards a player holds"),
    "joker_value": later("what the basic Joker is worth"),
    "cards_return": later("when played cards come back"),
    "negative_totals": later("whether a negative total counts as zero"),
    "tie_break": later("whether militants settle a tied election"),
    "postponements": later("how often an undecided election can be put off"),
    "max_rounds": later("whether there is a last round"),
    "main_points": later("what the main party's Representatives score"),
    "ally_points": later("whether there are allies, and what they score"),
    "announce": later("whether players know which districts will vote before they move"),
    "militants_per_move": later("how many militants one move can take"),
    "recruiting": later("whether a player can recruit, and where"),
    "goals": later("whether everyone knows whom each player backs"),
    "card_faces": later("whether cards are played face up"),
    "joker_return": later("when the basic Joker comes back"),
    "winning_score": later("whether a score of zero or less can win"),
    "turn_order": later("who starts, and whether the order ever reverses"),
    "majority": later("whether a party's majority ends the game"),
    "win_tie_break": later("whether militants settle a tie between players"),
}
