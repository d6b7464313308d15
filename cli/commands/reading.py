"""The commands that print what the warehouse holds."""

import sys
from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.groups import app
from kotokura.cli.options import Target, Verbatim
from kotokura.cli.printing import TABLE_ROWS, Format, print_blocks, print_document, print_rows
from kotokura.report.tables import Table
from kotokura.warehouse import catalogue
from kotokura.warehouse.catalogue import Filters

Form = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
Limit = Annotated[
    int | None,
    typer.Option(min=0, help=f"Rows to print; 0 for all. A table shows {TABLE_ROWS} if not given."),
]


def complete_name(incomplete: str) -> list[str]:
    return [name for name in catalogue.own() if name.startswith(incomplete)]


@app.command()
@bundled(filters=options.filters, target=options.target)
def report(
    *,
    name: Annotated[
        str | None, typer.Argument(help="A table or view.", autocompletion=complete_name)
    ] = None,
    filters: Arguments,
    form: Form = "table",
    limit: Limit = None,
    verbatim: Verbatim = False,
    listing: Annotated[
        bool, typer.Option("--list", help="Describe the views, or the named one's columns.")
    ] = False,
    target: Target,
) -> None:
    """Print the findings, or one table or view.

    Good first views are `analogy_scores`, `entanglement` and `diagnoses` for analogies, and
    `weight_correlations`, `gold_standard` and `retrieval_scores` for human data. `--list` describes
    them all.
    """
    with target.read() as warehouse:
        if listing:
            described = kotokura.describe(warehouse, name)
            print_blocks(
                [Table([("name", list(described)), ("meaning", list(described.values()))])]
            )
        elif name is None and form == "table" and limit is None:
            print_document(kotokura.findings(warehouse, **filters))
        else:
            # As `kotokura.table`, but the rows are streamed and never held as a frame.
            rows = catalogue.select(warehouse, name or "findings", Filters(**filters))
            print_rows(warehouse, rows, form, limit, verbatim=verbatim, is_report=True)


@app.command()
@bundled(target=options.target)
def sql(
    *,
    query: Annotated[str, typer.Argument(help="The query, or `-` to read it from standard input.")],
    form: Form = "table",
    limit: Limit = None,
    verbatim: Verbatim = False,
    target: Target,
) -> None:
    """Run a read-only SQL query."""
    from kotokura.warehouse import queries

    if query == "-":
        from kotokura.etl.reading.lines import Lines

        query = "".join(Lines(sys.stdin.buffer, "The query"))
    with target.read() as warehouse:
        print_rows(warehouse, queries.read_only(warehouse, query), form, limit, verbatim=verbatim)


@app.command()
@bundled(target=options.target)
def explain(
    *,
    word: Annotated[str, typer.Argument(help="Either word of a pair, or any word of the corpus.")],
    other: Annotated[str | None, typer.Argument(help="A word to compare it with.")] = None,
    model: Annotated[
        str | None, typer.Option(help="If not given, the first one asked that has the words.")
    ] = None,
    pair_set: Annotated[
        str | None,
        typer.Option(help="If not given, negation or else the first set that has the word."),
    ] = None,
    method: Annotated[str | None, typer.Option(help="3cosadd if not given.")] = None,
    target: Target,
) -> None:
    """Say why a word's analogy succeeds or fails, and what experiments measured for it."""
    with target.read() as warehouse:
        print_document(
            kotokura.explain(warehouse, word, other, model=model, pair_set=pair_set, method=method)
        )
