"""The endings of the keys of playtests.po that the code builds."""

from experiments.analysis.playtests import Support

CASES = {
    "playtests.card": ["with", "without"],
    "playtests.one_scale": ["unlike", "only_with", "none_with"],
    "playtests.setup": ["base", "opinion", "super_joker", "both"],
    "playtests.support": Support,
}
