"""One game, checked at every step."""

import numpy as np
from numpy.typing import NDArray

from sim import observations
from sim.actions import Action, Codebook
from sim.batch import checked_rules, dealt, legal_codes
from sim.errors import IllegalActionError, whole_number
from sim.events import Announcement, Candidate, Election, Event, LateAnnouncement, Turn
from sim.faults import check_faults, fault_error
from sim.kernels import entries, layout
from sim.kernels.observation import TALLY
from sim.limits import MAX_DECISIONS
from sim.packing import pack
from sim.rules import Rules
from sim.standings import standings
from sim.view import View, militants_of

_FIRST_TURNS = 256  # the history doubles whenever it is full


class Game:
    """Game `number` of a seed, as the referee sees it. Players get `view(seat)`."""

    def __init__(self, rules: Rules | None = None, *, seed: int = 0, number: int = 1) -> None:
        self.rules, self.seed, self.number = checked_rules(rules), seed, number
        self._packed, self._codebook = pack(self.rules), Codebook(self.rules)
        self._state = dealt(self._packed, seed, number, 1)
        self._turns = layout.records(layout.TURN, _FIRST_TURNS)
        self._tally = layout.records(TALLY)
        self._events: list[Event] = []
        self._play_on()

    @property
    def _s(self) -> layout.Record:
        return self._state[0]

    @property
    def is_over(self) -> bool:
        return bool(self._s.phase == layout.GAME_OVER)

    @property
    def truncated(self) -> bool:
        """Whether the game was stopped by `max_rounds`."""
        return self.is_over and not entries.has_ended(self._state, self._packed)

    @property
    def seat(self) -> int | None:
        """The seat to act, or None once the game is over."""
        return None if self.is_over else int(self._s.seat) + 1

    @property
    def secret_parties(self) -> tuple[tuple[str, str], ...]:
        """Each seat's main party and ally."""
        names, s = self.rules.parties, self._s
        return tuple((names[s.main[i]], names[s.ally[i]]) for i in range(self.rules.players))

    @property
    def militants(self) -> dict[str, dict[str, int]]:
        return militants_of(self._s, self.rules)

    @property
    def points(self) -> tuple[int, ...]:
        """Each seat's points as they stand."""
        return tuple(standings(self._state, self._packed)[0][0].tolist())

    @property
    def wins(self) -> tuple[float, ...]:
        """Each seat's share of the win; all zero until the game is over."""
        return tuple((standings(self._state, self._packed)[1][0] * self.is_over).tolist())

    @property
    def events(self) -> tuple[Event, ...]:
        """All that has happened, face-down values included."""
        return tuple(self._events)

    def legal_actions(self) -> list[Action]:
        return [self._codebook[code] for code in self._legal_codes()]

    def apply(self, action: Action) -> None:
        """Take an action for the seat to act, then play on to the next decision."""
        for code in self._legal_codes():
            known = self._codebook[code]
            if known is action or known == action:
                return self._apply_code(code)
        raise self._illegal(action)

    def view(self, seat: int | None = None) -> View:
        """What a seat can see; by default the seat to act."""
        seat = whole_number("seat", self.seat if seat is None else seat, 1, self.rules.players)
        return View(self.rules, seat, self._state, self._turns[: self._s.decisions], self._events)

    def copy(self) -> "Game":
        """An independent game in the same position."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._state, twin._turns = self._state.copy(), self._turns.copy()
        twin._tally, twin._events = self._tally.copy(), list(self._events)
        return twin

    __copy__ = copy

    def _observation(self, seat: int) -> NDArray[np.float32]:
        return observations.observations(self._state, self._packed, self._tally, [seat - 1])[0]

    def _action_mask(self) -> NDArray[np.int8]:
        mask = observations.action_masks(self._state, self._packed)[0]
        check_faults(self._state, self.number)
        return mask

    def _legal_codes(self) -> list[int]:
        codes = legal_codes(self._state, self._packed)[0].tolist()
        if not (codes or self.is_over):
            raise fault_error(layout.NO_ACTION, f"game {self.number}")
        return codes

    def _illegal(self, action: object) -> IllegalActionError:
        return IllegalActionError(f"{action!r:.200} is not a legal action: {self._position()}.")

    def _apply_code(self, code: int) -> None:
        self._events.append(Turn(int(self._s.seat) + 1, self._codebook[code]))
        while not entries.act(self._state, self._packed, self._turns, self._tally, code):
            if len(self._turns) >= MAX_DECISIONS:
                raise fault_error(layout.ENDLESS, f"game {self.number}")
            self._turns = layout.doubled(self._turns)
        self._play_on()
        check_faults(self._state, self.number)

    def _play_on(self) -> None:
        s = self._s
        while (phase := s.phase) in layout.AUTOMATIC:
            if phase == layout.COUNT:
                self._events.append(self._count())
                continue
            added = s.agenda_size  # by assassinations, if the announcement is late
            entries.proceed(self._state, self._packed)
            if phase == layout.ANNOUNCING:
                self._events.append(LateAnnouncement(self._agenda(s.agenda_size - added)))
            elif s.phase != layout.GAME_OVER:
                districts = self._agenda(s.agenda_size)
                self._events.append(
                    Announcement(int(s.round_number), districts, int(s.starter) + 1)
                )

    def _agenda(self, size: int) -> tuple[str, ...]:
        return tuple(self.rules.board.names[district] for district in self._s.agenda[:size])

    def _count(self) -> Election:
        s, parties = self._s, self.rules.parties
        district = int(s.district)
        totals, scores = np.zeros((2, layout.P), np.int64)
        standing, leaders = entries.sums(self._state, self._packed, totals, scores)
        sums = np.array([totals, self._packed[0].opinion[district], s.militants[district], scores])
        candidates = tuple(
            Candidate(party, *sums[:, i].tolist())
            for i, party in enumerate(parties)
            if standing >> i & 1
        )
        entries.proceed(self._state, self._packed)
        winner = s.representative[district]
        return Election(
            self.rules.board.names[district],
            candidates,
            None if winner == layout.NOBODY else parties[winner],
            postponed=bool(int(s.in_deck) >> district & 1),
            too_low=bool(standing and not leaders),
        )

    def _position(self) -> str:
        if self.is_over:
            return f"the game is over after {self._s.round_number} rounds"
        view = self.view()
        where = f" in {view.district}" if view.district else ""
        return (
            f"round {view.round}, {view.phase}{where}, decision {self._s.decisions + 1}, "
            f"seat {self.seat} to act"
        )

    def __repr__(self) -> str:
        return f"<Game {self.number} of seed {self.seed}: {self._position()}>"

    def _repr_html_(self) -> str:
        return self.view(1)._city_html(f"Game {self.number}: {self._position()}")
