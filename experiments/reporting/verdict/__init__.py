"""The verdict's words, pictures and files."""
