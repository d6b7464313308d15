"""Loading vectors and word pairs that were made elsewhere."""

from kotokura.api.calls import public
from kotokura.api.values import Assignments, Paths, StrPath, as_paths, as_source, table_settings
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.vectors.settings import ImportSettings
from kotokura.report.results import Result
from kotokura.warehouse import Warehouse


@public
def load_vectors(
    warehouse: Warehouse,
    path: StrPath,
    *,
    name: str,
    limit: int | None = None,
    trust_pickle: bool = False,
    encoding: str | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> Result:
    """Load word2vec text or binary, GloVe, fastText, gensim or sentence-transformers vectors.

    `path` is a file, or a sentence model's folder or hub name. `limit` keeps only the first words.
    A gensim pickle can run code, so it is opened only with `trust_pickle`.
    """
    settings = ImportSettings(limit, encoding)
    warehouse.check_open(write=True)
    from kotokura.etl.vectors.load import load_vectors

    outcome = load_vectors(
        warehouse,
        as_source(path),
        name,
        settings,
        trust_pickle=trust_pickle,
        replace=replace,
        progress=progress,
    )
    return Result([outcome])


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
