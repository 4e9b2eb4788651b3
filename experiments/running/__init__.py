"""Playing a plan in chunks, on local processes or a cluster."""
