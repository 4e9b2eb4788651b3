"""Scripts that fit and check the built-in agents."""
