"""What the file holds, and choosing rows of it by name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from kotokura.warehouse import definitions, ownership
from kotokura.warehouse.advice import command
from kotokura.warehouse.errors import KotokuraError, listed
from kotokura.warehouse.quoting import identifier, literal
from kotokura.warehouse.steps import label
from kotokura.warehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

# A slash in such a name is the user's own, and does not separate parts.
_NAMED_BY_USER = ("model", "lexicon", "study", "pair-set")
# For each filter, the values that it may have.
_KNOWN = {
    "model": "SELECT unnest([retriever, family]) FROM retrievers",
    "pair_set": "SELECT pair_set FROM pair_sets",
    "method": "SELECT DISTINCT method FROM analogy_ranks",
    "study": "SELECT study FROM studies",
    "relation": "SELECT relation FROM batches UNION SELECT relation FROM design_pairs",
}


@dataclass(frozen=True)
class Filters:
    """Which rows to show. `model` may also be the name of a family or a lexicon."""

    model: str | None = None
    pair_set: str | None = None
    method: str | None = None
    study: str | None = None
    relation: str | None = None

    def given(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value is not None}


def own() -> dict[str, definitions.Definition]:
    """The tables and views that kotokura defines, by name."""
    return {table.name: table for table in definitions.tables()} | definitions.by_name("views")


def steps(warehouse: Warehouse) -> list[dict[str, Any]]:
    """All steps, grouped by kind. Each has the labels and paths of its sources."""
    return warehouse.records(
        "SELECT steps.*, coalesce(sources, []) AS sources, coalesce(paths, []) AS paths FROM steps"
        " LEFT JOIN (SELECT step_id, list(source ORDER BY rowid) AS sources,"
        " list(path ORDER BY rowid) AS paths FROM step_sources GROUP BY step_id) USING (step_id)"
        " ORDER BY min(step_id) OVER (PARTITION BY kind), step_id"
    )


def descriptions(warehouse: Warehouse, name: str | None = None) -> dict[str, str]:
    """What each table and view holds. With a `name`, what each of its columns holds."""
    query = (
        "SELECT table_name, comment FROM duckdb_tables() WHERE NOT temporary UNION ALL"
        " SELECT view_name, comment FROM duckdb_views() WHERE NOT (internal OR temporary)"
        " ORDER BY 1"
    )
    if name:
        select(warehouse, name)
        query = (
            f"SELECT column_name, comment FROM duckdb_columns() WHERE table_name = {literal(name)}"
            " ORDER BY database_name <> 'temp', column_index"
        )
    return {each: comment or "" for each, comment in warehouse.rows(query)}


def select(
    warehouse: Warehouse, name: str, filters: Filters = Filters(), *, strict: bool = True
) -> DuckDBPyRelation:
    """A table's or view's rows, always in the same order.

    A filter on a column that it lacks is an error if `strict`, and is otherwise ignored.
    """
    import duckdb

    _refuse_impostors(warehouse, name)
    try:
        rows = warehouse.connection.sql(f"FROM main.{identifier(name)}")
    except duckdb.CatalogException:
        names = warehouse.column("SELECT name FROM (SHOW TABLES)")
        if name in own() or name in names:
            raise KotokuraError(f"This file lacks {name}. Run {command('upgrade')}.") from None
        raise KotokuraError.unknown("table or view", name, names) from None
    for option, value in filters.given().items():
        known = sorted(set(warehouse.column(_KNOWN[option])))
        if option == "pair_set":
            value = pair_set_named(value, known)
        if value not in known:
            raise KotokuraError.unknown(option.replace("_", " "), value, known)
        if condition := _condition(rows.columns, option, literal(value)):
            rows = rows.filter(condition)
        elif strict:
            raise KotokuraError(f"{name} has no column {option}. Leave that option out.")
    return rows.order(_total_order(name, rows))


def _total_order(name: str, rows: DuckDBPyRelation) -> str:
    """The order that the view asks for, and then all columns, to break ties."""
    definition = own().get(name)
    if definition is None or "order" not in definition.tags:
        return ", ".join(map(identifier, rows.columns))
    # Lists are left out, since vectors are slow to sort.
    tie_breakers = [
        identifier(column)
        for column, kind in zip(rows.columns, rows.types, strict=True)
        if kind.id != "list"
    ]
    return ", ".join([definition.tags["order"], *tie_breakers])


def as_records(rows: DuckDBPyRelation) -> list[dict[str, Any]]:
    columns = rows.columns
    return [dict(zip(columns, row, strict=True)) for row in rows.fetchall()]


def pair_set_named(start: str, known: Sequence[str]) -> str:
    """The set of that name, or the only one whose name starts so: `D02` for `D02 [un+adj]`."""
    if start in known:
        return start
    found = sorted({name for name in known if name.startswith(start)})
    if len(found) > 1:
        raise KotokuraError(f"Several pair sets start with {start}: {listed(found)}. Name one.")
    if not found:
        raise KotokuraError.unknown("pair set", start, list(dict.fromkeys(known)))
    return found[0]


def _refuse_impostors(warehouse: Warehouse, name: str) -> None:
    """Stop if a table of the user's has the name of this view, or of one that it reads."""
    views = definitions.by_name("views")
    if impostors := [each for each in warehouse.users_own if each.name.lower() in views]:
        used = definitions.used_by(name.lower()) & views.keys()
        ownership.refuse_clashes(impostors, [views[each] for each in used])


def _condition(columns: list[str], option: str, value: str) -> str | None:
    """SQL for one filter, or None if no column suits it. `value` is quoted already."""
    if option != "model":
        return f"{option} = {value}" if option in columns else None
    members = f"(SELECT retriever FROM retrievers WHERE {value} IN (retriever, family))"
    tests = [
        f"{column} IN {members}"
        for column in ("model", "other_model", "retriever", "lexicon")
        if column in columns
    ]
    if tests:
        return " OR ".join(tests)
    return f"family = {value}" if "family" in columns else None


def generated_notice(warehouse: Warehouse, study: str | None = None) -> str | None:
    """A sentence to stand beside anything shown from a file that holds generated data."""
    found = warehouse.rows(
        "SELECT kind, name FROM steps WHERE is_generated AND kind IN ('corpus', 'study', 'lexicon')"
        " ORDER BY step_id"
    )
    return notice_for(
        [label(kind, name) for kind, name in found if kind != "study" or study in (None, name)]
    )


def notice_for(generated: list[str]) -> str | None:
    if not generated:
        return None
    return f"Generated data, not real text or people: {', '.join(generated)}."


def steps_named(warehouse: Warehouse, kind: str, name: str | None) -> list[int]:
    """The ids of the steps to drop. For most kinds, `pilot` also matches `pilot/S03`."""
    stored = warehouse.rows("SELECT name, step_id FROM steps WHERE kind = ? ORDER BY 2", [kind])
    if name is None and kind != "corpus":
        raise KotokuraError(f"Name the {kind} to drop. {command('status')} lists them.")
    name = name or "corpus"
    found = [step_id for stored_name, step_id in stored if stored_name == name]
    if not found and kind not in _NAMED_BY_USER:
        found = [step_id for stored_name, step_id in stored if stored_name.startswith(f"{name}/")]
    if not found:
        raise KotokuraError.unknown(kind, name, [stored_name for stored_name, _ in stored])
    return found
