"""The corpus as trainers read it: integers in a memory-mapped file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotokura.warehouse import KotokuraError, Warehouse

# gensim ignores what comes after this many words of a sentence, so longer ones are cut up.
_LONGEST_SENTENCE = 10_000


@dataclass(frozen=True)
class TrainingText:
    """`tokens` are places in `counts`, which has the commonest word first.

    Sentence i is `tokens[starts[i]:starts[i + 1]]`.
    """

    counts: dict[str, int]
    tokens: NDArray[np.int32]
    starts: NDArray[np.int64]


def read_training_text(warehouse: Warehouse, min_count: int, folder: Path) -> TrainingText:
    vocabulary = warehouse.arrow(
        "SELECT word_id, word, occurrences FROM word_frequencies WHERE occurrences >= ?"
        " ORDER BY rank",
        [min_count],
    )
    if len(vocabulary) < 2:
        raise KotokuraError(
            f"Fewer than two words occur {min_count} times. Load more text, or lower --min-count."
        )
    places = np.full(warehouse.value("SELECT count(*) FROM words"), -1, np.int32)
    places[vocabulary["word_id"].to_numpy()] = np.arange(len(vocabulary))
    written = 0
    with (folder / "tokens").open("wb") as tokens, (folder / "starts").open("wb") as starts:
        for rows in warehouse.batches("SELECT word_ids FROM sentences", rows=50_000):
            found = places[rows[0].flatten().to_numpy()]
            sentences = pc.list_parent_indices(rows[0]).to_numpy()[found >= 0]
            firsts = np.flatnonzero(np.diff(sentences, prepend=-1))
            ends = np.append(firsts[1:], len(sentences))
            cuts = [
                np.arange(firsts[long], ends[long], _LONGEST_SENTENCE)[1:]
                for long in np.flatnonzero(ends[: len(firsts)] - firsts > _LONGEST_SENTENCE)
            ]
            starts.write((written + np.sort(np.concatenate([firsts, *cuts]))).tobytes())
            tokens.write(found[found >= 0].tobytes())
            written += len(sentences)
        starts.write(np.int64(written).tobytes())
    counts = zip(vocabulary["word"].to_pylist(), vocabulary["occurrences"].to_pylist(), strict=True)
    return TrainingText(
        dict(counts),
        np.asarray(np.memmap(folder / "tokens", np.int32, "r")),
        np.asarray(np.memmap(folder / "starts", np.int64, "r")),
    )
