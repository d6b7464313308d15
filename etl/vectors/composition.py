"""Input vectors that are sums of parts.

For example, 書かない is the base 書く, plus the auxiliary ない, plus a part that is only its own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kotokura.etl.languages import language_of
from kotokura.etl.languages.given import GIVEN
from kotokura.etl.vectors.kernel import Network
from kotokura.etl.vectors.lanes import Floats, aligned
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.advice import option

# A composed word's own part learns this much more slowly than the parts it shares, so that it
# holds only what they cannot.
OWN_RATE = 0.1

# A kind (base, auxiliary or own) and a name.
Part = tuple[str, str]
Recipes = Mapping[str, Sequence[Part]]


def read_recipes(warehouse: Warehouse, min_count: int) -> Recipes:
    """The shared parts, as kind and name, of each word that the corpus's language composes."""
    language = language_of(warehouse)
    if language is GIVEN:
        raise KotokuraError(
            f"{option(compose=True)} needs the rules of a language, and this corpus was taken word"
            " for word."
        )
    rows = warehouse.rows(
        "SELECT word, pos, dictionary_form, auxiliaries FROM word_forms"
        " WHERE is_commonest AND word_occurrences >= ? ORDER BY word",
        [min_count],
    )
    recipes = {}
    for word, pos, base, auxiliaries in rows:
        endings = language.endings(word, pos, base, auxiliaries)
        if endings is not None:
            recipes[word] = [("base", base), *(("auxiliary", name) for name in endings)]
    return recipes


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
