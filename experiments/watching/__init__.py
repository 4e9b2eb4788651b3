"""Single games: replayed, drawn, and played by a person."""
