"""The commands that write the materials of the two experiments."""

from pathlib import Path
from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.groups import sheets
from kotokura.cli.messages import progress_bars, show
from kotokura.cli.options import DEFAULT_DB, Study, Target
from kotokura.etl.norms import settings as defaults
from kotokura.etl.norms.settings import Language, SheetFormat, SheetSettings

To = Annotated[
    Path, typer.Option(help="A folder for a file per sheet, or one .csv or .xlsx file for all.")
]
Unused = Annotated[Path, typer.Option("--db", hidden=True)]


def sheet_options(
    language: Annotated[
        Language, typer.Option(help="Of instructions and headers.")
    ] = SheetSettings.language,
    format: Annotated[
        SheetFormat, typer.Option(help="The format of the files in a folder.")
    ] = SheetSettings.form,
    seed: Annotated[
        int, typer.Option(min=0, help="Fixes every draw and order.")
    ] = SheetSettings.seed,
) -> Arguments:
    return locals()


@sheets.command()
@bundled(settings=sheet_options, table=options.table)
def stimuli(
    words: Annotated[Path, typer.Argument(help="A table of word and familiarity.")],
    to: To,
    settings: Arguments,
    table: Arguments,
    count: Annotated[int, typer.Option(min=1, help="How many to draw.")] = defaults.STIMULI,
    above: Annotated[float, typer.Option(help="The familiarity to exceed.")] = defaults.FAMILIARITY,
    db: Unused = DEFAULT_DB,
) -> None:
    """Draw stimuli at random from familiar words."""
    show(kotokura.sheets_stimuli(words, to=to, count=count, above=above, **settings, **table))


@sheets.command()
@bundled(settings=sheet_options, table=options.table)
def recollection(
    stimuli: Annotated[Path, typer.Argument(help="A list of stimuli.")],
    to: To,
    settings: Arguments,
    table: Arguments,
    relation: Annotated[
        list[str] | None, typer.Option(help="The paper's three if not given. Repeatable.")
    ] = None,
    subjects: Annotated[int, typer.Option(min=1, help="How many sheets.")] = defaults.WRITERS,
    answers: Annotated[
        int, typer.Option(min=1, help="Cells per stimulus.")
    ] = defaults.ANSWER_COLUMNS,
    db: Unused = DEFAULT_DB,
) -> None:
    """Write Experiment 1: subjects write the words that a stimulus calls up."""
    with progress_bars() as progress:
        result = kotokura.sheets_recollection(
            stimuli,
            to=to,
            relation=relation,
            subjects=subjects,
            answers=answers,
            **settings,
            **table,
            progress=progress,
        )
    show(result)


@sheets.command()
@bundled(settings=sheet_options, target=options.target)
def relevancy(
    *,
    study: Study,
    to: To,
    settings: Arguments,
    relation: Annotated[
        list[str] | None, typer.Option(help="All if not given. Repeatable.")
    ] = None,
    once: Annotated[
        int, typer.Option(min=0, help="Pairs recollected once to draw, per relation.")
    ] = defaults.ONCE,
    controls: Annotated[
        int, typer.Option(min=0, help="Controls per relation.")
    ] = defaults.CONTROLS,
    subjects: Annotated[int, typer.Option(min=1, help="Judges per list.")] = defaults.JUDGES,
    list_size: Annotated[
        int, typer.Option(min=1, help="Most pairs on a sheet.")
    ] = defaults.LIST_SIZE,
    append: Annotated[
        bool,
        typer.Option(
            "--append",
            help="Only the pairs that reached two recollections after the design was drawn.",
        ),
    ] = False,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Write all sheets again, with those pairs. Only before any judging."
        ),
    ] = False,
    target: Target,
) -> None:
    """Write Experiment 2, and store its design: subjects judge recollected pairs and controls.

    A stored design is never drawn again, so the sheets that you have handed out stay valid. If you
    have handed out none, `kotokura drop design STUDY` allows a new draw.
    """
    with target.open(create=False) as warehouse, progress_bars() as progress:
        result = kotokura.sheets_relevancy(
            warehouse,
            study=study,
            to=to,
            relation=relation,
            once=once,
            controls=controls,
            subjects=subjects,
            list_size=list_size,
            **settings,
            append=append,
            replace=replace,
            progress=progress,
        )
    show(result)
