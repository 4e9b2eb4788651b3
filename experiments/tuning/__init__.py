"""Searching for a fairer board."""
