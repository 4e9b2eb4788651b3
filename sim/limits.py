"""Sizes that the engine's records and the file readers are built for."""

MAX_DISTRICTS = 32
MAX_PARTIES = 8
MAX_CARDS = 12  # in a hand
MAX_CARD_DECK = 200
MAX_EFFECTS = 7  # of the Super Joker
MAX_HOUSE_FILES = 8
MAX_HOUSE_ACTIONS = 8  # in all the house rules of a game, with their effects
MAX_HOUSE_SETTINGS = 64
MAX_HOUSE_CELLS = 320  # numbers of state
MAX_HOUSE_NUMBER = 9999  # in a setting or the state, either side of zero
MAX_FREE_ACTIONS = 1000  # in one turn
MAX_ROUNDS = 99
MAX_VALUE = 9  # of a card or a vignette, either side of zero
MAX_SUPPLY = 99
MAX_NAME = 80
MAX_FILE_BYTES = 1_000_000
MAX_SEED = 2**63 - 1
MAX_GAME = 2**31 - 1
MAX_DECISIONS = 4_000_000  # in one game: over twice what the longest settings allow
