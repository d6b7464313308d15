"""Numbers the words of the whole corpus, as batches come back from the workers."""

from array import array

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kotokura.etl.corpus.tokenizer import Tokenized


class Vocabulary:
    """Builds the tables `words` and `word_analyses`.

    A word can have several analyses, numbered from 0. Each is one row of `word_analyses`.
    """

    def __init__(self) -> None:
        self._row_of_description: dict[str, int] = {}
        self._id_of_word: dict[str, int] = {}
        self._analyses_per_word: list[int] = []
        # Columns of `word_analyses`.
        self._word_ids = array("i")
        self._analysis_numbers = array("H")
        self._counts = np.zeros(0, np.int64)
        self.sentences = 0

    def add(self, batch: Tokenized) -> pa.Table:
        """Count the batch, and return its rows for the table `sentences`."""
        rows = self._rows_of(batch.analyses.to_pylist())
        places, offsets = batch.sentences.values.to_numpy(), batch.sentences.offsets
        new_rows = len(self._word_ids) - len(self._counts)
        self._counts = np.pad(self._counts, (0, new_rows))
        np.add.at(self._counts, rows, np.bincount(places, minlength=len(rows)))
        first_id = self.sentences + 1
        self.sentences += len(batch.sentences)
        word_ids = np.asarray(self._word_ids)[rows]
        analysis_numbers = np.asarray(self._analysis_numbers)[rows]
        return pa.table(
            {
                "sentence_id": np.arange(first_id, self.sentences + 1),
                **{name: batch.columns[name] for name in batch.columns.column_names},
                "word_ids": pa.ListArray.from_arrays(offsets, word_ids[places]),
                "analyses": pa.ListArray.from_arrays(offsets, analysis_numbers[places]),
            }
        )

    def _rows_of(self, descriptions: list[str]) -> NDArray[np.intp]:
        known = self._row_of_description
        rows = [known[each] if each in known else self._add_row(each) for each in descriptions]
        return np.array(rows, np.intp)

    def _add_row(self, description: str) -> int:
        word = description.partition("\t")[0]
        word_id = self._id_of_word.setdefault(word, len(self._id_of_word))
        is_new_word = word_id == len(self._analyses_per_word)
        if is_new_word:
            self._analyses_per_word.append(0)
        row = len(self._word_ids)
        self._row_of_description[description] = row
        self._word_ids.append(word_id)
        self._analysis_numbers.append(self._analyses_per_word[word_id])
        self._analyses_per_word[word_id] += 1
        return row

    def words(self) -> pa.Table:
        counts = np.bincount(self._word_ids, self._counts).astype(np.int64)
        return pa.table(
            {
                "word_id": np.arange(len(counts)),
                "word": list(self._id_of_word),
                "occurrences": counts,
            }
        )

    def analyses(self) -> pa.Table:
        fields = pc.split_pattern(pa.array(list(self._row_of_description)), "\t")
        # The order is that of `words.analysis`. Field 0 is the word.
        pos, base, auxiliaries, lemma = (pc.list_element(fields, at) for at in (1, 2, 3, 4))
        empty_list = pa.scalar([], pa.list_(pa.string()))
        return pa.table(
            {
                "word_id": np.array(self._word_ids),
                "analysis": np.array(self._analysis_numbers),
                "pos": pos,
                "base": base,
                "lemma": lemma,
                "auxiliaries": pc.if_else(
                    pc.equal(auxiliaries, ""), empty_list, pc.split_pattern(auxiliaries, " ")
                ),
                "occurrences": self._counts,
            }
        )
