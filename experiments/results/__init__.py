"""A results folder, read: its tables, its verdict and its report."""
