"""One scripted policy, which scores actions by a one-step look at the elections to come."""
