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
from kotokura.warehouse.advice import option, option_name

PAIR = ("relation", "stimulus_key", "target_key")
_RAW = (*PAIR, "subject", "stimulus", "position", "target", "response_time", "time_unit")
# The columns that each warehouse table takes from a batch.
STORED = {
    "responses": (*_RAW, "cell"),
    "judgments": (*_RAW, "judgment", "is_related"),
    "loaded_weights": (*PAIR, "weight", "out_of", "responses"),
}


class NoAnswersError(KotokuraError):
    """A file that nobody filled in. If it is loaded together with other files, it is skipped."""


@dataclass(frozen=True)
class Batch:
    """The rows of one file, for the warehouse table named `table`.

    `rows` have the columns that are stored, and `stimulus` and `target` as they were written.
    `is_anonymous` means that the file has no column for the subject.
    """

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
        """Whether a row has an answer, and not a blank."""
        return pl.col(self._answer_column).is_not_null()

    @property
    def _answer_column(self) -> str:
        return "is_related" if self.table == "judgments" else "target_key"

    def with_codes(self, codes: Codes) -> "Batch":
        """A copy with the subjects as they are stored: names and addresses become codes."""
        if self.table == "loaded_weights":
            return self
        return replace(self, rows=codes.applied(self.rows, self._answer_column))


def with_relation(table: Table, rows: pl.DataFrame, settings: NormSettings) -> pl.DataFrame:
    """Gives every row a relation, from the file or else from the settings."""
    given = match_key(settings.relation or "") or None
    file_has_relation = "relation" in rows.columns and rows["relation"].null_count() < len(rows)
    if not file_has_relation:
        if not given:
            raise KotokuraError(
                f"{table.path} does not say which relation was asked about. Add"
                f" {option_name('relation')}, as in {option(relation='associativity')}."
            )
        return rows.with_columns(relation=pl.lit(given))
    rows = rows.with_columns(relation=keys_of(rows["relation"]).fill_null(pl.lit(given, pl.String)))
    table.refuse(rows, pl.col("relation").is_null(), "the relation is blank")
    if given and not settings.questions:
        table.refuse(
            rows,
            pl.col("relation") != given,
            f"the relation is {{relation}}, not the one that {option_name('relation')} gives",
        )
    return rows


def check_answers(table: Table, count: SupportsInt) -> None:
    """Refuses a file that would give more answers than the limit."""
    check_size(table.path, int(count), limits.ANSWERS, "responses or judgments in a file")
