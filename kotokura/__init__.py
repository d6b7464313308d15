"""A DuckDB warehouse that shows where word vectors fail and why.

    with kotokura.Warehouse.open("my.duckdb", write=True) as warehouse:
        kotokura.build(warehouse, "texts/")
        print(kotokura.findings(warehouse))

Each command is a function here: `kotokura load corpus` is `load_corpus`, and its option
`--min-count` is the argument `min_count`.
"""

import os

# The subpackages are the folders at the top of the repository. This folder has links to them for
# editors and type checkers. A clone on Windows may lack the links, so Python looks up there too.
if not os.path.isdir(os.path.join(__path__[0], "api")):  # noqa: PTH112, PTH118
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120

from kotokura.api.demo import demo
from kotokura.api.housekeeping import drop, status, upgrade
from kotokura.api.imports import load_pairs, load_vectors
from kotokura.api.negation import build, load_corpus, run_analogies, train
from kotokura.api.norms import exclude, load_recollection, load_relevancy, load_spellings
from kotokura.api.reading import Vectors, describe, explain, figure, findings, table, vectors
from kotokura.api.retrieval import load_definitions, load_thesaurus, run_retrieval
from kotokura.api.sharing import export
from kotokura.api.sheets import sheets_recollection, sheets_relevancy, sheets_stimuli
from kotokura.report.explanation import Explanation
from kotokura.report.findings import Finding, Findings
from kotokura.report.results import Result
from kotokura.report.status import Status
from kotokura.warehouse import KotokuraError, KotokuraWarning, Outcome, Warehouse

__version__ = "0.2.0.dev0"

__all__ = [
    "Explanation",
    "Finding",
    "Findings",
    "KotokuraError",
    "KotokuraWarning",
    "Outcome",
    "Result",
    "Status",
    "Vectors",
    "Warehouse",
    "__version__",
    "build",
    "demo",
    "describe",
    "drop",
    "exclude",
    "explain",
    "export",
    "figure",
    "findings",
    "load_corpus",
    "load_definitions",
    "load_pairs",
    "load_recollection",
    "load_relevancy",
    "load_spellings",
    "load_thesaurus",
    "load_vectors",
    "run_analogies",
    "run_retrieval",
    "sheets_recollection",
    "sheets_relevancy",
    "sheets_stimuli",
    "status",
    "table",
    "train",
    "upgrade",
    "vectors",
]
