"""A game in words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from experiments.watching.event_records import opening_militants
from experiments.words.names import KINDS, district_label, party_label
from experiments.words.say import Words
from sim import Announcement, Candidate, Draw, Election, Game, LateAnnouncement, Rules, Turn
from sim.actions import Action
from sim.events import Event
from sim.messages import later

_JOKERS = {"joker": "joker_value", "super_ballot": "super_ballot_value"}
PIECES = ("card", *_JOKERS)
STEPS = ("carry", "stop", "place")  # each belongs to the action that it goes on with
_ELECTS: dict[str | None, str] = {
    "score": later("{district} elects the {party}"),
    "militants": later("{district} elects the {party}, who have more militants on a tied score"),
    "lot": later("{district} elects the {party}, drawn by lot after a tie"),
    "house_rule": later("{district} elects the {party}, by a house rule"),
}
_TIE_BREAKS = {
    "militants": later("The main parties' militants broke the tie."),
    "latest": later("The most recently elected Representative broke the tie."),
}


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


@dataclass(frozen=True)
class Narrator:
    say: Words
    rules: Rules

    def party(self, name: str) -> str:
        return party_label(self.say, self.rules, name)

    def district(self, name: str | None) -> str:
        return district_label(self.say, self.rules, name or "")

    def districts(self, names: Iterable[str]) -> str:
        return _listed(map(self.district, names))

    def _election(self, event: Election) -> str:
        say, district = self.say, self.district(event.district)
        if event.winner is not None:
            return say(_ELECTS[event.decided_by], district=district, party=self.party(event.winner))
        reason = say("is tied") if event.candidates else say("has no candidate")
        if event.too_low:
            reason = say("has no score above 0")
        fate = say("is postponed") if event.postponed else say("stays vacant")
        return say("{district} {reason}, and {fate}", district=district, reason=reason, fate=fate)

    def action(self, action: Action) -> str:
        places = {key: self.district(getattr(action, key)) for key in ("origin", "to", "district")}
        named = replace(action, party=self.party(action.party or ""), **places)  # type: ignore[arg-type]
        text = named._said(self.say.language)
        return f"{text} ({self.value(action):+})" if action.kind in _JOKERS else text

    def value(self, action: Action) -> int | None:
        """What a card or a Joker adds to a total, or None if it is face down."""
        return getattr(self.rules, _JOKERS[action.kind]) if action.kind in _JOKERS else action.value

    def piece(self, action: Action) -> str:
        """What is played in an election."""
        say = self.say
        if action.kind in _JOKERS:
            return f"{say(KINDS[action.kind])} ({self.value(action):+})"
        return say("a face-down card") if action.value is None else f"{action.value:+}"

    def table(self, turns: Sequence[Turn], candidates: Sequence[Candidate] = ()) -> list[str]:
        """A line for each party in an election: its sum once it is counted, and its cards."""
        say, sums = self.say, {each.party: self.sum(each) for each in candidates}
        lines: list[str] = []
        for party in dict.fromkeys([*sums, *(str(turn.action.party) for turn in turns)]):
            pieces = _listed(
                say("{piece} (seat {seat})", piece=self.piece(turn.action), seat=turn.seat)
                for turn in turns
                if turn.action.party == party
            )
            if party not in sums:
                name = self.party(party)
                lines.append(say("On the {party}: {cards}", party=name, cards=pieces))
            else:
                with_cards = say("{sum}, with {cards}", sum=sums[party], cards=pieces)
                lines.append(with_cards if pieces else sums[party])
        return lines

    def recap(self, carries: Sequence[Action]) -> list[str]:
        """Of a move so far: where its militants went."""
        say, arrivals = self.say, defaultdict[str, Counter[str]](Counter)
        for each in carries:
            arrivals[self.district(each.to)][str(each.party)] += 1
        return [
            say("Carried to {district}: {crowd}", district=district, crowd=self.crowd(crowd))
            for district, crowd in arrivals.items()
        ]

    def headline(self, event: Event) -> str:
        say = self.say
        if isinstance(event, Announcement) and not event.districts:
            late = later("Round {n}: the districts will be announced after the movement phase")
            return say(late, n=event.round)
        if isinstance(event, Announcement):
            districts = self.districts(event.districts)
            return say("Round {n}: elections in {districts}", n=event.round, districts=districts)
        if isinstance(event, LateAnnouncement):
            return say(
                "Announced: elections in {districts}", districts=self.districts(event.districts)
            )
        if isinstance(event, Turn):
            return say("Seat {seat}: {action}", seat=event.seat, action=self.action(event.action))
        if isinstance(event, Draw):
            cards = say.plural("{count} card", "{count} cards", len(event.cards))
            shown = cards if None in event.cards else _listed(f"{n:+}" for n in event.cards)
            return say("Seat {seat} draws {cards}", seat=event.seat, cards=shown)
        return self._election(event)

    def sum(self, candidate: Candidate) -> str:
        return replace(candidate, party=self.party(candidate.party))._said(self.say.language)

    def event_lines(self, event: Event) -> list[str]:
        headline = self.headline(event)
        if isinstance(event, Election):
            return [f"  * {headline}", *(f"      {self.sum(each)}" for each in event.candidates)]
        return ["", headline] if isinstance(event, Announcement) else [f"  {headline}"]

    def winners(self, game: Game) -> str:
        winners = [seat for seat, share in enumerate(game.wins, 1) if share]
        return self.say.plural(
            "Seat {seats} wins.",
            "Seats {seats} share the win.",
            len(winners),
            seats=self.say.all_of(map(str, winners)),
        )

    def remarks(self, game: Game) -> Iterator[str]:
        """What else there is to know of how a game was scored, or of why it ended."""
        say, rules, view = self.say, self.rules, game.view(1)
        if game.points.count(max(game.points)) > sum(share > 0 for share in game.wins):
            yield say(_TIE_BREAKS[rules.win_tie_break])
        if any(view.paid.values()):
            yield say("Effects had cost: {points}.", points=_listed(view.paid.values()))
        if bonus := rules.majority_bonus:
            yield say("A main party with most Representatives, alone, scores {n} on top.", n=bonus)
        yield from (f"{line}." for line in self.house_lines(game.house))
        if game.truncated:
            yield say("The game was truncated.")
        elif rules.house_rules and (view.unannounced or view.under_deck):
            yield say("The game ended before every district had voted.")
        elif rules.majority and (view.unannounced or view.under_deck):
            yield say("A party's majority ended the game.")

    def ending(self, game: Game) -> str:
        points = self.say("Points: {points}.", points=_listed(game.points))
        return " ".join([self.winners(game), points, *self.remarks(game)])

    def seat_lines(self, game: Game, agents: Sequence[str]) -> Iterator[str]:
        say, parties = self.say, (map(self.party, pair) for pair in game.secret_parties)
        for n, (agent, (main, ally)) in enumerate(zip(agents, parties, strict=True), 1):
            yield say(
                "Seat {n} ({agent}): {main}, ally {ally}", n=n, agent=agent, main=main, ally=ally
            )

    def _house_value(self, value: Any, per: Sequence[str], names: str | None) -> str:
        say = self.say
        label: dict[str, Any] = {"party": self.party, "district": self.district}
        label["seat"] = lambda seat: say("seat {seat}", seat=seat)
        if not per:
            return str(label[names](value) if names and value else say("none") if names else value)
        inner = {key: self._house_value(each, per[1:], names) for key, each in value.items()}
        # Of a long list, only what is not 0 is worth telling.
        told = [key for key in value if per[0] == "seat" or (value[key] and inner[key])]
        return _listed(f"{label[per[0]](key)}{say(':')} {inner[key]}" for key in told)

    def house_lines(self, state: Mapping[str, Any]) -> list[str]:
        """The state of the house rules, as `View.house` or `Game.house` gives it."""
        say, lines = self.say, []
        for name, value in state.items():
            declared = self.rules.house.states[name]
            told = self._house_value(value, declared.per, declared.names) or say("none")
            lines.append(f"{declared.label} \u2014 {told}")
        return lines

    def crowd(self, militants: Mapping[str, int]) -> str:
        say = self.say
        return _listed(f"{self.party(p)} {n}" for p, n in militants.items()) or say("nobody")

    def transcript(self, game: Game, agents: Sequence[str]) -> Iterator[str]:
        yield from self.seat_lines(game, agents)
        for district, militants in opening_militants(game).items():
            yield f"  {self.district(district)}{self.say(':')} {self.crowd(militants)}"
        for event in game.events:
            yield from self.event_lines(event)
        yield from ("", self.ending(game), "")
