"""The `demo` command."""

from pathlib import Path
from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.groups import app
from kotokura.cli.messages import note, progress_bars, show
from kotokura.cli.printing import print_document
from kotokura.warehouse.advice import command_text


@app.command()
def demo(
    db: Annotated[Path, typer.Option("--db", help="The warehouse file.")] = Path("demo.duckdb"),
    threads: options.Threads = None,
    memory: options.Memory = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace",
            help="Compute again what older rules made, and overwrite a page that no export wrote.",
        ),
    ] = False,
) -> None:
    """Run both studies offline on generated data, and write the report beside the warehouse."""
    note("All of this demo is generated: the text, the words of the study and its subjects.")
    page = db.with_suffix(".html")
    with options.target(db, threads, memory).open() as warehouse:
        with progress_bars() as progress:
            digest = kotokura.demo(warehouse, replace=replace, progress=progress, on_stage=show)
        note("")
        print_document(digest)
        kotokura.export(warehouse, to=page, replace=replace)
    note(f"\nWrote {page}. Open it in a browser, or try:")
    note(f"  {command_text('explain', '落ちる', db=db)}")
    note(f"  {command_text('report', db=db)}")
