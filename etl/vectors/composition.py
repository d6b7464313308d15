"""Input vectors as sums: a base form, each auxiliary, and a part of the word's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kotokura.etl.vectors.kernel import Network
from kotokura.etl.vectors.lanes import Floats, aligned
from kotokura.warehouse import Warehouse

# A composed word's own part learns this much more slowly than the parts it shares, so that it
# holds only what they cannot.
OWN_RATE = 0.1

Part = tuple[str, str]
Recipes = Mapping[str, Sequence[Part]]


def read_recipes(warehouse: Warehouse, min_count: int) -> Recipes:
    """The shared parts, as kind and name, of each verb and adjective in the vocabulary."""
    rows = warehouse.rows(
        "SELECT word, dictionary_form, auxiliaries FROM word_forms"
        " WHERE is_commonest AND pos IN ('動詞', '形容詞') AND word_occurrences >= ? ORDER BY word",
        [min_count],
    )
    return {
        word: [("base", base), *(("auxiliary", name) for name in _names(word, auxiliaries))]
        for word, base, auxiliaries in rows
    }


def _names(word: str, lemmas: list[str]) -> list[str]:
    """The last auxiliary shows its inflection, or 行かなく would have the parts of 行かない."""
    if not lemmas or word.endswith(("た", "だ") if lemmas[-1] == "た" else lemmas[-1]):
        return lemmas
    return [*lemmas[:-1], f"{lemmas[-1]}-{word[-1]}"]


@dataclass(frozen=True)
class Composition:
    """`rows` says which row of the network's inputs each part is."""

    network: Network
    rows: dict[Part, int]
    dimensions: int

    @property
    def inputs(self) -> Floats:
        """Without the columns that pad them, which stay zero."""
        return self.network.inputs[:, : self.dimensions]

    def sums(self, *, without: str | None = None) -> Floats:
        inputs = self.inputs.copy()
        inputs[[row for (kind, _), row in self.rows.items() if kind == without]] = 0
        return np.add.reduceat(inputs[self.network.parts], self.network.part_starts[:-1])


def compose(model: Any, recipes: Recipes) -> Composition:
    """Take over a gensim model's first weights. With no recipes, a word is only its own part."""
    words = model.wv.index_to_key
    rows: dict[Part, int] = {}
    starts, parts, rates = [0], [], []
    extra: list[Floats] = []
    for row, word in enumerate(words):
        parts.append(row)
        rates.append(OWN_RATE if word in recipes else 1.0)
        for part in recipes.get(word, ()):
            if part not in rows:
                rows[part] = len(words) + len(extra)
                # A base starts as gensim would start its commonest word; the rest start at zero.
                extra.append(model.wv.vectors[row] * (part[0] == "base"))
            parts.append(rows[part])
            rates.append(1.0)
        starts.append(len(parts))
    dimensions = model.wv.vector_size
    inputs = aligned(len(words) + len(extra), dimensions)
    np.concatenate(
        [model.wv.vectors, np.reshape(extra, (-1, dimensions))], out=inputs[:, :dimensions]
    )
    model.wv.vectors = model.syn1neg = None  # Frees them.
    for word in recipes:
        rows["own", word] = model.wv.key_to_index[word]
        inputs[rows["own", word]] = 0
    arrays = np.array(starts, np.int32), np.array(parts, np.int32), np.array(rates, np.float32)
    return Composition(Network(inputs, aligned(len(words), dimensions), *arrays), rows, dimensions)
