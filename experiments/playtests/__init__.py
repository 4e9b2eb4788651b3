"""A designer's real games, beside the simulated ones."""
