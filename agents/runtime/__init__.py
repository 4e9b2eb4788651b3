"""Compiling a policy and calling it."""
