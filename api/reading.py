"""Reading results: findings, explanations, tables, figures and vectors."""

import warnings
from typing import TYPE_CHECKING, NamedTuple

from kotokura.api.calls import public
from kotokura.report import explaining
from kotokura.report import findings as reported
from kotokura.report.explanation import Explanation
from kotokura.report.findings import Findings
from kotokura.warehouse import KotokuraError, KotokuraWarning, Warehouse, catalogue
from kotokura.warehouse.arguments import check_at_least
from kotokura.warehouse.catalogue import Filters

if TYPE_CHECKING:
    import altair as alt
    import numpy as np
    import polars as pl
    from gensim.models import KeyedVectors
    from numpy.typing import NDArray


class Vectors(NamedTuple):
    """A model's words, and an array with a row for each."""

    words: list[str]
    array: "NDArray[np.float32]"

    def __repr__(self) -> str:
        words, dimensions = self.array.shape
        return f"<Vectors of {words:,} words in {dimensions:,} dimensions>"

    def to_gensim(self) -> "KeyedVectors":
        """The same vectors as gensim's `KeyedVectors`."""
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.array.shape[1])
        keyed.add_vectors(self.words, self.array)
        return keyed


@public
def findings(
    warehouse: Warehouse,
    *,
    model: str | None = None,
    pair_set: str | None = None,
    method: str | None = None,
    study: str | None = None,
    relation: str | None = None,
) -> Findings:
    """Test the papers' claims: a sequence of `Finding`s, which prints as `kotokura report` does.

    The claims about analogies are tested by 3cosadd. For another `method` it prints only scores.
    """
    return reported.findings(warehouse, Filters(model, pair_set, method, study, relation))


@public
def explain(
    warehouse: Warehouse,
    word: str,
    other: str | None = None,
    *,
    model: str | None = None,
    pair_set: str | None = None,
    method: str | None = None,
) -> Explanation:
    """Say why a word's analogy succeeds or fails, and what experiments measured for it.

    `word` is either word of a pair, or any word of the corpus. With `other`, it compares the two.
    By default it is about the first model that was asked the pair by 3cosadd and has the words.
    """
    return explaining.explain(warehouse, word, other, Filters(model, pair_set, method))


@public
def table(
    warehouse: Warehouse,
    name: str,
    *,
    model: str | None = None,
    pair_set: str | None = None,
    method: str | None = None,
    study: str | None = None,
    relation: str | None = None,
    limit: int | None = None,
) -> "pl.DataFrame":
    """A table or view as a polars frame, in a fixed order. Its `to_pandas()` gives pandas.

    `describe` lists the names. A `limit` of 0 is no limit, as at the command line.
    """
    check_at_least("limit", limit, 0)
    import polars as pl

    rows = catalogue.select(warehouse, name, Filters(model, pair_set, method, study, relation))
    frame = pl.DataFrame((rows.limit(limit) if limit else rows).to_arrow_table())
    _warn_if_generated(warehouse, study)
    return frame


@public
def describe(warehouse: Warehouse, name: str | None = None) -> dict[str, str]:
    """What each table and view holds. With a `name`, what each column holds. Returns a dict."""
    return catalogue.descriptions(warehouse, name)


@public
def figure(
    warehouse: Warehouse,
    name: str,
    *,
    model: str | None = None,
    pair_set: str | None = None,
    method: str | None = None,
    study: str | None = None,
    relation: str | None = None,
) -> "alt.Chart | alt.LayerChart | alt.HConcatChart":
    """One of the report's figures, as an Altair chart that you can change and save.

    For analogies, `name` is matrix, sums, top-pairs, frequency, intersection, scores or layers.
    For experiments it is arms, occurrences or split. For a study it is relevancy, controls or
    precision.
    """
    from kotokura.report.figures import fonts, gallery

    filters = Filters(model, pair_set, method, study, relation)
    found = gallery.named(warehouse, [name], filters)
    if len(found) > 1:
        full_names = ", ".join(each.full_name for each in found)
        raise KotokuraError(f"Several figures are named {name}. Name one of: {full_names}.")
    fonts.register()  # So that the chart's own `save` can draw Japanese.
    return found[0].whole_chart(is_generated=gallery.notice(warehouse, filters) is not None)


@public
def vectors(warehouse: Warehouse, model: str | None = None) -> Vectors:
    """A model's words and vectors, as stored. `model` may be left out if there is only one."""
    from kotokura.etl.vectors.export import one_model, read_vectors

    found = Vectors(*read_vectors(warehouse, one_model(warehouse, model)))
    _warn_if_generated(warehouse)
    return found


def _warn_if_generated(warehouse: Warehouse, study: str | None = None) -> None:
    """A frame or an array has no place for the notice that a report has."""
    if notice := catalogue.generated_notice(warehouse, study):
        # Level 4 is the user's line, above the public function and its decorator.
        warnings.warn(notice, KotokuraWarning, stacklevel=4)
