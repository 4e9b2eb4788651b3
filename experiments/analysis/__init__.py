"""Estimates and intervals from stored games, a block of games at a time."""
