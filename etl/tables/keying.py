"""Match keys for whole columns."""

import polars as pl

from kotokura.etl.keys import match_key


def keys_of(words: pl.Series) -> pl.Series:
    distinct = words.drop_nulls().unique()
    keys = pl.Series(map(match_key, distinct.to_list()), dtype=pl.String)
    return words.replace_strict(distinct, keys, default=None, return_dtype=pl.String)


def with_keys(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Adds `<column>_key` for each."""
    return rows.with_columns(keys_of(rows[column]).alias(f"{column}_key") for column in columns)


def first_spellings(words: pl.Series) -> pl.DataFrame:
    """`word` and `match_key`, one row per key, in order of first appearance."""
    distinct = words.drop_nulls().unique(maintain_order=True)
    frame = pl.DataFrame({"word": distinct.str.strip_chars(), "match_key": keys_of(distinct)})
    return frame.unique("match_key", keep="first", maintain_order=True)
