"""The Super Joker's effects, a module each. Folders store their places, so add at the end."""

from sim.kernels.effects import assassination, ballot, move, recruit

EFFECTS = (move.EFFECT, recruit.EFFECT, ballot.EFFECT, assassination.EFFECT)
