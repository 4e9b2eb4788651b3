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
    batch = Batch(games=1)
    batch.observations()
    batch.step_indices(batch.action_masks().argmax(axis=1))
    batch.step(batch.legal_actions()[:, 0])
