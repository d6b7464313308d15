"""Numbers the words of the whole corpus, as batches come back from the workers."""

from array import array

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotokura.etl.corpus.tokenizer import Tokenized


class Vocabulary:
    def __init__(self) -> None:
        self._rows: dict[str, int] = {}
        self._words: dict[str, int] = {}
        self._analyses_of_word: list[int] = []
        self._word_ids, self._analyses = array("i"), array("H")
        self._counts = np.zeros(0, np.int64)
        self.sentences = 0

    def add(self, batch: Tokenized) -> pa.Table:
        """Count the batch, and return its rows for the table `sentences`."""
        known = self._rows
        rows = np.array(
            [known.get(each) or self._row(each) for each in batch.analyses.to_pylist()], np.intp
        )
        places, offsets = batch.sentences.values.to_numpy(), batch.sentences.offsets
        self._counts = np.pad(self._counts, (0, len(known) - len(self._counts)))
        np.add.at(self._counts, rows, np.bincount(places, minlength=len(rows)))
        first, self.sentences = self.sentences + 1, self.sentences + len(batch.sentences)
        word_ids, analyses = (np.asarray(each)[rows] for each in (self._word_ids, self._analyses))
        return pa.table(
            {
                "sentence_id": np.arange(first, self.sentences + 1),
                "document_id": batch.document_ids,
                "word_ids": pa.ListArray.from_arrays(offsets, word_ids[places]),
                "analyses": pa.ListArray.from_arrays(offsets, analyses[places]),
            }
        )

    def _row(self, description: str) -> int:
        if description not in self._rows:
            word_id = self._words.setdefault(description.partition("\t")[0], len(self._words))
            if word_id == len(self._analyses_of_word):
                self._analyses_of_word.append(0)
            self._word_ids.append(word_id)
            self._analyses.append(self._analyses_of_word[word_id])
            self._analyses_of_word[word_id] += 1
            self._rows[description] = len(self._rows)
        return self._rows[description]

    def words(self) -> pa.Table:
        counts = np.bincount(self._word_ids, self._counts).astype(np.int64)
        return pa.table(
            {"word_id": np.arange(len(counts)), "word": list(self._words), "occurrences": counts}
        )

    def analyses(self) -> pa.Table:
        fields = pc.split_pattern(pa.array(list(self._rows)), "\t")
        lemmas = pc.list_element(fields, 3)
        none = pa.scalar([], pa.list_(pa.string()))
        return pa.table(
            {
                "word_id": np.array(self._word_ids),
                "analysis": np.array(self._analyses),
                "pos": pc.list_element(fields, 1),
                "base": pc.list_element(fields, 2),
                "lemma": pc.list_element(fields, 4),
                "auxiliaries": pc.if_else(
                    pc.equal(lemmas, ""), none, pc.split_pattern(lemmas, " ")
                ),
                "occurrences": self._counts,
            }
        )
