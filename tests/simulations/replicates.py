"""Passes generated ranks through the package's views, a chunk of replicates at a time."""

import zlib
from functools import cache

import numpy as np
import pyarrow as pa

from tests.simulations.rates import REPLICATES, Rates, empty_warehouse

MOST_CHUNKS = 400
QUESTIONS_PER_CHUNK = 500_000


@cache
def _warehouse():
    connection = empty_warehouse()
    connection.execute("SET threads = 1")
    return connection


def rates_by_test(name, chunk, truths, judged=REPLICATES):
    """The rates of each test in `truths`, once all have been judged often enough.

    `chunk(connection, random)` stores some replicates, and returns a query for their test, low and
    high. What it stores is rolled back. `name` seeds the random numbers.
    """
    connection, random = _warehouse(), np.random.default_rng(zlib.crc32(name.encode()))
    ends = {test: np.empty((0, 2)) for test in truths}
    for _ in range(MOST_CHUNKS):
        connection.begin()
        try:
            rows = connection.execute(chunk(connection, random)).fetchall()
        finally:
            connection.rollback()
        for test in truths:
            found = np.array([row[1:] for row in rows if row[0] == test], float)
            ends[test] = np.concatenate([ends[test], found.reshape(-1, 2)])
        if all(np.isfinite(each).all(axis=1).sum() > judged for each in ends.values()):
            break
    return {test: Rates.of(*ends[test].T, truth) for test, truth in truths.items()}


def chunk_size(questions):
    """How many replicates to store at once, if each has this many questions."""
    return min(max(QUESTIONS_PER_CHUNK // questions, 1), 512)


def store(connection, statement, **columns):
    """Runs a statement that reads the arrays as the columns of `generated`."""
    flat = np.broadcast_arrays(*columns.values())
    connection.register("generated", pa.table([each.ravel() for each in flat], list(columns)))
    connection.execute(statement)
    connection.unregister("generated")


def question_columns(ranks):
    """The columns replicate, asked, example and rank. A pair is never its own example.

    Each replicate has pair ids of its own.
    """
    replicates, asked_pairs, pairs = ranks.shape
    asked, example = np.nonzero(~np.eye(asked_pairs, pairs, dtype=bool))
    replicate = np.arange(replicates, dtype=np.int32)[:, None]
    return {
        "replicate": replicate,
        "asked": replicate * pairs + asked.astype(np.int32),
        "example": replicate * pairs + example.astype(np.int32),
        "rank": ranks[:, asked, example],
    }


def store_pairs(connection, replicates, pairs):
    """A pair set for each replicate, named by its number."""
    connection.execute(
        "INSERT INTO word_pairs (step_id, pair_id, pair_set, word, answer)"
        " SELECT 0, id, id // ?, id, id FROM range(?) AS ids (id)",
        [pairs, replicates * pairs],
    )
