"""Has every retriever rank words for every stimulus, and stores the rankings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotokura.etl.naming import retrievers
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import KotokuraError, Outcome, Step, Warehouse, advice
from kotokura.warehouse.steps import CORPUS, Input

# Stimuli per pass over a retriever. Their shortlists take 25 kB each, and more with spellings.
_PASS = 10_000

# `head` is the position of the retriever's earliest spelling of the same word.
_WORDS = """
    WITH own AS (FROM retriever_words WHERE retriever = $retriever),
    spelled AS (SELECT *, $study AS study FROM candidates_among('own'))
    SELECT position, is_candidate, word_key, min(position) OVER (PARTITION BY word_key) AS head
    FROM with_word_key('spelled')
    ORDER BY position
"""
_STIMULI = """
    WITH spelled AS (SELECT study, stimulus_key AS match_key FROM study_stimuli WHERE study = ?)
    SELECT DISTINCT word_key FROM with_word_key('spelled') ORDER BY word_key
"""


@dataclass(frozen=True)
class _Order:
    seed: int


def run_retrieval(
    warehouse: Warehouse,
    studies: Sequence[str] = (),
    names: Sequence[str] = (),
    *,
    seed: int = 1,
    replace: bool = False,
    progress: Progress = silent,
) -> list[Outcome]:
    """By default every study and retriever. `seed` fixes a thesaurus's random order."""
    stored = warehouse.column("SELECT DISTINCT study FROM batches ORDER BY 1")
    if not stored:
        raise KotokuraError(f"There is no study yet. See {advice.help_for('load recollection')}.")
    if unknown := sorted(set(studies) - set(stored)):
        raise KotokuraError.unknown("study", unknown[0], stored)
    outcomes = []
    for study in dict.fromkeys(studies or stored):
        for retriever, kind, its_step in retrievers.choose(warehouse, names):
            inputs = [its_step, *(Input(each, study) for each in ("study", "stimuli", "groups"))]
            if kind == "model":
                # Inflected words are not candidates, and the corpus says which those are.
                inputs.append(CORPUS)
            step = Step(
                "retrieval",
                f"{study}/{retriever}",
                settings=_Order(seed) if kind == "thesaurus" else None,
                inputs=tuple(inputs),
                rules=rules.computing("retrieval"),
            )
            work = partial(_retrieve, warehouse, study, retriever, kind, seed, progress)
            outcomes.append(warehouse.run(step, work, replace=replace))
    return outcomes


def _retrieve(
    warehouse: Warehouse,
    study: str,
    retriever: str,
    kind: str,
    seed: int,
    progress: Progress,
    step_id: int,
) -> Iterator[str]:
    progress(f"Retrieving with {retriever}", 0, None)
    # Imported late, so that reusing stored rankings does not wait for numba.
    from kotokura.etl.retrieval import ranking
    from kotokura.etl.retrieval.groups import Groups
    from kotokura.etl.retrieval.shortlist import RETRIEVED

    words = warehouse.arrow(_WORDS, {"retriever": retriever, "study": study})
    positions = words["position"].to_numpy().astype(np.int64)
    is_candidate = np.zeros(positions[-1] + 1, bool)
    is_candidate[positions] = words["is_candidate"].to_numpy()
    heads = np.arange(len(is_candidate))
    heads[positions] = words["head"].to_numpy()
    groups = Groups(heads)
    stimuli = warehouse.arrow(_STIMULI, [study])[0]
    is_stimulus = pc.is_in(words["word_key"], stimuli.combine_chunks()).to_numpy()
    is_head = heads[positions] == positions
    known = np.flatnonzero(is_stimulus & is_head)

    def store(keys: pa.Array, lists: tuple[pa.Array, pa.Array], *, is_known: bool) -> None:
        ranked_positions, scores = lists
        rows = {
            "study": pa.repeat(study, len(keys)),
            "retriever": pa.repeat(retriever, len(keys)),
            "is_known": pa.repeat(is_known, len(keys)),
            "stimulus_key": keys,
            "positions": ranked_positions,
            "scores": scores,
        }
        warehouse.insert("rankings", step_id, pa.table(rows))

    def report(position: float) -> None:
        progress(f"Retrieving with {retriever}", position, len(is_candidate))

    per_pass = max(_PASS * RETRIEVED // groups.depth, 1)
    for first in range(0, len(known), per_pass):
        rows = known[first : first + per_pass]
        asked = positions[rows]
        if kind == "thesaurus":
            lists = ranking.by_category(warehouse, retriever, asked, groups, seed)
        elif kind == "dictionary":
            lists = ranking.by_definition(warehouse, retriever, asked, groups, report)
        else:
            lists = ranking.by_vector(warehouse, retriever, asked, groups, is_candidate, report)
        store(words["word_key"].take(rows), lists, is_known=True)
    unknown = stimuli.filter(pc.invert(pc.is_in(stimuli, words["word_key"].combine_chunks())))
    empty_lists = pa.array([[]] * len(unknown), pa.list_(pa.int32()))
    store(unknown, (empty_lists, empty_lists), is_known=False)
    yield f"It knows {len(known):,} of {len(stimuli):,} stimuli."
