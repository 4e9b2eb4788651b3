"""Fill the cache of kernels: `make compiled`."""

from agents.learned.chances import chances
from agents.learned.learner import load_learner
from agents.registry import ON_LEARNED, REGISTRY
from agents.spec import parse_agent
from experiments.running.warm import load_house_rules, warm
from sim import Batch, Game, Rules

if __name__ == "__main__":
    warm([*REGISTRY, *(f"{name}:policy=learned" for name in ON_LEARNED)])
    load_learner()
    load_house_rules([Rules(house_rules=["docs/examples/house_rules/crowds.py"])])
    chances(parse_agent("learned"), [Game()])
    Batch(games=1).step(Batch(games=1).legal_actions()[:, 0])
