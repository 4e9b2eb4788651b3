"""Reading and writing the files that designers keep: boards and rules."""
