"""Options that several commands share. Each function here is a bundle: see `bundles`."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from kotokura.cli.bundles import Arguments
from kotokura.cli.interrupts import interruptible
from kotokura.warehouse import Warehouse
from kotokura.warehouse.failures import advising_upgrade, explained
from kotokura.warehouse.warehouse import MOST_THREADS

DEFAULT_DB = Path("kotokura.duckdb")

Database = Annotated[Path, typer.Option("--db", envvar="KOTOKURA_DB", help="The warehouse file.")]
Replace = Annotated[
    bool,
    typer.Option(
        "--replace",
        help="Replace what has this name or older rules made, and drop the results of it.",
    ),
]
Encoding = Annotated[
    str | None, typer.Option(help="The files' encoding, such as cp932. Detected if not given.")
]
Study = Annotated[str, typer.Option(help="The study's name.")]
Verbatim = Annotated[
    bool, typer.Option("--verbatim", help="In CSV, put no apostrophe before would-be formulas.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Send tokenizing and trainings to this Dask cluster.",
        rich_help_panel="Resources",
    ),
]


@dataclass(frozen=True)
class Target:
    """The warehouse that a command opens, and what it may use."""

    db: Path
    threads: int | None = None
    memory: str | None = None

    def open(self, *, create: bool = True) -> AbstractContextManager[Warehouse]:
        return self._opened(write=True, create=create)

    def read(self) -> AbstractContextManager[Warehouse]:
        return self._opened(write=False, create=False)

    @contextmanager
    def _opened(self, *, write: bool, create: bool) -> Iterator[Warehouse]:
        with (
            explained(self.db),
            Warehouse.open(
                self.db, write=write, create=create, threads=self.threads, memory=self.memory
            ) as warehouse,
            interruptible(warehouse.connection, is_read_only=not write),
            advising_upgrade(warehouse.connection),
        ):
            yield warehouse


Threads = Annotated[
    int | None,
    typer.Option(
        min=1, max=MOST_THREADS, help="Cores to use. All if not given.", rich_help_panel="Resources"
    ),
]
Memory = Annotated[
    str | None,
    typer.Option(
        help="DuckDB's memory limit, such as 4GB; beyond it, work spills to disk. If not given,"
        " 1GB for writing and 80% of the machine's for reading.",
        rich_help_panel="Resources",
    ),
]


def target(db: Database = DEFAULT_DB, threads: Threads = None, memory: Memory = None) -> Target:
    if threads:
        # These libraries size their pools when they are first imported, which is later.
        for library in ("POLARS_MAX", "OMP_NUM", "OPENBLAS_NUM"):
            os.environ[f"{library}_THREADS"] = str(threads)
    return Target(db, threads, memory)


def filters(
    model: Annotated[str | None, typer.Option(help="Only this model, family or lexicon.")] = None,
    pair_set: Annotated[str | None, typer.Option(help="Only this pair set.")] = None,
    method: Annotated[str | None, typer.Option(help="Only this analogy method.")] = None,
    study: Annotated[str | None, typer.Option(help="Only this study.")] = None,
    relation: Annotated[str | None, typer.Option(help="Only this relation.")] = None,
) -> Arguments:
    return locals()


def table(
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADER",
            help="Which column plays a role, by header or by position from 1. Repeatable.",
            rich_help_panel="Table",
        ),
    ] = None,
    header: Annotated[
        bool | None,
        typer.Option(
            help="Whether there is a header, where columns are given by position and it cannot be"
            " told.",
            rich_help_panel="Table",
        ),
    ] = None,
    sheet: Annotated[
        str | None,
        typer.Option(help="The sheet to read, if a workbook has several.", rich_help_panel="Table"),
    ] = None,
    encoding: Encoding = None,
) -> Arguments:
    return locals()
