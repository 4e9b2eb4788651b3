"""`caid studio`: one local page over the study file, the results folders and the engine."""
