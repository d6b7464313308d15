"""How each kind of retriever ranks words.

Stimuli are given as positions in the retriever, in rising order.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from kotokura.etl.retrieval.groups import Groups, Lists
from kotokura.etl.retrieval.shortlist import BLOCK, RETRIEVED, Longs, Shortlist
from kotokura.etl.vectors import storing
from kotokura.warehouse import Warehouse

Report = Callable[[float], None]

# Stimuli per shortlist, so that their scores for one block stay in the cache.
_SHARE = 512


def by_category(
    warehouse: Warehouse, lexicon: str, stimuli: Longs, groups: Groups, seed: int
) -> Lists:
    """Retrieves the words that share a category with the stimulus, in random order.

    A word has the categories of all its spellings. Each stimulus has its own random order, so
    its ranking does not depend on which other stimuli are asked.
    """
    entries = warehouse.arrow(
        "SELECT position, dense_rank() OVER (ORDER BY category) - 1 AS category"
        " FROM thesaurus_entries WHERE lexicon = ?",
        [lexicon],
    )
    heads = pa.array(groups.heads[entries["position"].to_numpy()])
    categories_of = _sparse(np.ones(len(entries), bool), heads, entries["category"])
    members_of = categories_of.T.tocsr()
    ranked = []
    for first in range(0, len(stimuli), _SHARE):
        share = stimuli[first : first + _SHARE]
        # A row for each stimulus, with the words that are in any of its categories.
        related = (categories_of[share] @ members_of).sorted_indices()
        related_words = np.split(related.indices, related.indptr[1:-1])
        for stimulus, words in zip(share, related_words, strict=True):
            others = words[words != stimulus]
            random = np.random.default_rng([seed, stimulus])
            ranked.append(random.choice(others, min(len(others), RETRIEVED), replace=False))
    no_scores = pa.array([[]] * len(ranked), pa.list_(pa.float32()))
    return pa.array(ranked, pa.list_(pa.int32())), no_scores


def by_definition(
    warehouse: Warehouse, lexicon: str, stimuli: Longs, groups: Groups, report: Report
) -> Lists:
    """Ranks by the cosine between definitions. A word that shares no term is not retrieved."""
    size = warehouse.value("SELECT count(*) FROM lexicon_words WHERE lexicon = ?", [lexicon])
    found = warehouse.arrow(
        "SELECT position, dense_rank() OVER (ORDER BY term) - 1 AS term, weight"
        " FROM definition_vectors WHERE lexicon = ? AND weight > 0",
        [lexicon],
    )
    vectors = _sparse(found["weight"].to_numpy(), found["position"], found["term"], size)
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    terms_per_word = np.diff(vectors.indptr)
    vectors.data /= np.repeat(lengths, terms_per_word)
    blocks = (
        (np.arange(first, min(first + BLOCK, size)), vectors[first : first + BLOCK].T.tocsr())
        for first in range(0, size, BLOCK)
    )

    def cosines(queries: Any, block: Any) -> Any:
        return (queries @ block).astype(np.float32).toarray()

    queries = vectors[groups.spellings_of(stimuli)]
    return _by_cosine(warehouse.threads, stimuli, groups, queries, blocks, cosines, 0, report)


def by_vector(
    warehouse: Warehouse,
    model: str,
    stimuli: Longs,
    groups: Groups,
    is_candidate: NDArray[np.bool_],
    report: Report,
) -> Lists:
    def blocks() -> Iterator[tuple[Longs, Any]]:
        for first, stored in storing.blocks(warehouse, model, rows=BLOCK):
            rows = np.flatnonzero(is_candidate[first : first + len(stored)])
            yield first + rows, storing.unit(stored[rows]).T

    queries = storing.vectors_at(warehouse, model, groups.spellings_of(stimuli).tolist())
    return _by_cosine(
        warehouse.threads, stimuli, groups, queries, blocks(), np.matmul, -np.inf, report
    )


def _sparse(values: NDArray[Any], rows: pa.Array, columns: pa.Array, height: int = 0) -> Any:
    from scipy.sparse import csr_array

    row_numbers, column_numbers = rows.to_numpy(), columns.to_numpy()
    shape = max(row_numbers.max(initial=0) + 1, height), column_numbers.max(initial=0) + 1
    return csr_array((values, (row_numbers, column_numbers)), shape).sorted_indices()


def _by_cosine(
    threads: int,
    stimuli: Longs,
    groups: Groups,
    queries: Any,
    blocks: Iterable[tuple[Longs, Any]],
    product: Callable[[Any, Any], Any],
    above: float,
    report: Report,
) -> Lists:
    """`queries` has a row for each spelling of the stimuli.

    Each block is the positions of some words, and a matrix with a column for each of them. A word
    is retrieved only if its score is greater than `above`.
    """
    spellings, depth = groups.spellings_of(stimuli), groups.depth
    shares = [
        (Shortlist(spellings[at : at + _SHARE], above, depth), queries[at : at + _SHARE])
        for at in range(0, len(spellings), _SHARE)
    ]

    def add(shortlist: Shortlist, own_queries: Any, positions: Longs, block: Any) -> None:
        shortlist.add(product(own_queries, block), positions)

    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        for positions, block in blocks:
            adding = [pool.submit(add, *share, positions, block) for share in shares]
            for future in adding:
                future.result()
            report(int(positions.max(initial=0)))
        lists = list(pool.map(Shortlist.lists, [shortlist for shortlist, _ in shares]))
    found, scores = (pa.chunked_array(column) for column in zip(*lists, strict=True))
    return groups.merged(stimuli, (found, scores))
