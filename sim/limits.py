"""Sizes that the engine's records and the file readers are built for."""

MAX_DISTRICTS = 32
MAX_PARTIES = 8
MAX_CARDS = 12  # in a hand
MAX_CARD_DECK = 200
MAX_EFFECTS = 7  # of the Super Joker
MAX_VALUE = 9  # of a card or a vignette, either side of zero
MAX_SUPPLY = 99
MAX_NAME = 80
MAX_FILE_BYTES = 1_000_000
MAX_SEED = 2**63 - 1
MAX_GAME = 2**31 - 1
MAX_DECISIONS = 4_000_000  # in one game: over twice what the longest settings allow
