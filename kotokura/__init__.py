"""A DuckDB warehouse that shows where word vectors fail and why.

    with kotokura.Warehouse.open("my.duckdb", write=True) as warehouse:
        kotokura.build(warehouse, "texts/")
        print(kotokura.findings(warehouse))

Each command is a function here: `kotokura load corpus` is `load_corpus`, and its option
`--min-count` is the argument `min_count`.
"""

import os

import lazy_loader

__version__ = "0.2.0.dev0"

# The subpackages are the folders at the top of the repository. This folder has links to them for
# editors and type checkers. A clone on Windows may lack the links, so Python looks up there too.
if not os.path.isdir(os.path.join(__path__[0], "api")):  # noqa: PTH112, PTH118
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120

# Each name in `__init__.pyi` is imported at its first use, so that commands and workers start fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
