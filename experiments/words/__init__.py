"""Saying things in the designer's language."""
