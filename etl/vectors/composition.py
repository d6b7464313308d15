"""Input vectors that are sums of parts.

For example, 書かない is the base 書く, plus the auxiliary ない, plus a part that is only its own.
"""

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

# A kind (base, auxiliary or own) and a name.
Part = tuple[str, str]
Recipes = Mapping[str, Sequence[Part]]


def read_recipes(warehouse: Warehouse, min_count: int) -> Recipes:
    """The shared parts, as kind and name, of each verb and adjective in the vocabulary."""
    rows = warehouse.rows(
        "SELECT word, dictionary_form, auxiliaries FROM word_forms"
        " WHERE is_commonest AND pos IN ('動詞', '形容詞') AND word_occurrences >= ? ORDER BY word",
        [min_count],
    )
    recipes = {}
    for word, base, auxiliaries in rows:
        auxiliary_parts = [("auxiliary", name) for name in _auxiliary_names(word, auxiliaries)]
        recipes[word] = [("base", base), *auxiliary_parts]
    return recipes


def _auxiliary_names(word: str, lemmas: list[str]) -> list[str]:
    """An inflected last auxiliary gets its ending added: 行かなく has ない-く.

    Without that, 行かなく would have the same parts as 行かない.
    """
    if not lemmas:
        return []
    *earlier, last = lemmas
    plain_endings = ("た", "だ") if last == "た" else (last,)
    if word.endswith(plain_endings):
        return lemmas
    return [*earlier, f"{last}-{word[-1]}"]


@dataclass(frozen=True)
class Composition:
    """`rows` says which row of the network's inputs each part is."""

    network: Network
    rows: dict[Part, int]
    dimensions: int

    @property
    def inputs(self) -> Floats:
        """The network's inputs without their columns of padding, which are always zero."""
        return self.network.inputs[:, : self.dimensions]

    def sums(self, *, without: str | None = None) -> Floats:
        """Each word's vector. `without` is a kind of part to leave out."""
        inputs = self.inputs.copy()
        inputs[[row for (kind, _), row in self.rows.items() if kind == without]] = 0
        return np.add.reduceat(inputs[self.network.parts], self.network.part_starts[:-1])


def compose(model: Any, recipes: Recipes) -> Composition:
    """Takes over a gensim model's initial weights. A word with no recipe has only its own part."""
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
                kind, _ = part
                scale = 1 if kind == "base" else 0
                extra.append(model.wv.vectors[row] * scale)
            parts.append(rows[part])
            rates.append(1.0)
        starts.append(len(parts))
    dimensions = model.wv.vector_size
    inputs = aligned(len(words) + len(extra), dimensions)
    np.concatenate(
        [model.wv.vectors, np.reshape(extra, (-1, dimensions))], out=inputs[:, :dimensions]
    )
    model.wv.vectors = model.syn1neg = None  # Frees gensim's copy of the weights.
    for word in recipes:
        rows["own", word] = model.wv.key_to_index[word]
        inputs[rows["own", word]] = 0
    network = Network(
        inputs=inputs,
        outputs=aligned(len(words), dimensions),
        part_starts=np.array(starts, np.int32),
        parts=np.array(parts, np.int32),
        part_rates=np.array(rates, np.float32),
    )
    return Composition(network, rows, dimensions)
