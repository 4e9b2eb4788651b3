"""Agents that sample the hidden information and play on from it."""
