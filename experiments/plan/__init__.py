"""What to play: variants, lineups, and the comparisons between them."""
