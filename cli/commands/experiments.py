"""The commands that change a suspected cause and train again."""

from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.groups import experiment
from kotokura.cli.messages import progress_bars
from kotokura.cli.options import Replace, Scheduler, Target
from kotokura.cli.printing import print_document
from kotokura.etl.experiments.settings import ExperimentSettings


def experiment_options(
    model: Annotated[
        str | None,
        typer.Option(help="Train with its settings. If not given, the first model trained here."),
    ] = None,
    pair_set: Annotated[str | None, typer.Option(help="negation if not given.")] = None,
    seeds: Annotated[
        int,
        typer.Option(min=1, help="How often to repeat it. One seed cannot judge a single pair."),
    ] = ExperimentSettings.seeds,
    replace: Replace = False,
    scheduler: Scheduler = None,
) -> Arguments:
    return locals()


@experiment.command()
@bundled(chosen=experiment_options, target=options.target)
def contexts(chosen: Arguments, target: Target) -> None:
    """Learn each pair from its shared contexts, and from a random half. Two trainings a seed."""
    with target.open(create=False) as warehouse, progress_bars() as progress:
        result = kotokura.run_experiment_contexts(warehouse, **chosen, progress=progress)
    print_document(result)


@experiment.command()
@bundled(chosen=experiment_options, target=options.target)
def frequency(chosen: Arguments, target: Target) -> None:
    """Learn each answer from 10, 30 and 100 occurrences, and the rest. One training a seed."""
    with target.open(create=False) as warehouse, progress_bars() as progress:
        result = kotokura.run_experiment_frequency(warehouse, **chosen, progress=progress)
    print_document(result)


@experiment.command(context_settings={"allow_extra_args": True})
@bundled(chosen=experiment_options, target=options.target)
def split(
    line: typer.Context,
    word: Annotated[str, typer.Argument(help="Either word of a pair.")],
    after: Annotated[
        list[str],
        typer.Option(
            metavar="CONTEXT...", help="The text just before the word, as in `--after ば ては`."
        ),
    ],
    chosen: Arguments,
    target: Target,
) -> None:
    """Learn a word without its uses after your contexts, and without as many at random.

    It takes two trainings a seed.
    """
    # An option takes one value, so the further contexts of `--after ば ては` arrive as extras.
    after = [*after, *line.args]
    with target.open(create=False) as warehouse, progress_bars() as progress:
        result = kotokura.run_experiment_split(
            warehouse, word, after=after, **chosen, progress=progress
        )
    print_document(result)
