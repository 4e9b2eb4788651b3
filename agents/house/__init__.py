"""How every built-in agent plays house rules that it was not written for."""
