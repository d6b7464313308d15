"""Loading vectors and word pairs that were made elsewhere."""

from typing import Any

from kotokura.api.calls import public
from kotokura.api.values import Assignments, Paths, StrPath, as_paths, as_source, table_settings
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.vectors.settings import ContextSettings, ImportSettings, Layer
from kotokura.report.results import Result
from kotokura.warehouse import KotokuraError, Warehouse, advice


@public
def load_vectors(
    warehouse: Warehouse,
    path: StrPath,
    *,
    name: str,
    limit: int | None = None,
    in_context: bool = False,
    layer: Layer | None = None,
    sentences: int | None = None,
    seed: int | None = None,
    prompt: str | None = None,
    trust_pickle: bool = False,
    encoding: str | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> Result:
    """Load word2vec text or binary, GloVe, fastText, gensim or sentence-transformers vectors.

    `path` is a file, or a model's folder or hub name. `limit` keeps only the first words.
    A gensim pickle can run code, so it is opened only with `trust_pickle`. A sentence model reads
    `prompt` before each word.

    With `in_context`, a model such as BERT or GPT-2 reads each word in 5 `sentences` of the corpus,
    chosen by `seed`. Each layer becomes a model, unless `layer` names one. It reads the words of
    the pairs and studies, and the 3,000 (or `limit`) commonest of the pairs' parts of speech.
    """
    of_context = _given(layer=layer, sentences=sentences, seed=seed)
    warehouse.check_open(write=True)
    from kotokura.etl.vectors import load

    if in_context:
        if unsuited := _given(prompt=prompt, encoding=encoding):
            option = advice.option_name(next(iter(unsuited)))
            raise KotokuraError(f"{option} does not go with {advice.option(in_context=True)}.")
        settings = ContextSettings(**_given(limit=limit), **of_context)
        outcome = load.load_in_context(
            warehouse, as_source(path), name, settings, replace=replace, progress=progress
        )
        return Result([outcome])
    if of_context:
        option = advice.option_name(next(iter(of_context)))
        raise KotokuraError(f"{option} needs {advice.option(in_context=True)}.")
    outcome = load.load_vectors(
        warehouse,
        as_source(path),
        name,
        ImportSettings(limit, encoding, prompt),
        trust_pickle=trust_pickle,
        replace=replace,
        progress=progress,
    )
    return Result([outcome])


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@public
def load_pairs(
    warehouse: Warehouse,
    paths: Paths,
    *,
    name: str | None = None,
    fold_case: bool = False,
    column: Assignments | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    replace: bool = False,
) -> Result:
    """Load BATS files, questions-words.txt, or a table of pairs or of questions.

    A table has the columns word and answer, or word1 to word4, and perhaps pair_set. `name` names
    a single set, or goes before the names of several. `fold_case` puts the words in lower case.
    """
    files = as_paths("paths", paths)
    table = table_settings(column, header, sheet, encoding)
    warehouse.check_open(write=True)
    from kotokura.etl.analogy.load import load_pairs

    outcomes = load_pairs(warehouse, files, table, name=name, fold_case=fold_case, replace=replace)
    return Result(outcomes)
