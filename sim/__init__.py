"""The game: its rules, its board, and a checked way to play it.

The names below are the public API. Submodules are private and may change.
"""

from sim.actions import Action
from sim.batch import Batch
from sim.board import Board, District
from sim.errors import IllegalActionError, InputError, InputWarning
from sim.events import Announcement, Candidate, Draw, Election, LateAnnouncement, Turn
from sim.files.board_file import load_board, save_board
from sim.files.rules_file import load_rules
from sim.game import Game
from sim.house.declaring import HouseRule
from sim.house.files import trust_house_rule
from sim.rules import Rules, Seconds
from sim.view import View

__all__ = [
    "Action",
    "Announcement",
    "Batch",
    "Board",
    "Candidate",
    "District",
    "Draw",
    "Election",
    "Game",
    "HouseRule",
    "IllegalActionError",
    "InputError",
    "InputWarning",
    "LateAnnouncement",
    "Rules",
    "Seconds",
    "Turn",
    "View",
    "load_board",
    "load_rules",
    "save_board",
    "trust_house_rule",
]
