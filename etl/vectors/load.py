"""Loads vectors that were trained elsewhere."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kotokura.etl.naming.retrievers import claim_names
from kotokura.etl.reading import files
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.vectors import (
    excerpts,
    formats,
    gensim_models,
    in_context,
    locating,
    sentence_models,
    storing,
)
from kotokura.etl.vectors.phrases import with_spaces
from kotokura.etl.vectors.settings import ContextSettings, ImportSettings
from kotokura.etl.vectors.storing import Rows
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse, advice
from kotokura.warehouse.advice import SOURCE
from kotokura.warehouse.steps import CORPUS

_SENTENCE = sentence_models.TRAINER
# Enough of a file to tell its format.
_BYTES_EXAMINED = 1 << 20
# How a pickle of protocol 2 to 5 starts.
_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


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
    if _is_pretrained(path, str(source)):
        file, kind = path, _SENTENCE
    else:
        file = locating.model_file(files.one_file(path))
        kind = _kind(file)
    if kind == "gensim" and not trust_pickle:
        raise KotokuraError(
            f"{path} is a gensim pickle, and opening one runs code. If you trust whoever made it,"
            f" add {advice.option(trust_pickle=True)}."
        )
    if settings.prompt is not None and kind != _SENTENCE:
        raise KotokuraError(
            f"{path} holds finished vectors. {advice.option_name('prompt')} is for sentence models."
        )
    sources = _pretrained_sources(path) if kind == _SENTENCE else _file_sources(path, file, kind)
    notes: list[str] = []
    asked = storing.words_asked(warehouse) if kind in (_SENTENCE, "fasttext", "gensim") else []
    if kind in (_SENTENCE, "fasttext"):
        sources.append(_words_source(asked))

    def blocks(step_id: int) -> Iterator[Rows]:
        if kind == _SENTENCE:
            model, words = path.as_posix(), asked[: settings.limit]
            yield from sentence_models.encode(
                warehouse, step_id, model, name, words, settings.prompt
            )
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
        rows = _with_progress(with_spaces(warehouse, blocks(step_id), notes), total, progress)
        yield from storing.store(warehouse, step_id, storing.Model(name, name, kind), rows)
        yield from notes
        yield from warehouse.column(
            "SELECT caveat FROM pair_coverage WHERE model = ? AND pair_set = 'negation'"
            " AND caveat IS NOT NULL",
            [name],
        )

    step = Step("model", name, tuple(sources), settings, rules=rules.loading("model"))
    return warehouse.run(step, work, replace=replace)


def load_in_context(
    warehouse: Warehouse,
    source: str | Path,
    name: str,
    settings: ContextSettings,
    *,
    replace: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """`source` is the folder or hub name of a masked or causal model."""
    path = Path(source).expanduser()
    if not _is_pretrained(path, str(source)):
        raise KotokuraError(
            f"{path} is a file. {advice.option(in_context=True)} needs a model's folder or hub"
            " name."
        )
    if warehouse.find(*CORPUS) is None:
        raise KotokuraError(
            "There is no corpus whose sentences the model could read. Run"
            f" {advice.command('load corpus', SOURCE)}."
        )
    vocabulary = excerpts.vocabulary(warehouse, settings.limit)
    sources = (*_pretrained_sources(path), _words_source(vocabulary.words.values()))

    def work(step_id: int) -> Iterator[str]:
        model = path.as_posix()
        yield from in_context.read(warehouse, step_id, model, name, vocabulary, settings, progress)

    step = Step("model", name, sources, settings, (CORPUS,), rules.loading("model"))
    return warehouse.run(step, work, replace=replace)


def _with_progress(blocks: Iterator[Rows], total: int | None, progress: Progress) -> Iterator[Rows]:
    done = 0
    progress("Loading vectors", done, total)
    for words, matrix in blocks:
        yield words, matrix
        done += len(words)
        progress("Loading vectors", done, total)


def _is_pretrained(path: Path, source: str) -> bool:
    """Whether it is a model's folder or hub name, and not a file of vectors."""
    if path.is_dir():
        if not any((path / each).exists() for each in ("modules.json", "config.json")):
            raise KotokuraError(f"{path} is a folder, but not a model: it has no config.json.")
        return True
    if path.exists() or files.archive_of(path):
        return False
    # A mistyped path must not be sent to the hub. So what looks like a path is never a hub name.
    is_file_name = path.suffix.lstrip(".").isalpha() or path.parent.is_dir()
    if is_file_name or not _HUB_NAME.fullmatch(source):
        problem = f"There is no file or folder {path}."
        if source == path.stem:
            problem += " A name on the hub has two parts, as in openai-community/gpt2."
        raise KotokuraError(problem)
    return True


def _pretrained_sources(named: Path) -> list[Source]:
    if named.exists():
        return [Source.of(each) for each in files.files_in([named])]
    # A name on the hub may stand for other weights tomorrow.
    return [Source(named.as_posix(), named.as_posix(), is_vague=True)]


def _words_source(words: Iterable[str]) -> Source:
    return Source("the warehouse's words", hashlib.sha256("\n".join(words).encode()).hexdigest())


def _file_sources(named: Path, file: Path, kind: str) -> list[Source]:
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
