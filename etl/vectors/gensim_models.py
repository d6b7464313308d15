"""Reads a gensim pickle or a fastText `.bin`, through gensim."""

import re
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kotokura.etl.vectors import locating
from kotokura.etl.vectors.storing import Rows
from kotokura.etl.vectors.subwords import with_trained_ngrams
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.errors import counted

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
# Early versions begin with the settings: six small numbers, then the kinds of loss and of model.
_EARLY_FASTTEXT = re.compile(rb"(?:..\0\0){6}[\1-\3]\0\0\0[\1-\3]\0\0\0", re.S)
# Later versions put the magic number and a version number before the settings.
_FASTTEXT_VERSION_BYTES = 8
# Four numbers of the header: dimensions, rows for n-grams, words and labels.
_FASTTEXT_SIZES = struct.Struct("<i28xi24xii")
_BYTES_PER_NUMBER = 4
_WORDS_PER_BLOCK = 20_000


def is_fasttext(start: bytes) -> bool:
    return start.startswith(_FASTTEXT_MAGIC) or bool(_EARLY_FASTTEXT.match(start))


def read_model(path: Path, kind: str, scratch: Path | None) -> Any:
    """The model's `KeyedVectors`. `scratch` is where it may be unpacked."""
    from gensim.models import KeyedVectors, fasttext

    matrices = locating.matrices_beside(path) if kind == "gensim" else []
    read = fasttext.load_facebook_vectors if kind == "fasttext" else KeyedVectors.load
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        unpacked = locating.on_disk(path, matrices, Path(folder))
        if kind == "fasttext" and _is_cut_short(unpacked):
            raise KotokuraError(f"{path} is cut short. Download or copy it again.")
        try:
            # Absolute, because gensim would take some relative names for URLs.
            loaded = read(str(unpacked.resolve()))
            vectors = getattr(loaded, "wv", loaded)
            if len(vectors.index_to_key) > len(vectors.vectors):
                raise ValueError("more words than vectors")
        except MemoryError:
            raise
        except NotImplementedError as error:
            message = f"gensim cannot read {path}: {error}. Load its .vec file."
            raise KotokuraError(message) from error
        except Exception as error:  # A damaged file can raise any exception in gensim.
            raise KotokuraError(f"{path} is not a whole {kind} model: {error!r}") from error
    return vectors


def _is_cut_short(fasttext: Path) -> bool:
    """Checked first, because gensim never returns from a file that ends inside a word."""
    with fasttext.open("rb") as file:
        has_version = file.read(_FASTTEXT_VERSION_BYTES).startswith(_FASTTEXT_MAGIC)
        file.seek(_FASTTEXT_VERSION_BYTES if has_version else 0)
        header = file.read(_FASTTEXT_SIZES.size)
    if len(header) < _FASTTEXT_SIZES.size:
        return True
    dimensions, ngrams, words, labels = _FASTTEXT_SIZES.unpack(header)
    matrix_bytes = _BYTES_PER_NUMBER * dimensions * (words + ngrams)
    return not labels and fasttext.stat().st_size < matrix_bytes


def rows_of(vectors: Any, limit: int | None, asked: list[str], notes: list[str]) -> Iterator[Rows]:
    """The model's own words, then those `asked` words that its n-grams can supply."""
    rows = [row for row, key in enumerate(vectors.index_to_key) if key is not None]
    vocabulary = [str(vectors.index_to_key[row]) for row in rows]
    rows, words = rows[:limit], vocabulary[:limit]
    for first in range(0, len(rows), _WORDS_PER_BLOCK):
        block = slice(first, first + _WORDS_PER_BLOCK)
        yield words[block], vectors.vectors[rows[block]]
    has_ngrams = bool(getattr(vectors, "bucket", 0))
    if not has_ngrams:
        return
    known = set(words)
    unseen = [word for word in asked if word not in known]
    trained = set(with_trained_ngrams(unseen, vocabulary, vectors.min_n))
    supplied = [word for word in unseen if word in trained or word in vectors.key_to_index]
    if supplied:
        yield supplied, vectors[supplied]
    if unknown := sorted(set(unseen) - set(supplied)):
        notes.append(
            f"Left {counted(len(unknown), 'word')} unknown, such as {unknown[0]}: it shares no"
            f" n-gram of {vectors.min_n} characters with a word that the model was trained on."
        )
