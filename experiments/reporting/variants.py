"""The sentences on a variant that could be anything."""

from experiments.analysis.variants import VariantChanges
from experiments.reporting.content import paragraph
from experiments.reporting.wording import Wording


def variant_sentences(say: Wording, changes: VariantChanges) -> str:
    length = changes.length
    sentences = [say.length("variant.length", length, players=say.players(length.lineup))]
    if changes.holder:
        sentences.append(say.change("variant.holder", changes.holder))
    if changes.against_par:
        sentences.append(say("variant.against_par"))
    for change in changes.win_rates:
        if change.effect.metric == "party_win_rate":
            sentences.append(say.shifts("variant.parties", change))
        elif change.effect.metric == "seat_win_rate":
            sentences.append(say.shifts("variant.seats", change))
        else:
            sentences.append(say.shifts("variant.agents", change))
    if not changes.paired:
        sentences.append(say("variant.unpaired"))
    return paragraph(*sentences)
