"""Searching for better rules: `caid rebalance`, and its preset `caid tune`."""
