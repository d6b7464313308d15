"""The commands that write the materials of the two experiments."""

from pathlib import Path
from typing import Annotated

import typer

from kotokura.cli import options
from kotokura.cli.bundles import bundled
from kotokura.cli.groups import sheets
from kotokura.cli.messages import note, progress_bars, show
from kotokura.cli.options import DEFAULT_DB, Study, Target
from kotokura.etl.norms import settings as defaults
from kotokura.etl.norms.settings import Language, SheetFormat, SheetSettings
from kotokura.etl.tables.settings import TableSettings

To = Annotated[
    Path, typer.Option(help="A folder for a file per sheet, or one .csv or .xlsx file for all.")
]
Unused = Annotated[Path, typer.Option("--db", hidden=True)]


def sheet_options(
    language: Annotated[
        Language, typer.Option(help="Of instructions and headers.")
    ] = SheetSettings.language,
    form: Annotated[
        SheetFormat, typer.Option("--format", help="The format of the files in a folder.")
    ] = SheetSettings.form,
    seed: Annotated[
        int, typer.Option(min=0, help="Fixes every draw and order.")
    ] = SheetSettings.seed,
) -> SheetSettings:
    return SheetSettings(language, form, seed)


@sheets.command()
@bundled(settings=sheet_options, table=options.table)
def stimuli(
    words: Annotated[Path, typer.Argument(help="A table of word and familiarity.")],
    to: To,
    settings: SheetSettings,
    table: TableSettings,
    count: Annotated[int, typer.Option(min=1, help="How many to draw.")] = defaults.STIMULI,
    above: Annotated[float, typer.Option(help="The familiarity to exceed.")] = defaults.FAMILIARITY,
    db: Unused = DEFAULT_DB,
) -> None:
    """Draw stimuli at random from familiar words."""
    from kotokura.etl.norms.sheets import write_stimuli

    note(write_stimuli(words, to, settings, table, count=count, above=above))


@sheets.command()
@bundled(settings=sheet_options, table=options.table)
def recollection(
    stimuli: Annotated[Path, typer.Argument(help="A list of stimuli.")],
    to: To,
    settings: SheetSettings,
    table: TableSettings,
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
    from kotokura.etl.norms.sheets import write_recollection_sheets

    with progress_bars() as progress:
        written = write_recollection_sheets(
            stimuli,
            to,
            settings,
            table,
            relations=relation or defaults.RELATIONS,
            subjects=subjects,
            answers=answers,
            progress=progress,
        )
    note(f"{written} Once they are filled in, give them to `kotokura load recollection`.")


@sheets.command()
@bundled(settings=sheet_options, target=options.target)
def relevancy(
    *,
    study: Study,
    to: To,
    settings: SheetSettings,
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
        bool, typer.Option("--append", help="Only pairs that late subjects have made repeated.")
    ] = False,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Before any judging: sheets of those pairs and all others."),
    ] = False,
    target: Target,
) -> None:
    """Write Experiment 2, and store its design: subjects judge recollected pairs and controls.

    A stored design is never drawn again, so sheets that are out stay valid. Only if none is out,
    `kotokura drop design STUDY` makes way for a new draw.
    """
    from kotokura.etl.norms.sheets import write_relevancy_sheets

    with target.open(create=False) as warehouse, progress_bars() as progress:
        outcomes, written = write_relevancy_sheets(
            warehouse,
            study,
            to,
            settings,
            relations=relation or (),
            once=once,
            controls=controls,
            subjects=subjects,
            list_size=list_size,
            append=append,
            replace=replace,
            progress=progress,
        )
    show(*outcomes)
    note(f"{written} Once they are filled in, give them to `kotokura load relevancy`.")
