import json
import os
import subprocess
import sys

import numpy as np
import pytest

from kotokura.warehouse import definitions

MACRO_CALLS = [
    "neighbours('word2vec', '書く')",
    "analogy('word2vec', '読む', '読まない', '書く')",
    "concordance('書く')",
    "collocations('書く')",
    "intersection('書く', '書かない', words_before := 1, words_after := 1)",
    "compared_contexts('word_pairs')",
    "gold_standard_at(min_recollection := 3)",
    "retrieval_scores_at(relevancy_above := 0.7)",
    "sampled_intersections('word_pairs', seed := 2)",
    "diagnoses_for('word_pairs', ceiling_below := 0.9)",
]
# Counts the rows, and sums each column: numbers as they are, and all else by length.
SUMMARY = """
import duckdb, json, sys
offline = {"autoload_known_extensions": False}
connection = duckdb.connect(sys.argv[1], read_only=True, config=offline)
# A race between the threads of its hash aggregate can crash this release, as the manual says.
if duckdb.__version__ == "1.4.2":
    connection.execute("SET threads = 1")
found = {}
for name in json.loads(sys.argv[2]):
    rows = connection.sql(f"FROM {name}")
    sums = [f"sum(#{at})::DOUBLE" if kind.id in ("double", "bigint", "integer", "float")
            else f"sum(len(#{at}))::DOUBLE" if kind.id in ("varchar", "list") else f"count(#{at})"
            for at, kind in enumerate(rows.types, 1)]
    found[name] = connection.sql(f"SELECT count(*), {', '.join(sums)} FROM {name}").fetchall()[0]
print(json.dumps([duckdb.__version__, found]))
"""


def test_duckdb_1_4_gives_the_same_from_every_view_and_macro(experimented_file):
    if not (old := os.environ.get("KOTOKURA_OLD_DUCKDB")):
        pytest.skip("set KOTOKURA_OLD_DUCKDB to a Python that has only duckdb 1.4")
    names = json.dumps([*definitions.by_name("views"), *MACRO_CALLS])
    runs = [
        subprocess.run(
            [python, "-I", "-c", SUMMARY, experimented_file, names], capture_output=True, text=True
        )
        for python in (old, sys.executable)
    ]
    assert [run.stderr for run in runs] == ["", ""]
    (version, before), (_, now) = (json.loads(run.stdout.splitlines()[-1]) for run in runs)
    assert version.startswith("1.4.")
    for name in now:
        old_sums, new_sums = (np.array(each[name], float) for each in (before, now))
        assert old_sums == pytest.approx(new_sums, rel=1e-5, nan_ok=True), name


def test_everything_has_a_comment(warehouse):
    assert not warehouse.rows(
        "SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal"
        " AND comment IS NULL"
        " UNION ALL SELECT view_name, NULL FROM duckdb_views() WHERE NOT internal"
        " AND comment IS NULL"
        " UNION ALL SELECT table_name, NULL FROM duckdb_tables() WHERE comment IS NULL"
    )
