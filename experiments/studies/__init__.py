"""The kinds of study. Each module has the games that it plays, and its own question."""

from experiments.studies import options, sensitivity, super_joker, table_size, vignettes

SHIPPED = (
    options.STUDY,
    super_joker.STUDY,
    vignettes.STUDY,
    table_size.STUDY,
    sensitivity.STUDY,
)
