"""The assassination."""

from sim.kernels.effects.effect import Effect
from sim.kernels.jit import inlined
from sim.kernels.kinds import Kind
from sim.kernels.layout import FOR_GOOD, Record
from sim.kernels.pieces import add_to_agenda, dismiss_militants, put_under_deck, unseat
from sim.messages import later


@inlined
def victims(s: Record, r: Record) -> int:
    return s.represented


@inlined
def militants_dismissed(s: Record, r: Record, district: int) -> int:
    return min(r.assassination_militants, s.militants[district, s.representative[district]])


@inlined
def assassinate(s: Record, r: Record, district: int) -> bool:
    dismiss_militants(s, s.representative[district], district, militants_dismissed(s, r, district))
    unseat(s, district)
    if r.re_election_in_deck:
        put_under_deck(s, district)
    else:
        add_to_agenda(s, district)
    return True


EFFECT = Effect(
    name="assassination",
    kind=Kind(
        "assassinate",
        (None, None, "district"),
        later("assassinate the Representative of {district}"),
    ),
    column="assassinations",
    label=later("Assassination"),
    noun=later("the assassination"),
    targets=victims,
    handler=assassinate,
    rest=FOR_GOOD,
)
