"""Scripts that fit the built-in agents. Each prints values to put in `agents`."""
