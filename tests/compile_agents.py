"""Fill the cache of kernels: `make compiled`."""

from agents.learned.tutor import load_lesson
from agents.registry import ON_LEARNED, REGISTRY
from experiments.running.warm import warm

if __name__ == "__main__":
    warm([*REGISTRY, *(f"{name}:policy=learned" for name in ON_LEARNED)])
    load_lesson()
