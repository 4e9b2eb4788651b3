"""The part of `Results` that tells what happened in the games."""

from functools import cached_property

import pandas as pd

from experiments.results import game_tables
from experiments.results.game_tables import Games, worked_out
from experiments.results.presentation import Presentation
from experiments.watching.stored import Names, pick_cell, pick_cells


class GameTables:
    def __init__(self, reading: Presentation) -> None:
        self._reading, self._folder = reading, reading.folder

    def table(self, name: str, *, variant: Names = None, lineup: Names = None) -> pd.DataFrame:
        """Return the table of that `name`, reading only the games of a `variant` and a `lineup`.

        Each of those may be a list, and is by default all. The tables are `games`, `players`,
        `elections`, `super_jokers`, `setups`, `round_standings`, `actions` and `positions`.

        Example:
            results.table("players", variant="both", lineup="greedy")
        """
        cells = pick_cells(self._folder, variant, lineup)
        return game_tables.table(self._folder, name, cells, self._reading.seconds)

    def _worked_out(
        self, name: str, games: Games, variant: str | None, lineup: str | None
    ) -> pd.DataFrame:
        cell = pick_cell(self._folder, variant, lineup)
        cells = [cell] if lineup is None else pick_cells(self._folder, cell.variant, lineup)
        return worked_out(self._folder, name, cells, games)

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game.

        Group by `lineup` as well as by `variant`, here and in the other tables. Lineups play
        differently, and a quick one plays more games, so a mean over them all is mostly its own.

        Columns:
            variant, lineup, game: Which game this is.
            rounds: The rounds that it lasted.
            elections: Its elections, including those that were undecided.
            decisions: Its actions, including passes and the steps of a turn.
            minutes: Its estimated length. The stored file has it at the folder's first paces.
            truncated: Whether it was stopped by `max_rounds`.
            super_moves, super_recruits, super_ballots, assassinations: The plays of each effect.
            movement_decisions: The decisions in movement phases, other than steps.
            step_decisions: Each `carry`, `stop` and `place`.
            card_decisions: The decisions in elections, including idle passes.
            idle_passes: The passes in elections whose only candidate could not lose.
            counted_elections: The elections that had a candidate.
            opinion_elections: The same with public opinion on, and otherwise 0.
            NAME_actions: With house rules, how often each of their actions was taken.
            house_seconds: With house rules, the extra time that their actions declare.
            final_holders: With house rules, who held each district at the end. It lists places in
                `rules.parties`, counted from 0, with -1 for a vacant district.
        """
        return self.table("games")

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each player of each game.

        Columns:
            variant, lineup, game: Which game this is.
            seat: The player's seat. For its place in the turn order, see `starter` in `actions`.
            agent: Who sat there. The agents of a lineup change seats from game to game.
            main_party, ally_party: Its secret parties.
            points: Its points at the end.
            win: Its share of the win, which is 0.5 if two shared it. The mean is a win rate.
            points_by_round: With house rules, a list of its points after each round.
        """
        return self.table("players")

    @cached_property
    def elections(self) -> pd.DataFrame:
        """A row for each election. A district may vote several times in one game.

        An election with no candidate has a row here, and none in `actions`. The column
        `counted_elections` of `games` leaves it out.

        Columns:
            variant, lineup, game: Which game this is.
            number: Its place among the game's elections. `actions` calls it `election`.
            round: The round in which it was held.
            district: The district that voted.
            winner: The party elected, or null after a tie or if there was no candidate. `groupby`
                leaves null rows out unless it is given `dropna=False`.
            assassinated_in: The round in which that Representative was removed, or 0 if never.
            vignette_decided: Whether the same cards would have had another result without the
                vignette. The metric of this name counts such elections in a game.
            ballot_decided: The same, without the Super Ballots.
        """
        return self.table("elections")

    @cached_property
    def super_jokers(self) -> pd.DataFrame:
        """A row for each play of a Super Joker. A game in which none was played has no row.

        Columns:
            variant, lineup, game: Which game this is.
            round: The round in which it was played.
            seat: Who played it.
            effect: `move`, `recruit`, `ballot`, `assassination`, or an effect of a house rule.
        """
        return self.table("super_jokers")

    def setups(
        self, games: Games = None, *, variant: str | None = None, lineup: str | None = None
    ) -> pd.DataFrame:
        """Return a row for each party in each district, as the `games` were dealt.

        `games` is a number, a range such as "1-300", or by default all. It reads one `variant`, by
        default the baseline, and one `lineup`, by default the main one. A panel's label gives all
        its networks. For several variants, use `table`.

        Columns:
            variant, lineup, game: Which game this is.
            district, party: Where and whose they are.
            militants: How many were dealt there, which may be 0.

        Example:
            results.setups(7)
        """
        return self._worked_out("setups", games, variant, lineup)

    def round_standings(
        self, games: Games = None, *, variant: str | None = None, lineup: str | None = None
    ) -> pd.DataFrame:
        """Return a row for each seat after each round. A late round has only the long games.

        `games`, `variant` and `lineup` are as for `setups`, so the default is the baseline.

        Columns:
            variant, lineup, game: Which game this is.
            round: The round that had just ended.
            seat: The player.
            points: What it would have scored if the game had ended then.
            rank: 1 for the leader. Players who are level share the better rank.

        Example:
            results.round_standings("1-5", variant="both")
        """
        return self._worked_out("round_standings", games, variant, lineup)

    def actions(
        self, games: Games = None, *, variant: str | None = None, lineup: str | None = None
    ) -> pd.DataFrame:
        """Return a row for each decision, including passes. Only recorded games have any.

        `games`, `variant` and `lineup` are as for `setups`, so the default is the baseline.

        Columns:
            variant, lineup, game: Which game this is.
            number: Its place among the game's decisions. It is not the `number` of `elections`.
            round: The round in which it was taken.
            seat: Who took it.
            kind: What it was, such as `pass`, `move`, `card` or `super_move`.
            party: The militant's party, or the candidate that a card was played on.
            from: The district that a move left. Each `carry` and `stop` has that of its move.
            to: The district that a militant went to, or was recruited into.
            district: Where it took place: the district that was voting, that a move left, that got
                a recruit, or that lost its Representative. It is null only for a decision with no
                place, such as a pass in a movement phase.
            value: What a card, a Joker or a Super Ballot was worth.
            rival: The seat that it named, if an action of a house rule can name one.
            election: The `number` of its election, or null in a movement phase.
            phase: `movement` or `election`.
            starter: The seat that played first in this round.
            forced: Whether it was the only legal action.

        Example:
            votes = results.actions(variant="both").query("phase == 'election'")
            (votes.kind == "pass").mean()
        """
        return self._worked_out("actions", games, variant, lineup)

    def positions(
        self, games: Games = None, *, variant: str | None = None, lineup: str | None = None
    ) -> pd.DataFrame:
        """Return a row for each party in each district, as the recorded games ended.

        `games`, `variant` and `lineup` are as for `setups`, so the default is the baseline.

        Columns:
            variant, lineup, game: Which game this is.
            district, party: Where and whose they are.
            militants: How many stood there, which may be 0.
            holds: Whether the party had the district's Representative.

        Example:
            results.positions().query("holds")
        """
        return self._worked_out("positions", games, variant, lineup)
