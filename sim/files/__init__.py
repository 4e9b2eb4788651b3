"""Reading and writing the files that designers keep: boards, rules and playtests."""
