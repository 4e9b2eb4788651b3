"""The rules written the slow, obvious way, as a generator that yields each decision."""

import random
from collections import Counter

import pytest
from helpers import elections

from sim import Action, Announcement, Draw, Game, LateAnnouncement
from sim.batch import dealt
from sim.packing import pack
from sim.sizes import many_decisions, many_elections


class Reference:
    """It takes the deal from outside, and asks `lot`, `starter` and `next_card` for the luck."""

    def __init__(self, rules, secret_parties, militants, deck, lot, starter, next_card):
        self.rules, self.secret_parties, self.deck = rules, secret_parties, list(deck)
        self.lot, self.starter, self.next_card = lot, starter, next_card
        self.pile, self.discards, self.draws = Counter(dict(rules.card_deck)), Counter(), []
        self.played, self.paid, self.back_in = Counter(), Counter(), Counter()
        self.vignettes = dict(rules.board.vignettes) if rules.opinion else {}
        self.uses, self.announcements, self.table = Counter(), [], []
        self.city = {district: Counter(crowd) for district, crowd in militants.items()}
        self.reserve = dict.fromkeys(rules.parties, rules.supply - rules.starting_militants)
        self.neighbours = {d.name: d.neighbours for d in rules.board.districts}
        self.held, self.postponed, self.lost, self.counts = {}, Counter(), set(), []
        self.seats = range(1, rules.players + 1)
        self.hands = {seat: [] for seat in self.seats}
        # The example house rules, which do nothing unless they are in force.
        self.house = {each.declared.title for each in rules.house_rules}
        self.gold, self.promoted = dict.fromkeys(self.seats, self.own("starting_gold")), Counter()

    def own(self, setting):
        return getattr(self.rules, setting, 0)

    def has_room(self, district):
        return not 0 < self.own("district_cap") <= self.city[district].total()

    def play(self):
        """Yields (seat, legal actions), and is sent the action taken."""
        rules = self.rules
        for number in range(rules.max_rounds):
            first = (
                self.starter(number) if rules.turn_order == "lot" else number % rules.players + 1
            )
            self.order = [(first - 1 + i) % rules.players + 1 for i in range(rules.players)]
            self.agenda = self.turn_up() if rules.announce == "before_movement" else []
            self.announcements.append((first, self.agenda[:]))
            self.round = number + 1
            self.gold = {seat: gold + self.own("income") for seat, gold in self.gold.items()}
            if rules.card_deck:
                self.draw()
            else:
                self.hands = {seat: list(rules.hand) for seat in self.seats}
            self.jokers = set(self.seats if rules.joker_value else ())
            seats = self.seats if rules.super_joker_seats is None else rules.super_joker_seats
            self.super_jokers = set(seats if rules.super_joker else ()) - self.lost
            self.super_jokers -= {seat for seat in seats if self.back_in[seat] > self.round}
            for seat in self.turns(rules.movement_laps):
                yield from self.movement_turn(seat)
            if rules.announce == "after_movement":
                self.announcements.append((None, self.turn_up()))
                self.agenda = self.announcements[-1][1] + self.agenda
            for district in self.agenda:
                yield from self.election(district)
            if self.has_ended():
                break

    def turn_up(self):
        count = self.rules.districts_per_round
        districts, self.deck = self.deck[:count], self.deck[count:]
        return districts

    def draw(self):
        for seat in self.order:
            cards = []
            while len(self.hands[seat] + cards) < self.rules.hand_size:
                if not self.pile.total():
                    self.pile, self.discards = self.discards, Counter()
                if not self.pile.total():
                    break
                cards.append(self.next_card(len(self.draws), len(cards)))
                assert self.pile[cards[-1]] > 0
                self.pile[cards[-1]] -= 1
            self.hands[seat] += cards
            self.draws += [Draw(seat, tuple(cards))] if cards else []

    def turns(self, laps):
        for lap in range(laps):
            backwards = self.rules.turn_order == "snake" and lap % 2
            yield from reversed(self.order) if backwards else self.order

    def has_ended(self):
        most = max(Counter(self.held.values()).values(), default=0)
        return not self.deck or 0 < self.rules.majority <= most

    def use_super_joker(self, seat, effect):
        self.played[seat, effect] += 1
        self.paid[seat] += self.rules.effect[effect].cost
        self.back_in[seat] = self.round + 1 + self.rules.effect[effect].rest
        self.super_jokers.remove(seat)
        self.uses[seat] += 1
        if self.uses[seat] == self.rules.super_joker_uses:
            self.lost.add(seat)

    def parties_in(self, district):
        return [party for party in self.rules.parties if self.city[district][party]]

    def movable(self, district):
        is_last = self.city[district].total() == 1 and district in self.agenda
        return [] if is_last and self.rules.last_militant == "stays" else self.parties_in(district)

    def can_use(self, seat, effect):
        if 0 < self.rules.effect[effect].uses <= self.played[seat, effect]:
            return False
        return seat in self.super_jokers and effect in self.rules.super_joker_effects

    def movement_turn(self, seat):
        legal = [Action("pass")]
        for district in self.city:
            for party in self.movable(district):
                legal += [
                    Action("move", party, district, to)
                    for to in filter(self.has_room, self.neighbours[district])
                ]
            parties = {"beside": self.parties_in(district), "anywhere": self.reserve, "none": []}
            for party in parties[self.rules.recruiting]:
                can_pay = self.gold[seat] >= self.own("recruit_price")
                if self.reserve[party] and can_pay and self.has_room(district):
                    legal.append(Action("recruit", party, to=district))
            if (
                self.can_use(seat, "move")
                and self.movable(district)
                and any(map(self.has_room, self.reach(district)))
            ):
                legal.append(Action("super_move", origin=district))
            if self.can_use(seat, "assassination") and district in self.held:
                legal.append(Action("assassinate", district=district))
        if (
            self.can_use(seat, "recruit")
            and any(self.reserve.values())
            and any(map(self.has_room, self.city))
        ):
            legal.append(Action("super_recruit"))
        if "Rumour" in self.house and self.can_use(seat, "rumour"):
            legal += [Action("rumour", district=district) for district in self.vignettes]
        action = yield seat, legal
        if action.kind == "move":
            self.move(action.party, action.origin, action.to)
            reach, more = self.neighbours[action.origin], self.rules.militants_per_move - 1
            yield from self.carry(seat, action.origin, reach, more, may_stop=True)
        elif action.kind == "recruit":
            self.gold[seat] -= self.own("recruit_price")
            self.recruit(action.party, action.to)
        elif action.kind != "pass":
            if action.kind == "super_move":
                yield from self.super_move(seat, action.origin)
            elif action.kind == "super_recruit":
                yield from self.super_recruit(seat)
            elif action.kind == "assassinate":
                self.assassinate(seat, action.district)
            elif action.kind == "rumour":
                self.use_super_joker(seat, "rumour")
                party, opinion = self.vignettes[action.district]
                self.vignettes[action.district] = party, -opinion
            if not self.rules.super_joker_takes_turn:
                yield from self.movement_turn(seat)

    def move(self, party, origin, to):
        self.city[origin][party] -= 1
        self.city[to][party] += 1

    def recruit(self, party, to):
        self.reserve[party] -= 1
        self.city[to][party] += 1

    def assassinate(self, seat, district):
        self.use_super_joker(seat, "assassination")
        victim = self.held.pop(district)
        dismissed = min(self.rules.assassination_militants, self.city[district][victim])
        self.city[district][victim] -= dismissed
        self.reserve[victim] += dismissed
        (self.deck if self.rules.re_election == "deck" else self.agenda).append(district)

    def reach(self, origin):
        reach = {origin}
        for _ in range(self.rules.super_move_range):
            reach = reach.union(*(self.neighbours[district] for district in reach))
        return reach - {origin}

    def super_move(self, seat, origin):
        self.use_super_joker(seat, "move")
        limit, one = self.rules.super_move_militants or 1000, self.rules.super_move_parties == "one"
        yield from self.carry(seat, origin, self.reach(origin), limit, one_party=one)

    def carry(self, seat, origin, reach, limit, may_stop=False, one_party=False):
        allowed = self.rules.parties
        for _ in range(limit):
            parties = [party for party in self.movable(origin) if party in allowed]
            targets = list(filter(self.has_room, reach))
            if not (carries := [Action("carry", p, to=to) for p in parties for to in targets]):
                return
            action = yield seat, carries + [Action("stop")] * may_stop
            if action.kind == "stop":
                return
            self.move(action.party, origin, action.to)
            may_stop, allowed = True, [action.party] if one_party else allowed

    def super_recruit(self, seat):
        self.use_super_joker(seat, "recruit")
        for _ in range(self.rules.super_recruit_count):
            if legal := [
                Action("place", p, to=to)
                for p, n in self.reserve.items()
                if n
                for to in filter(self.has_room, self.city)
            ]:
                action = yield seat, legal
                self.recruit(action.party, action.to)

    def card_turn(self, seat, totals):
        legal = [Action("pass")]
        for party in totals:
            legal += [Action("card", party, value=value) for value in set(self.hands[seat])]
            legal += [Action("joker", party)] * (seat in self.jokers)
            legal += [Action("super_ballot", party)] * self.can_use(seat, "ballot")
            legal += [Action("bribe", party)] * (0 < self.own("bribe_price") <= self.gold[seat])
        action = yield seat, legal
        if action.kind == "bribe":
            self.gold[seat] -= self.own("bribe_price")
            totals[action.party] += 1
        elif action.kind == "card":
            self.hands[seat].remove(action.value)
            totals[action.party] += action.value
            self.table.append((seat, action.value))
        elif action.kind == "joker":
            self.jokers.remove(seat)
            totals[action.party] += self.rules.joker_value
        elif action.kind == "super_ballot":
            self.use_super_joker(seat, "ballot")
            totals[action.party] += self.rules.super_ballot_value
            if not self.rules.super_joker_takes_turn:
                yield from self.card_turn(seat, totals)
        else:
            self.passed.add(seat)

    def election(self, district):
        rules, militants = self.rules, self.city[district]
        totals = dict.fromkeys(self.parties_in(district), 0)
        self.passed, until_pass = set(), rules.voting == "until_pass"
        laps = 100 if until_pass else rules.card_laps  # no hand lasts for 100
        for seat in self.turns(laps if totals else 0):
            if not (until_pass and seat in self.passed):
                yield from self.card_turn(seat, totals)
        if rules.card_deck:
            self.discards += Counter(value for _, value in self.table)
        self.table = []
        if rules.joker_return == "election":
            self.jokers = set(self.seats if rules.joker_value else ())
        if rules.cards_return == "election" and not rules.card_deck:
            self.hands = {seat: list(rules.hand) for seat in self.seats}
        party, opinion = self.vignettes.get(district, (None, 0))
        if party in totals:
            totals[party] += opinion
        if rules.negative_totals == "zero":
            totals = {party: max(total, 0) for party, total in totals.items()}
        scores = {party: total * militants[party] for party, total in totals.items()}
        tied = [party for party in scores if scores[party] == max(scores.values())]
        if rules.winning_score == "positive":
            tied = [party for party in tied if scores[party] > 0]
        decided_by = "score" if len(tied) == 1 else "militants"
        if rules.tie_break == "militants":
            tied = [party for party in tied if militants[party] == max(militants[p] for p in tied)]
        if len(tied) == 1:
            self.held[district] = tied[0]
        elif self.postponed[district] < rules.postponements:
            self.postponed[district] += 1
            self.deck.append(district)
        elif tied:
            self.held[district], decided_by = self.lot(len(self.counts), tied), "lot"
        winner = self.held.get(district)
        if winner and "Promotion" in self.house:
            militants[winner] -= 1
            self.promoted[winner] += 1
        self.counts.append((district, scores, winner, decided_by if winner else None))

    def points(self):
        rules, seats = self.rules, Counter()
        for district, party in self.held.items():
            seats[party] += rules.board.district(district).points
        heads = Counter(self.held.values())
        return [
            rules.main_points * seats[main]
            + rules.ally_points * seats[ally]
            + rules.majority_bonus * all(heads[main] > heads[p] for p in rules.parties if p != main)
            - self.paid[seat]
            + (self.own("gold_per_point") and self.gold[seat] // self.own("gold_per_point"))
            for seat, (main, ally) in enumerate(self.secret_parties, 1)
        ]

    def wins(self):
        tie_breaker = {
            "none": Counter(),
            "militants": sum(self.city.values(), Counter()),
            # `held` is in the order of election.
            "latest": Counter({party: i for i, party in enumerate(self.held.values(), 1)}),
        }[self.rules.win_tie_break]
        ranks = [
            (points, tie_breaker[main])
            for points, (main, _) in zip(self.points(), self.secret_parties, strict=True)
        ]
        return tuple((rank == max(ranks)) / ranks.count(max(ranks)) for rank in ranks)

    def seen_by(self, viewer):
        """The goals that a seat knows, and the values that it sees on this election's cards."""
        rules, goals = self.rules, dict(enumerate(self.secret_parties, 1))
        return (
            goals if rules.goals == "open" else {viewer: goals[viewer]},
            [v if seat == viewer or rules.card_faces == "up" else None for seat, v in self.table],
        )


def draws(game):
    return [event for event in game.events if isinstance(event, Draw)]


def reference_for(game):
    rules, s = game.rules, dealt(pack(game.rules), game.seed, game.number, 1)[0]
    deck = [rules.board.names[i] for i in s.deck[: s.deck_size]]

    def lot(election, tied):
        assert elections(game)[election].winner in tied
        return elections(game)[election].winner

    def starter(number):
        return [event.starter for event in game.events if isinstance(event, Announcement)][number]

    def next_card(draw, card):
        return draws(game)[draw].cards[card]

    return Reference(rules, game.secret_parties, game.militants, deck, lot, starter, next_card)


def play_beside_the_reference(rules, seed):
    """One random game, in which the engine must agree at every step."""
    game, rng = Game(rules, seed=seed), random.Random(seed)
    reference = reference_for(game)
    script, action, decisions = reference.play(), None, 0
    while not game.is_over:
        seat, expected = script.send(action)
        legal, view = game.legal_actions(), game.view()
        assert legal
        assert (game.seat, Counter(legal)) == (seat, Counter(expected))
        assert view.militants == {name: dict(+crowd) for name, crowd in reference.city.items()}
        cards = [turn.action.value for turn in view.table if turn.action.kind == "card"]
        assert (view.goals, cards) == reference.seen_by(seat)
        assert (list(view.hand), view.vignettes) == (
            sorted(reference.hands[seat]),
            reference.vignettes,
        )
        assert view.hand_sizes == {each: len(hand) for each, hand in reference.hands.items()}
        assert view.pile_size == reference.pile.total()
        assert Counter(view.discards) == reference.discards
        assert set(view.super_jokers) == reference.super_jokers
        assert list(game.points) == reference.points()
        assert view.house == ({"gold": reference.gold} if "Gold" in reference.house else {})
        on_board = sum(map(Counter, view.militants.values()), reference.promoted)
        assert all(
            on_board[party] + view.reserves[party] == rules.supply for party in rules.parties
        )
        # By kind first, or the rare kinds would hardly be tried.
        kind = rng.choice(sorted({each.kind for each in legal}))
        action = rng.choice([each for each in legal if each.kind == kind])
        game.apply(action)
        decisions += 1
        assert rules.house_rules or decisions <= many_decisions(rules)
    with pytest.raises(StopIteration):
        script.send(action)
    counts = [
        (e.district, {c.party: c.score for c in e.candidates}, e.winner, e.decided_by)
        for e in elections(game)
    ]
    assert (counts, draws(game)) == (reference.counts, reference.draws)
    assert len(counts) <= many_elections(rules)
    assert (list(game.points), game.wins) == (reference.points(), reference.wins())
    assert game.truncated != reference.has_ended()
    assert reference.announcements == [
        (getattr(event, "starter", None), list(event.districts))
        for event in game.events
        if isinstance(event, Announcement | LateAnnouncement)
    ]
