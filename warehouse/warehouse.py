"""The `Warehouse` class: one open file."""

from __future__ import annotations

import atexit
import os
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace as changed
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kotokura.warehouse import (
    definitions,
    erasing,
    failures,
    overlay,
    ownership,
    provenance,
    reuse,
    schema,
    storage,
)
from kotokura.warehouse.advice import (
    SOURCE,
    command,
    is_command_line,
    option,
    option_name,
    warehouse_option,
)
from kotokura.warehouse.arguments import check_range, checked
from kotokura.warehouse.errors import KotokuraError
from kotokura.warehouse.steps import Outcome, Step

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa
    from duckdb import DuckDBPyConnection

Parameters = Sequence[object] | Mapping[str, object] | None
Work = Callable[[int], Iterable[str] | None]

# Four of DuckDB's row groups to a statement. A large table in one takes more memory.
_INSERTED_ROWS = 4 * 122_880
MOST_THREADS = 4096

# The warehouses of this process, and the files that it has dropped rows from. Those rows must be
# erased even if a script never closes its warehouse.
_opened: weakref.WeakSet[Warehouse] = weakref.WeakSet()
_dropped_from: set[Path] = set()


def _how_to_make_one() -> str:
    if is_command_line():
        return (
            f"Name one with --db, or make one with {command('build', SOURCE)} or {command('demo')}."
        )
    return "Check the path, or make a new file with write=True."


