"""The names of the network's inputs, for each kind of row.

A weights file lists those that it was trained with, and any other starts at zero. So a new input
goes anywhere, and one whose meaning changes needs a new name. Numba allows no `and`, `or` or `if`
among so many keyword arguments.

"Other points" are those that no Representative brings, such as what effects have cost. They are
inputs of their own because no election can take them back, and they break ties. Each `house_`
input is a slot for the state of house rules: see `sim.house.inputs`.
"""

from collections import namedtuple

Clues = namedtuple(
    "Clues",
    "face_down backed backed_high opposed joker_on ballot_on killed recruited recruited_to_vote "
    "placed moved_in moved_out moved_aside carried_in carried_out carried_aside "
    "face_down_on_rival rival_backed rival_opposed rival_backed_openly passed main_points "
    "ally_points moves_groups",
)
Rules = namedtuple(
    "Rules",
    "few_players spare_parties movement_laps card_laps joker_value ally_points has_move "
    "has_recruit has_ballot has_assassination recruit_count ballot_value move_limit "
    "move_one_party card_is_free re_election_in_deck cards_stay_out floor_totals no_tie_break "
    "announce_late recruiting open_goals cards_face_up joker_returns positive_scores snake_order "
    "militants_break_wins militants_per_move drawn_hand until_pass last_militant_stays "
    "majority_bonus latest_breaks_wins dismissed move_cost recruit_cost ballot_cost "
    "assassination_cost move_rest recruit_rest ballot_rest assassination_rest",
)
Moment = namedtuple(
    "Moment",
    "voting moving carrying super_move placing carried last_step last_turn laps_left "
    "elections_left last_election last_round next_to_last_round to_vote few_to_vote candidates "
    "district_worth no_postponing near_majority full_last_round",
)
Own = namedtuple(
    "Own",
    "turns is_last position next_position last_position joker super_joker keeps_card plays_left "
    "rivals_holding rivals_keeping points outlook chance positive_cards negative_cards "
    "drawn_cards spare_moves spare_recruits spare_ballots spare_assassinations scripted_rivals "
    "other_points_lead has_most_other_points house_0 house_1 house_2 house_3 house_4",
)
Opponent = namedtuple(
    "Opponent",
    "turns wait is_last position next_position last_position joker super_joker keeps_card points "
    "outlook chance certainty allied_to_my_main leads_my_ally shares_my_ally face_down "
    "positive_cards has_passed rest seems_scripted other_points house_5 house_6",
)
Party = namedtuple(
    "Party",
    "is_main is_ally pays utility threat standing standing_lead projected_lead standing_near_end "
    "projected_near_end this_round at_stake mains allies main_turns ally_turns jokers "
    "super_jokers main_is_last ally_is_last seen_as_main seen_as_ally reserve no_reserve "
    "militants near_majority bonus_lead house_7",
)
Candidate = namedtuple(
    "Candidate",
    "militants militant_lead has_most vignette face_up own_total own_cards laid by_mains "
    "by_allies known likely to_come known_lead likely_lead final_lead is_ahead chance edge stake",
)
Play = namedtuple(
    "Play",
    "value is_negative is_joker is_ballot is_high score known_lead likely_lead final_lead "
    "known_ahead likely_ahead gain useful_gain useful_value",
)
Pair = namedtuple(
    "Pair",
    "militants is_absent is_single lead is_ahead is_level vignette share is_holder soon weight "
    "edge one_more one_fewer all_gone group_more elsewhere near far one_more_unweighted "
    "group_lead group_is_ahead",
)
District = namedtuple(
    "District",
    "soon votes_first votes_last to_vote under_deck is_held worth no_postponing parties most "
    "value held_value upset near_announced near_to_vote far_announced house_8",
)
TrueParty = namedtuple(
    "TrueParty",
    "is_led acts turns is_last joker super_joker keeps_card position last_position points "
    "seen_as_main is_stranger is_scripted positive_cards allies ally_turns ally_jokers "
    "ally_super_jokers ally_is_last pays standing reserve other_points",
)
Count = namedtuple(
    "Count",
    "stands militants militant_lead has_most vignette total face_up laid lead is_ahead is_level "
    "lead_per_turn within_a_card safe_from_a_card",
)
Outlook = namedtuple(
    "Outlook",
    "militants is_absent lead is_ahead share share_soon vignette is_holder to_vote soon "
    "absent_soon near far being_carried may_arrive threat_to_holder",
)
Seat = namedtuple(
    "Seat",
    "chance log_chance acts turns is_last position next_position last_position joker super_joker "
    "plays_left main_is_seen ally_is_seen is_stranger is_scripted keeps_card rest bonus_lead "
    "other_points_lead has_most_other_points house_0 house_1 house_2",
)
Duel = namedtuple(
    "Duel",
    "ahead gap_in_spreads gap spread points allied_to_rival rival_is_allied same_ally tie_break "
    "rival_chance other_points has_more_other_points",
)
