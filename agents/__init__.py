"""Players: built-in agents by name, and the interface of your own.

The names below are the public API. Submodules are private and may change.
"""

from agents.bots import Agent
from agents.built_in import make_agent

__all__ = ["Agent", "make_agent"]
