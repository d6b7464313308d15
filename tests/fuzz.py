"""Fuzzes the parsers. Run by hand, with atheris installed:

    python -m tests.fuzz corpus|vectors|norms [FOLDER OF SEEDS] -max_total_time=120

Each crash that it finds goes into `tests/etl/test_crashes.py`.
"""

import sys
import tempfile
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["kotokura"]):
    from kotokura.warehouse import KotokuraError
    from tests import parsers

TARGET = sys.argv.pop(1)
FOLDER = tempfile.TemporaryDirectory()


def parse(data):
    with suppress(KotokuraError):
        if TARGET == "vectors":
            parsers.read_vectors(data)
        elif TARGET == "corpus":
            parsers.read_corpus(data, ["input.txt", "input.csv"][len(data) % 2])
        else:
            parsers.read_norms(data, FOLDER.name, ["recollection", "relevancy"][len(data) % 2])


atheris.Setup(sys.argv, parse)
atheris.Fuzz()
