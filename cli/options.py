"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DB = Path("kotokura.duckdb")

Database = Annotated[Path, typer.Option("--db", envvar="KOTOKURA_DB", help="The warehouse file.")]
Replace = Annotated[
    bool,
    typer.Option(
        "--replace", help="Replace what has this name, and drop results computed from it."
    ),
]
Encoding = Annotated[
    str | None, typer.Option(help="The files' encoding, such as cp932. Detected if not given.")
]
Threads = Annotated[
    int | None,
    typer.Option(min=1, help="Cores to use. All if not given.", rich_help_panel="Resources"),
]
Memory = Annotated[
    str | None,
    typer.Option(
        help="DuckDB's memory limit, such as 4GB. Beyond it, work spills to disk. 1GB if not given.",
        rich_help_panel="Resources",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Send tokenizing and the trainings of --seeds to this Dask cluster.",
        rich_help_panel="Resources",
    ),
]
