"""The `demo` command."""

from pathlib import Path
from typing import Annotated

import typer

from kotokura.cli import options
from kotokura.cli.groups import app
from kotokura.cli.messages import note, progress_bars, show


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
    from kotokura.cli.findings import print_findings
    from kotokura.cli.page.page import export_page
    from kotokura.etl.example.demo import run_demo

    note("All of this demo is generated: the text, the words of the study and its subjects.")
    with options.target(db, threads, memory).open() as warehouse:
        with progress_bars() as progress:
            for outcomes in run_demo(warehouse, replace=replace, progress=progress):
                show(*outcomes)
        print_findings(warehouse)
        for line in export_page(warehouse, db.with_suffix(".html"), replace=replace):
            note(line)
    note(f"Next: open that page, or run `kotokura explain 落ちる --db {db}`.")
