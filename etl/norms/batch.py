"""One file of human data, parsed and ready to store."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, SupportsInt

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms.layout import Layout
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.norms.subjects import Codes
from kotokura.etl.reading import limits
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.grid import check_size
from kotokura.etl.tables.keying import keys_of
from kotokura.warehouse import KotokuraError

PAIR = ("relation", "stimulus_key", "target_key")
_RAW = (*PAIR, "subject", "stimulus", "position", "target", "response_time", "time_unit")
STORED = {
    "responses": (*_RAW, "cell"),
    "judgments": (*_RAW, "judgment", "is_related"),
    "loaded_weights": (*PAIR, "weight", "out_of", "responses"),
}


class NoAnswersError(KotokuraError):
    """A file that nobody filled in. Among others, it is left out."""


@dataclass(frozen=True)
class Batch:
    """`rows` have columns that `table` stores, besides `stimulus` and `target` as written."""

    table: Literal["responses", "judgments", "loaded_weights"]
    rows: pl.DataFrame
    layout: Layout
    notes: list[str] = field(default_factory=list)
    out_of: float | None = None
    is_anonymous: bool = False

    @cached_property
    def relations(self) -> list[str]:
        return self.rows["relation"].unique(maintain_order=True).to_list()

    @property
    def stored(self) -> list[str]:
        return [name for name in STORED[self.table] if name in self.rows.columns]

    @property
    def is_answer(self) -> pl.Expr:
        return pl.col("is_related" if self.table == "judgments" else "target_key").is_not_null()

    def with_codes(self, codes: Codes) -> "Batch":
        """With the subjects as they are stored, and no name or address left."""
        if self.table == "loaded_weights":
            return self
        answer = "is_related" if self.table == "judgments" else "target_key"
        return replace(self, rows=codes.applied(self.rows, answer))


def with_relation(table: Table, rows: pl.DataFrame, settings: NormSettings) -> pl.DataFrame:
    given = match_key(settings.relation or "") or None
    if "relation" not in rows.columns or rows["relation"].null_count() == len(rows):
        if not given:
            raise KotokuraError(
                f"{table.path} does not say which relation was asked about. Add --relation, as in"
                " --relation associativity."
            )
        return rows.with_columns(relation=pl.lit(given))
    rows = rows.with_columns(relation=keys_of(rows["relation"]).fill_null(pl.lit(given, pl.String)))
    table.refuse(rows, pl.col("relation").is_null(), "the relation is blank")
    if given and not settings.questions:
        other = pl.col("relation") != given
        table.refuse(rows, other, "the relation is {relation}, not the one that --relation gives")
    return rows


def check_answers(table: Table, count: SupportsInt) -> None:
    check_size(table.path, int(count), limits.ANSWERS, "responses or judgments in a file")
