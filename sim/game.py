"""One game, checked at every step."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.actions import Action, codebook
from sim.batch import checked_rules, dealt
from sim.errors import IllegalActionError, whole_number
from sim.events import Announcement, Candidate, Draw, Election, Event, LateAnnouncement, Turn
from sim.faults import check_faults, fault_error
from sim.kernels import entries, layout
from sim.kernels.observation import TALLY
from sim.limits import MAX_DECISIONS
from sim.observations import Masks
from sim.packing import pack
from sim.records import copied, direct, field, live, row
from sim.rules import Rules
from sim.standings import standings
from sim.text import html_table
from sim.view import IN_A_DISTRICT, View, house_state, militants_of, phase_name

_FIRST_TURNS = 256  # the history doubles whenever it is full
_FIRST_CODES = 256
_OFTEN_READ = ("phase", "seat", "fault", "round_number", "decisions", "district", "is_super_move")
_Legal = tuple[bytes, NDArray[np.int32], list[Action]]  # a state, and its legal codes and actions
_show, _list_legal, _act = map(direct, (entries.show, entries.list_legal, entries.act))
_observe, _mask = map(direct, (entries.observe, entries.legal_masks))
_sums, _proceed, _is_among = map(direct, (entries.sums, entries.proceed, entries.is_among))
_VIEWERS = [np.array([seat], np.int32) for seat in range(layout.P)]


@functools.lru_cache(maxsize=256)
def _face_down(seat: int, party: str) -> Turn:
    return Turn(seat, Action("card", party))


def _decided_by(candidates: tuple[Candidate, ...], leaders: int, winner: int) -> str:
    if not leaders >> winner & 1:
        return "house_rule"
    if leaders.bit_count() > 1:
        return "lot"
    scores = [candidate.score for candidate in candidates]
    return "militants" if scores.count(max(scores)) > 1 else "score"


class Game:
    """One game under some `rules`, as a referee sees it. A player gets `view(seat)` instead.

    The `seed` and the game's `number` fix the deal, which is the same as in a study.

    Example:
        game = Game(Rules(opinion=True), seed=0, number=7)
        while not game.is_over:
            game.apply(game.legal_actions()[0])
    """

    def __init__(self, rules: Rules | None = None, *, seed: int = 0, number: int = 1) -> None:
        self.rules = checked_rules(rules)
        self._packed, self._codebook = pack(self.rules), codebook(self.rules)
        self._sizes = entries.encoding_sizes(self._packed)
        self._state = dealt(self._packed, seed, number, 1)
        self.seed, self.number = int(seed), int(number)
        self._turns = layout.records(layout.TURN, _FIRST_TURNS)
        self._tally = layout.records(TALLY)
        self._events: list[Event] = []
        self._face_down: dict[int, Turn] = {}  # by their place in the events, as others see them
        self._draws: dict[int, Draw] = {}  # likewise
        self._make_scratch()
        self._play_on()
        self._check_fault()

    def _make_scratch(self) -> None:
        self._now = live(self._state, _OFTEN_READ)
        self._seen, self._told = copied(self._state), copied(self._turns)
        self._codes = np.empty((1, _FIRST_CODES), np.int32)
        self._legal: _Legal = (b"", self._codes[0, :0], [])
        self._masks, self._masks_of = Masks.blank(1, self._sizes[1]), b""  # and their state

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_now"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _packed=pack(state["rules"]))
        self._make_scratch()

    @property
    def _s(self) -> layout.Record:
        return self._state[0]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._now["phase"][0] == layout.GAME_OVER

    @property
    def truncated(self) -> bool:
        """Whether the game was stopped by `max_rounds`."""
        return self.is_over and not entries.has_ended(self._state, self._packed)

    @property
    def seat(self) -> int | None:
        """The seat to act, or None once the game is over."""
        now = self._now
        return None if now["phase"][0] == layout.GAME_OVER else now["seat"][0] + 1

    @property
    def secret_parties(self) -> tuple[tuple[str, str], ...]:
        """Each seat's main party and ally."""
        names, s = self.rules.parties, self._s
        return tuple((names[s.main[i]], names[s.ally[i]]) for i in range(self.rules.players))

    @property
    def militants(self) -> dict[str, dict[str, int]]:
        """For each district, how many militants each party has there."""
        return militants_of(self._state, self.rules)

    @property
    def points(self) -> tuple[int, ...]:
        """Each seat's points as they stand."""
        points = standings(self._state, self._packed)[0]
        self._check_fault()
        return tuple(points[0].tolist())

    @property
    def house(self) -> dict[str, Any]:
        """The state of the house rules, secrets included. See `View.house`."""
        return house_state(self._state, self.rules)

    @property
    def wins(self) -> tuple[float, ...]:
        """Each seat's share of the win; all zero until the game is over."""
        if not self.is_over:
            return (0.0,) * self.rules.players
        return tuple(standings(self._state, self._packed)[1][0].tolist())

    @property
    def events(self) -> tuple[Event, ...]:
        """All that has happened, face-down values included."""
        return tuple(self._events)

    def legal_actions(self) -> list[Action]:
        """Return the actions that the seat to act may take.

        Example:
            [str(action) for action in Game().legal_actions()]
        """
        return list(self._listed()[2])

    def apply(self, action: Action) -> None:
        """Take an `action` for the seat to act, and then play on to the next decision.

        An illegal action raises `IllegalActionError`, and changes nothing.

        Example:
            Game().apply(Action("pass"))
        """
        if (code := self._code_of(action)) is None:
            raise self._illegal(action)
        self._apply_code(code)

    def view(self, seat: int | None = None) -> View:
        """Return what a `seat` can see. By default that is the seat to act.

        Example:
            Game().view(2).hand
        """
        if seat is not None or (seat := self.seat) is None:
            seat = whole_number("seat", seat, 1, self.rules.players)
        if len(self._told) < len(self._turns):
            self._make_scratch()
        seen, told = self._seen, self._told
        hidden = self._face_down | self._draws if self._draws else self._face_down
        events = self._events.copy() if hidden else self._events
        decisions = _show(self._state, self._packed, self._turns, seat - 1, seen, told)
        for place, event in hidden.items():
            if event.seat != seat:
                events[place] = event
        return View(self.rules, seat, seen.tobytes(), told[:decisions].tobytes(), tuple(events))

    def copy(self) -> "Game":
        """Return an independent game in the same position.

        Example:
            trial = Game().copy()
        """
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._state, twin._turns = copied(self._state), copied(self._turns)
        twin._tally, twin._events = copied(self._tally), list(self._events)
        twin._face_down, twin._draws = dict(self._face_down), dict(self._draws)
        twin._make_scratch()
        return twin

    __copy__ = copy

    @property
    def _played(self) -> list[int]:
        """The code of each action so far."""
        return self._turns["action"][: self._now["decisions"][0]].tolist()

    def _positions(self) -> Iterator["Game"]:
        """One game, which is played again: at the deal, and then after each action."""
        yield (game := Game(self.rules, seed=self.seed, number=self.number))
        for code in self._played:
            game._apply_code(code)
            yield game

    def _observation(self, seat: int) -> NDArray[np.float32]:
        rows = np.empty((1, self._sizes[0]), np.float32)
        _observe(self._state, self._packed, self._tally, _VIEWERS[seat - 1], rows)
        return rows[0]

    def _action_mask(self) -> NDArray[np.int8]:
        return self._masked().legal[0].copy()

    def _masked(self) -> Masks:
        if (state := self._state.tobytes()) != self._masks_of:
            self._masks.legal.fill(0)
            _mask(self._state, self._packed, *self._masks)
            self._check_fault()
            self._masks_of = state
        return self._masks

    def _check_fault(self) -> None:
        if self._now["fault"][0]:
            check_faults(self._state, self.number, self.rules)

    def _listed(self) -> _Legal:
        if (state := self._state.tobytes()) != self._legal[0]:
            while (count := _list_legal(self._state, self._packed, self._codes)) > self._codes.size:
                self._codes = np.empty((1, count), np.int32)
            self._check_fault()
            codes = self._codes[0, :count]
            self._legal = state, codes, self._codebook.actions(codes)
        return self._legal

    def _code_of(self, action: Action) -> int | None:
        """None unless it is legal."""
        _, codes, actions = self._listed()
        if (code := self._codebook.own_code(action)) is not None and _is_among(codes, code):
            return code
        return codes.item(actions.index(action)) if action in actions else None

    def _apply_index(self, index: int, action: Action) -> None:
        legal, codes = self._masked()
        if not legal.item(index):
            raise self._illegal(action)
        self._apply_code(codes.item(index))

    def _illegal(self, action: object) -> IllegalActionError:
        return IllegalActionError(f"{action!r:.200} is not a legal action: {self._position()}.")

    def _apply_code(self, code: int) -> None:
        seat, action = self._now["seat"][0] + 1, self._codebook[code]
        if action.kind == "card" and self.rules.card_faces == "down":
            self._face_down[len(self._events)] = _face_down(seat, action.party)
        self._events.append(Turn(seat, action))
        while not _act(self._state, self._packed, self._turns, self._tally, int(code)):
            if len(self._turns) >= MAX_DECISIONS:
                raise fault_error(layout.ENDLESS, f"game {self.number}", self.rules)
            self._turns = layout.doubled(self._turns)
        if self._now["phase"][0] in layout.AUTOMATIC:
            self._play_on()
        self._check_fault()

    def _play_on(self) -> None:
        state = self._state
        while (phase := self._now["phase"][0]) in layout.AUTOMATIC:
            if phase == layout.COUNT:
                self._events.append(self._count())
                self._face_down.clear()
                continue
            added = field(state, "agenda_size")  # by assassinations, if the announcement is late
            _proceed(state, self._packed)
            size = field(state, "agenda_size")
            if phase == layout.ANNOUNCING:
                self._events.append(LateAnnouncement(self._agenda(size - added)))
            elif not self.is_over:
                number, starter = self._now["round_number"][0], field(state, "starter") + 1
                self._events.append(Announcement(number, self._agenda(size), starter))
                self._note_draws(starter)

    def _note_draws(self, starter: int) -> None:
        players = self.rules.players
        for place in range(players if self.rules.card_deck else 0):
            seat, pile = (starter - 1 + place) % players, self._state["pile"]
            if cards := row(pile, "drawn")[seat][: row(pile, "draws")[seat]]:
                self._draws[len(self._events)] = Draw(seat + 1, (None,) * len(cards))
                self._events.append(Draw(seat + 1, tuple(cards)))

    def _agenda(self, size: int) -> tuple[str, ...]:
        districts = self.rules.board.districts
        return tuple(districts[each].name for each in row(self._state, "agenda")[:size])

    def _count(self) -> Election:
        state, parties = self._state, self.rules.parties
        district, sums = self._now["district"][0], np.zeros((2, layout.P), np.int64)
        standing, leaders = _sums(state, self._packed, sums[0], sums[1])
        totals, scores = sums.tolist()
        vignettes = state["vignette"][0, district].tolist()
        militants = state["militants"][0, district].tolist()
        candidates = tuple(
            Candidate(party, totals[i], vignettes[i], militants[i], scores[i])
            for i, party in enumerate(parties)
            if standing >> i & 1
        )
        _proceed(state, self._packed)
        winner = row(state, "representative")[district]
        return Election(
            self.rules.board.districts[district].name,
            candidates,
            None if winner == layout.NOBODY else parties[winner],
            postponed=bool(field(state, "in_deck") >> district & 1),
            too_low=bool(standing and not leaders),
            decided_by=None
            if winner == layout.NOBODY
            else _decided_by(candidates, leaders, winner),
        )

    def _position(self) -> str:
        if self.is_over:
            return f"the game is over after {self._s.round_number} rounds"
        now, where = self._now, phase_name(self._now["phase"][0], self._now["is_super_move"][0])
        if where in IN_A_DISTRICT:
            where += f" in {self.rules.board.districts[now['district'][0]].name}"
        return (
            f"round {now['round_number'][0]}, {where}, "
            f"decision {now['decisions'][0] + 1}, seat {now['seat'][0] + 1} to act"
        )

    def __repr__(self) -> str:
        return f"<Game {self.number} of seed {self.seed}: {self._position()}>"

    def _repr_html_(self) -> str:
        rows = [["Seat", "Main party", "Ally", "Points", ""]]
        for i, goals in enumerate(self.secret_parties):
            rows.append([str(i + 1), *goals, str(self.points[i]), "wins" if self.wins[i] else ""])
        city = self.view(1)._city_html(f"Game {self.number}: {self._position()}")
        return city + html_table("", rows)
