"""The typer applications that the command modules add themselves to."""

from typing import Annotated

import typer

import kotokura

app = typer.Typer(
    help="Shows where word vectors fail and why.\n\n"
    "Start with `kotokura demo`, or `kotokura build SOURCE` on your own text.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
load = typer.Typer(
    help="Load a corpus, vectors, word pairs, human data or a lexicon.", no_args_is_help=True
)
run = typer.Typer(help="Put the stored models and lexicons to a test.", no_args_is_help=True)
experiment = typer.Typer(
    help="Show a cause: change it in a copy of the corpus, and train again.", no_args_is_help=True
)
sheets = typer.Typer(
    help="Write the materials for the two human experiments.", no_args_is_help=True
)

app.add_typer(load, name="load")
app.add_typer(run, name="run")
run.add_typer(experiment, name="experiment")
app.add_typer(sheets, name="sheets")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"kotokura {kotokura.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass
