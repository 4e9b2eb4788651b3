"""Figures and typed findings from stored games. No words and no charts."""
