"""The `Warehouse` class: one open file."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kotokura.warehouse import definitions, provenance, schema, storage
from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.steps import Outcome, Step

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa
    from duckdb import DuckDBPyConnection

Parameters = Sequence[object] | Mapping[str, object] | None
Work = Callable[[int], Iterable[str] | None]


class Warehouse:
    def __init__(self, path: Path, connection: DuckDBPyConnection, *, write: bool) -> None:
        self.path = path
        self.connection = connection
        self._write = write
        self._is_new = False
        self._in_transaction = False
        self._has_dropped = False

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        *,
        write: bool = False,
        create: bool = True,
        threads: int | None = None,
        memory: str | None = None,
    ) -> Self:
        """Open read-only, or with `write` bring the file up to date and lock it.

        A writer makes a missing file, unless `create` is false.
        """
        path = Path(path).expanduser().resolve()
        if not (path.exists() or (write and create)):
            raise KotokuraError(
                f"There is no warehouse at {path}. Name one with --db, or make one with"
                " `kotokura build SOURCE` or `kotokura demo`."
            )
        is_new = not path.exists() and storage.create(path)
        try:
            connection, version = storage.connect(path, write=write, threads=threads, memory=memory)
        except KotokuraError as error:
            if is_new and "--memory" in str(error):
                path.unlink()
            raise
        warehouse = cls(path, connection, write=write)
        warehouse._is_new = is_new
        if write:
            # Holding the lock shows that whatever lies here was left by a killed run.
            shutil.rmtree(storage.scratch_folder(path), ignore_errors=True)
            try:
                schema.update(connection, version)
            except BaseException:
                connection.close()
                raise
        return warehouse

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self.close(failed=error_type is not None)

    def close(self, *, failed: bool = False) -> None:
        """A new file goes again if the run that made it `failed` before storing anything."""
        is_unwanted = False
        with suppress(Exception):
            is_unwanted = failed and self._is_new and not self.value("SELECT count(*) FROM steps")
        if self._has_dropped and not failed:
            storage.compact(self.connection, self.path)
        if self._write:
            shutil.rmtree(storage.scratch_folder(self.path), ignore_errors=True)
        self.connection.close()
        if is_unwanted:
            self.path.unlink()

    @property
    def threads(self) -> int:
        """How many cores a step may use: `--threads`, else all."""
        return int(self.value("SELECT current_setting('threads')"))

    @property
    def scratch(self) -> Path:
        """A folder for a step's temporary files, cleared on closing or by the next writer."""
        folder = storage.scratch_folder(self.path)
        folder.mkdir(exist_ok=True)
        return folder

    def query(self, sql: str, parameters: Parameters = None) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self.arrow(sql, parameters))

    def arrow(self, sql: str, parameters: Parameters = None) -> pa.Table:
        return self.connection.sql(sql, params=parameters).to_arrow_table()

    def batches(
        self, sql: str, parameters: Parameters = None, *, rows: int = 100_000
    ) -> Iterator[pa.RecordBatch]:
        """Stream a result. Nothing else can be run until the last batch has been taken."""
        with self.connection.sql(sql, params=parameters).to_arrow_reader(rows) as reader:
            yield from (batch for batch in reader if len(batch))

    def rows(self, sql: str, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, parameters).fetchall()

    def records(self, sql: str, parameters: Parameters = None) -> list[dict[str, Any]]:
        result = self.connection.execute(sql, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def column(self, sql: str, parameters: Parameters = None) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = None) -> Any:
        """The first value of the first row, or None."""
        return next(iter(self.column(sql, parameters)), None)

    def insert(self, table: str, step_id: int, frame: pl.DataFrame | pa.Table) -> None:
        """Add rows, matching columns by name, as facts of the step."""
        # DuckDB finds `frame` by its name. `register` would hold every batch until the commit.
        self.connection.execute(
            f"INSERT INTO {table} BY NAME SELECT {step_id:d} AS step_id, * FROM frame"
        )

    def load(self, name: str, **parameters: object) -> None:
        """Run the one statement in `sql/loads/<name>.sql`."""
        self.connection.execute(definitions.load(name), parameters)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all that is inside, or nothing. An inner one is part of the outer one."""
        if not self._write:
            raise KotokuraError(f"{self.path} is open for reading. Open it with write=True.")
        if self._in_transaction:
            yield
            return
        self.connection.begin()
        self._in_transaction = True
        try:
            yield
        except BaseException:
            with suppress(Exception):  # DuckDB may have rolled back already.
                self.connection.rollback()
            raise
        else:
            self.connection.commit()
        finally:
            self._in_transaction = False

    def find(self, kind: str, name: str) -> int | None:
        """The id of the step that stored this thing."""
        found = self.value("SELECT step_id FROM steps WHERE kind = ? AND name = ?", [kind, name])
        return None if found is None else int(found)

    def run(self, step: Step, work: Work, *, replace: bool = False) -> Outcome:
        """Call `work(step_id)` in a transaction, unless the same step has been done.

        `work` stores rows that carry the id, and returns or yields notes for the user.
        """
        if not step.name.strip():
            raise KotokuraError(f"The {step.kind} needs a name that is not blank.")
        stored = self.find(step.kind, step.name)
        if stored is not None:
            changes = provenance.changes(self.connection, stored, step)
            if not changes:
                return Outcome(stored, str(step), reused=True)
            if not replace:
                is_named = step.kind in ("model", "lexicon", "pair-set")
                raise KotokuraError(
                    f"{self.path.name} already holds {step}, made {changes}. Add --replace to"
                    " drop it and the results computed from it, or keep both with another"
                    f" {'--name or --db' if is_named else '--db'}."
                )
        started = time.perf_counter()
        with self.transaction():
            step_id = provenance.next_id(self.connection)
            dropped = self.drop([*step.outdates, *([] if stored is None else [stored])])
            notes = tuple(work(step_id) or ())
            seconds = time.perf_counter() - started
            provenance.record(self.connection, step_id, step, seconds)
        return Outcome(step_id, str(step), seconds=seconds, notes=notes, dropped=dropped)

    def drop(self, step_ids: Sequence[int]) -> tuple[str, ...]:
        """Remove steps, their rows and all that was computed from them. Returns their labels."""
        if not step_ids:
            return ()
        with self.transaction():
            dropped = provenance.delete(self.connection, step_ids)
        self._has_dropped = True
        return dropped

    def upgrade(self) -> None:
        """Re-create the package's views and macros. Opening for writing has migrated the tables."""
        schema.update(self.connection, schema.version(self.connection), force=True)