class Warehouse:
    """An open warehouse file. Get one from `Warehouse.open`, and close it or use `with`.

    `query` runs SQL, and `connection` is DuckDB's own. `scratch` is a folder for temporary files.
    """

    def __init__(self, path: Path, connection: DuckDBPyConnection, *, write: bool) -> None:
        self.path = path
        self.connection = connection
        self.is_writable = write
        self._is_new = False
        self._is_closed = False
        self._in_transaction = False
        self._resources = ExitStack()
        self.scratch = self._resources.enter_context(
            storage.spilling(connection, path, write=write)
        )
        self._resources.callback(connection.close)
        _opened.add(self)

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
        """Open the file for reading, or with `write` for loading and computing too.

        Writing locks the file against other programs, and upgrades a file of an older release.
        It makes a missing file, unless `create` is false. `threads` is how many cores to use, by
        default all. `memory` is DuckDB's limit, such as "4GB": beyond it, work spills to disk.
        """
        if path == ":memory:":
            raise KotokuraError("A warehouse is always a file. Give it a path.")
        path = Path(checked("path", path, str | os.PathLike)).expanduser().resolve()
        write = checked("write", write, bool)
        create = checked("create", create, bool)
        memory = checked("memory", memory, str | None)
        threads = checked("threads", threads, int | None)
        check_range("threads", threads, most=MOST_THREADS)
        if not (path.exists() or (write and create)):
            raise KotokuraError(f"There is no warehouse at {path}. {_how_to_make_one()}")
        is_new = not path.exists() and storage.create(path, memory)
        connection, version = storage.connect(path, write=write, threads=threads, memory=memory)
        with ExitStack() as on_failure:
            on_failure.callback(connection.close)
            warehouse = cls(path, connection, write=write)
            warehouse._is_new = is_new
            on_failure.enter_context(warehouse._resources)
            if write:
                schema.update(connection, version)
            else:
                overlay.overlay(connection, version)
            on_failure.pop_all()
        return warehouse

    def __repr__(self) -> str:
        if self._is_closed:
            return f"<Warehouse {self.path}, closed>"
        return f"<Warehouse {self.path}, open for {'writing' if self.is_writable else 'reading'}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        # Erasing copies the whole file, which a user who has pressed Ctrl-C will not wait for.
        self._close(
            has_failed=error is not None, may_erase=not isinstance(error, KeyboardInterrupt)
        )

    def __del__(self) -> None:
        if self.is_writable and self.path in _dropped_from:
            self.close()

    def close(self) -> None:
        """Unlock the file. A writer first erases all dropped rows from the file's bytes."""
        self._close(has_failed=False, may_erase=True)

    @staticmethod
    def close_all() -> None:
        """Close every warehouse of this program, also those that no variable holds any more.

        In a notebook, an earlier output or error can keep one open after its cell was run again.
        """
        for warehouse in list(_opened):
            is_last = storage.connections_to(warehouse.path) == 1
            warehouse._close(has_failed=False, may_erase=is_last)

    def _close(self, *, has_failed: bool, may_erase: bool) -> None:
        """If the work failed before anything was stored, a file that was new is deleted."""
        if self._is_closed:
            return
        self._is_closed = True
        # Another connection of this process would go on writing to a file that is gone.
        is_alone = storage.connections_to(self.path) == 1
        with self._resources:
            is_unwanted = has_failed and self._is_new and is_alone and self._is_empty()
            if may_erase and self.is_writable and self._is_erasing_pending():
                if is_alone:
                    erasing.erase(self.connection, self.path, self.scratch)
                else:
                    erasing.warn_of_other_connection(self.path)
            if is_alone:
                _dropped_from.discard(self.path)
        if is_unwanted:
            self.path.unlink()

    def _is_erasing_pending(self) -> bool:
        import duckdb

        try:
            return erasing.is_pending(self.connection)
        except duckdb.Error:  # The connection is closed or broken. The next writer will erase.
            return False

    def _is_empty(self) -> bool:
        """True if neither kotokura nor the user has put anything into the file."""
        import duckdb

        try:
            return not (self.rows("FROM steps LIMIT 1") or ownership.has_users_own(self.connection))
        except duckdb.Error:  # The connection is closed or broken, so nobody can tell.
            return False

    def check_open(self, *, write: bool = False) -> None:
        if self._is_closed:
            raise KotokuraError(f"{self.path} was closed. Open it again with Warehouse.open.")
        if write and not self.is_writable:
            raise KotokuraError(
                f"{self.path} is open for reading. Close it, and open it with write=True."
            )

    @property
    def threads(self) -> int:
        """How many cores a step may use."""
        return int(self.value("SELECT current_setting('threads')"))

    @cached_property
    def users_own(self) -> list[ownership.Held]:
        """All tables, and the views that the user has made or changed."""
        held = ownership.held(self.connection, with_macros=False)
        return [each for each in held if not each.is_ours]

    def forget_users_own(self) -> None:
        """Look them up again when next needed, since the user may have run SQL in between."""
        vars(self).pop("users_own", None)

    def query(self, sql: str, parameters: Parameters = None) -> pl.DataFrame:
        """Run SQL, and return a polars frame. Its `to_pandas()` gives a pandas frame.

        `parameters` fill the query's `?` from a list, or its `$name` from a dict. A statement that
        gives no rows returns an empty frame.
        """
        import polars as pl

        self.check_open()
        sql = checked("sql", sql, str)
        if isinstance(parameters, str):
            raise KotokuraError(f"`parameters` must be a list or a dict, such as [{parameters!r}].")
        with failures.explained(self.path), failures.advising_upgrade(self.connection):
            rows = self.connection.sql(sql, params=_without_numpy(parameters))
            frame: pl.DataFrame = pl.DataFrame() if rows is None else rows.pl()
        return frame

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
        values = self.column(sql, parameters)
        return values[0] if values else None

    def insert(self, table: str, step_id: int, frame: pl.DataFrame | pa.Table) -> None:
        """Add rows, matching columns by name, as facts of the step."""
        for first in range(0, len(frame), _INSERTED_ROWS):
            rows = self.connection.from_arrow(frame.slice(first, _INSERTED_ROWS))
            self.connection.execute(
                f"INSERT INTO {table} BY NAME SELECT {step_id:d} AS step_id, *"
                f" FROM ({rows.sql_query()})"
            )

    def load(self, name: str, **parameters: object) -> None:
        """Run the one statement in `sql/loads/<name>.sql`."""
        self.connection.execute(definitions.load(name), parameters)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all that is inside, or nothing. An inner one is part of the outer one."""
        self.check_open(write=True)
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

    def reusable(self, step: Step, *, replace: bool = False) -> Outcome | None:
        """The outcome of the stored step, or None if the step must be run.

        A stored step of this name with other input or settings is an error, unless `replace`.
        One that older rules made is reused, unless `replace`.
        """
        stored = self.find(step.kind, step.name)
        if stored is None:
            return None
        verdict = reuse.judge(self.connection, stored, step)
        if replace and (verdict.changes or verdict.doubt):
            return None
        if verdict.changes:
            elsewhere = warehouse_option()
            if step.kind in ("model", "lexicon", "pair-set"):
                elsewhere = f"{option_name('name')} or {elsewhere}"
            raise KotokuraError(
                f"{self.path.name} already holds {step}, made {verdict.changes}. Add"
                f" {option(replace=True)} to drop it and the results computed from it, or keep both"
                f" with another {elsewhere}."
            )
        return Outcome(stored, str(step), reused=True, doubt=verdict.doubt)

    def run(self, step: Step, work: Work, *, replace: bool = False) -> Outcome:
        """Call `work(step_id)` in a transaction, unless the step is `reusable`.

        `work` stores rows that carry the id, and returns or yields notes for the user.
        """
        if reused := self.reusable(step, replace=replace):
            return reused
        with self.transaction():
            stored = self.find(step.kind, step.name)
            dropped = () if stored is None else self.drop([stored])
            outcome = self.store(step, work)
            now_stale = self.drop([])
            return changed(outcome, dropped=dropped + now_stale)

    def store(self, step: Step, work: Work) -> Outcome:
        """Like `run`, but always does the work. The caller must `drop` the step it replaces."""
        if not step.name.strip():
            raise KotokuraError(f"The {step.kind} needs a name that is not blank.")
        started = time.perf_counter()
        with self.transaction():
            step_id = provenance.next_id(self.connection)
            notes = tuple(work(step_id) or ())
            seconds = time.perf_counter() - started
            provenance.record(self.connection, step_id, step, seconds)
        return Outcome(step_id, str(step), seconds=seconds, notes=notes)

    def drop(self, step_ids: Sequence[int]) -> tuple[str, ...]:
        """Remove these steps, and all whose inputs have changed. Returns their labels."""
        with self.transaction():
            labels = provenance.delete(self.connection, step_ids)
        if labels and self.path not in _dropped_from:
            _dropped_from.add(self.path)
            # The last one registered runs first, so this runs before the scratch folder goes.
            atexit.register(Warehouse.close_all)
        return labels

    def upgrade(self) -> None:
        """Re-create the package's views and macros. Opening for writing has migrated the tables."""
        schema.update(self.connection, schema.version(self.connection), force=True)


def _without_numpy(parameters: Parameters) -> Parameters:
    """DuckDB takes no NumPy number, which is what a cell of a pandas frame holds."""
    import numpy as np

    def plain(value: object) -> object:
        return value.item() if isinstance(value, np.number | np.bool) else value

    if isinstance(parameters, Mapping):
        return {name: plain(value) for name, value in parameters.items()}
    return None if parameters is None else list(map(plain, parameters))
