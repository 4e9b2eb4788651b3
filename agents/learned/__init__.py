"""`learned`: a small network, trained by self-play. docs/learning.md describes it."""
