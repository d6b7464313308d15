"""Loads vectors that were trained elsewhere."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from kotokura.etl.naming.retrievers import claim_names
from kotokura.etl.reading import files
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.vectors import formats, gensim_models, locating, storing
from kotokura.etl.vectors.settings import ImportSettings
from kotokura.etl.vectors.storing import Rows
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse, advice

_SENTENCE = "sentence-transformers"
# Enough of a file to tell its format.
_BYTES_EXAMINED = 1 << 20
# How a pickle of protocol 2 to 5 starts.
_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_WORDS_PER_ENCODING = 4096


def load_vectors(
    warehouse: Warehouse,
    source: str | Path,
    name: str,
    settings: ImportSettings = ImportSettings(),
    *,
    trust_pickle: bool = False,
    replace: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """`source` is a vector file, or a sentence-transformers model's folder or hub name."""
    path = Path(source).expanduser()
    if _is_sentence_model(path, str(source)):
        file, kind = path, _SENTENCE
    else:
        file = locating.model_file(files.one_file(path))
        kind = _kind(file)
    if kind == "gensim" and not trust_pickle:
        raise KotokuraError(
            f"{path} is a gensim pickle, and opening one runs code. If you trust whoever made it,"
            f" add {advice.option(trust_pickle=True)}."
        )
    sources = _sources(path, file, kind)
    if not sources:
        # A name on the hub may stand for other weights tomorrow.
        sources = [Source(str(source), str(source), is_vague=True)]
    notes: list[str] = []
    asked = storing.words_asked(warehouse) if kind in (_SENTENCE, "fasttext", "gensim") else []
    if kind in (_SENTENCE, "fasttext"):
        digest = hashlib.sha256("\n".join(asked).encode()).hexdigest()
        sources.append(Source("the warehouse's words", digest))

    def blocks() -> Iterator[Rows]:
        if kind == _SENTENCE:
            yield from _encode(str(source), asked[: settings.limit], warehouse.threads)
        elif kind in ("fasttext", "gensim"):
            vectors = gensim_models.read_model(file, kind, warehouse.scratch)
            yield from gensim_models.rows_of(vectors, settings.limit, asked, notes)
        else:
            read = formats.read_binary if kind == "word2vec binary" else formats.read_text
            with files.opened(file) as stream:
                yield from read(stream, str(file), settings, notes)

    def work(step_id: int) -> Iterator[str]:
        claim_names(warehouse, [name])
        total = len(asked[: settings.limit]) if kind == _SENTENCE else settings.limit
        rows = _with_progress(blocks(), total, progress)
        yield from storing.store(warehouse, step_id, storing.Model(name, name, kind), rows)
        yield from notes
        yield from warehouse.column(
            "SELECT caveat FROM pair_coverage WHERE model = ? AND pair_set = 'negation'"
            " AND caveat IS NOT NULL",
            [name],
        )

    step = Step("model", name, tuple(sources), settings, rules=rules.loading("model"))
    return warehouse.run(step, work, replace=replace)


def _with_progress(blocks: Iterator[Rows], total: int | None, progress: Progress) -> Iterator[Rows]:
    done = 0
    progress("Loading vectors", done, total)
    for words, matrix in blocks:
        yield words, matrix
        done += len(words)
        progress("Loading vectors", done, total)


def _is_sentence_model(path: Path, source: str) -> bool:
    if path.is_dir():
        if not any((path / each).exists() for each in ("modules.json", "config.json")):
            raise KotokuraError(f"{path} is a folder, but not a sentence-transformers model.")
        return True
    if path.exists() or files.archive_of(path):
        return False
    # A mistyped path must not be sent to the hub. So what looks like a path is never a hub name.
    is_file_name = path.suffix.lstrip(".").isalpha() or path.parent.is_dir()
    if is_file_name or not _HUB_NAME.fullmatch(source):
        raise KotokuraError(f"There is no file or folder {path}.")
    return True


def _sources(named: Path, file: Path, kind: str) -> list[Source]:
    """The files that the model is read from. A name on the hub has none."""
    if kind == _SENTENCE:
        return [Source.of(each) for each in files.files_in([named])] if named.exists() else []
    # If the user named an archive, its digest already covers the matrices in it.
    matrices = locating.matrices_beside(file) if kind == "gensim" and file == named else []
    return [files.source_of(each) for each in [named, *matrices]]


def _kind(file: Path) -> str:
    with files.content(file) as content:
        if content.kind != "plain":
            raise KotokuraError(
                f"{file} is a table or a document. Save the vectors as text: on each line a word"
                " and its numbers, with spaces between them."
            )
        start = content.stream.read(_BYTES_EXAMINED)
    if gensim_models.is_fasttext(start):
        return "fasttext"
    if _PICKLE.match(start):
        return "gensim"
    return "word2vec binary" if formats.is_binary(start) else "text"


def _encode(model: str, words: list[str], threads: int) -> Iterator[Rows]:
    if not words:
        raise KotokuraError(
            "A sentence model encodes the warehouse's words, and it has none yet. Load a corpus,"
            " pairs or a study first."
        )
    try:
        import torch
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise KotokuraError(
            f"{model} is no vector file. To load it as a sentence-transformers model, run in"
            " kotokura's folder: pip install '.[sentence]'"
        ) from error
    torch.set_num_threads(threads)
    try:
        encoder = SentenceTransformer(model, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise KotokuraError(f"Cannot load the sentence model {model}: {error}") from error
    for first in range(0, len(words), _WORDS_PER_ENCODING):
        block = words[first : first + _WORDS_PER_ENCODING]
        yield block, encoder.encode(block, batch_size=256, show_progress_bar=False)
