"""The corpus as trainers read it: integers in a memory-mapped file."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotokura.warehouse import KotokuraError, Warehouse, advice

# gensim ignores what comes after this many words of a sentence, so longer ones are cut up.
_LONGEST_SENTENCE = 10_000
_TOO_RARE = -1


@dataclass(frozen=True)
class TrainingText:
    """`tokens` are indexes into `counts`, which has the commonest word first.

    Sentence i is `tokens[starts[i]:starts[i + 1]]`. In an experiment, `counts` ends with
    copies of words, and `originals` has the word for each copy.
    """

    counts: dict[str, int]
    tokens: NDArray[np.int32]
    starts: NDArray[np.int64]
    originals: dict[str, str] = field(default_factory=dict)


def read_training_text(warehouse: Warehouse, min_count: int, folder: Path) -> TrainingText:
    vocabulary = warehouse.arrow(
        "SELECT word_id, word, occurrences FROM word_frequencies WHERE occurrences >= ?"
        " ORDER BY rank",
        [min_count],
    )
    if len(vocabulary) < 2:
        raise KotokuraError(
            f"Fewer than two words occur {min_count} times. Load more text, or lower"
            f" {advice.option_name('min_count')}."
        )
    token_of = np.full(warehouse.value("SELECT count(*) FROM words"), _TOO_RARE, np.int32)
    token_of[vocabulary["word_id"].to_numpy()] = np.arange(len(vocabulary))
    written = 0
    with (folder / "tokens").open("wb") as tokens, (folder / "starts").open("wb") as starts:
        for rows in warehouse.batches("SELECT word_ids FROM sentences", rows=50_000):
            found = token_of[rows["word_ids"].flatten().to_numpy()]
            is_kept = found != _TOO_RARE
            sentence_numbers = pc.list_parent_indices(rows["word_ids"]).to_numpy()[is_kept]
            starts.write((written + _sentence_starts(sentence_numbers)).tobytes())
            tokens.write(found[is_kept].tobytes())
            written += len(sentence_numbers)
        starts.write(np.int64(written).tobytes())
    counts = zip(vocabulary["word"].to_pylist(), vocabulary["occurrences"].to_pylist(), strict=True)
    return TrainingText(
        dict(counts),
        np.asarray(np.memmap(folder / "tokens", np.int32, "r")),
        np.asarray(np.memmap(folder / "starts", np.int64, "r")),
    )


def _sentence_starts(sentence_numbers: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where sentences start, given each token's sentence: 0 0 2 2 2 3 gives 0 2 5.

    A sentence that is too long gets a further start after every `_LONGEST_SENTENCE` tokens.
    """
    starts = np.flatnonzero(np.diff(sentence_numbers, prepend=-1))
    lengths = np.diff(starts, append=len(sentence_numbers))
    is_too_long = lengths > _LONGEST_SENTENCE
    cuts = [
        start + np.arange(_LONGEST_SENTENCE, length, _LONGEST_SENTENCE)
        for start, length in zip(starts[is_too_long], lengths[is_too_long], strict=True)
    ]
    return np.sort(np.concatenate([starts, *cuts]))
