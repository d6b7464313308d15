"""Match keys for whole columns."""

import polars as pl

from kotokura.etl.naming.keys import match_key

# As Python strings, words take five times as much memory. So only this many are converted at once.
_WORDS_PER_BLOCK = 100_000


def keys_of(words: pl.Series) -> pl.Series:
    distinct = words.drop_nulls().unique()
    keys = pl.Series(dtype=pl.String)
    for first in range(0, len(distinct), _WORDS_PER_BLOCK):
        block = distinct.slice(first, _WORDS_PER_BLOCK).to_list()
        keys.append(pl.Series(list(map(match_key, block)), dtype=pl.String))
    return words.replace_strict(distinct, keys, default=None, return_dtype=pl.String)


def with_keys(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Adds the match keys of these columns. Those of `target` are named `target_key`."""
    return rows.with_columns(keys_of(rows[column]).alias(f"{column}_key") for column in columns)


def first_spellings(words: pl.Series) -> pl.DataFrame:
    """One row per `match_key`, in order of appearance. `word` is the key's first spelling."""
    distinct = words.drop_nulls().unique(maintain_order=True)
    frame = pl.DataFrame({"word": distinct.str.strip_chars(), "match_key": keys_of(distinct)})
    return frame.unique("match_key", keep="first", maintain_order=True)
