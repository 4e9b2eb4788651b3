"""Store the ranking of a sensitivity study of the default rules. Name its folder."""

import json
import sys

import experiments
from experiments.studies.sensitivity import ranking
from experiments.verdict.wording import RANKING

if __name__ == "__main__":
    keys = list(ranking(experiments.load(sys.argv[1])._reading))
    RANKING.write_text(json.dumps(keys, indent=1) + "\n")
