"""The Super Ballot. It is played like a card, so `election.playable` lists it among them."""

from sim.kernels.effects.effect import Effect
from sim.kernels.election import candidates
from sim.kernels.jit import inlined
from sim.kernels.kinds import Kind
from sim.kernels.layout import ELECTION, Record
from sim.messages import later


@inlined
def parties(s: Record, r: Record) -> int:
    return candidates(s, r, s.district)


@inlined
def super_ballot(s: Record, r: Record, party: int) -> bool:
    s.face_up_total[party] += r.super_ballot_value
    s.ballots[party] += 1
    return True


EFFECT = Effect(
    name="ballot",
    kind=Kind("super_ballot", ("party", None, None), later("Super Ballot on the {party}")),
    column="super_ballots",
    label=later("Super Ballot"),
    noun=later("the Super Ballot"),
    targets=parties,
    handler=super_ballot,
    phase=ELECTION,
)
