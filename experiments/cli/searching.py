"""Commands that search for better rules, or for a better player."""

import experiments
from experiments import options
from experiments.cli import flags
from experiments.cli.flags import Given
from experiments.cli.output import print_result


@flags.of(options.RebalanceOptions)
def rebalance(given: Given, as_json: bool = flags.JSON) -> None:
    """Find the smallest changes to the rules that cure the verdict's problems."""
    print_result(lambda: experiments.rebalance(**given), as_json)


@flags.of(options.TuneOptions)
def tune(given: Given, as_json: bool = flags.JSON) -> None:
    """Search for a fairer layout of the vignettes."""
    print_result(lambda: experiments.tune(**given), as_json)


@flags.of(options.TrainOptions)
def train(given: Given, as_json: bool = flags.JSON) -> None:
    """Teach the agent `learned` your own rules."""
    print_result(lambda: experiments.train(**given), as_json)
