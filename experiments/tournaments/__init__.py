"""Ranking agents against each other."""
