"""The public functions and result objects, which tie the other folders together."""
