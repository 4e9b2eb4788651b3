"""Whole games between agents: seating, the game loop and its journal."""
