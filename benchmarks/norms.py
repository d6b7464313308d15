"""All of the Edinburgh Associative Thesaurus."""

from collections.abc import Iterator

from benchmarks.timing import DATA, WORK, Row, call, fresh, kotokura, median, plain, total
from benchmarks.vectors import generate
from kotokura.warehouse import Warehouse

EAT, MEN = DATA / "norms/tidy/eat_recollection.csv.gz", DATA / "norms/tidy/men_relevancy.csv"
VIEWS = ("recollection_counts", "weight_correlations", "relevancy_by_recollection", "gold_standard")


def eat() -> Iterator[Row]:
    ours = total(
        kotokura(fresh("eat"), "load", "recollection", EAT, "--study", "eat"),
        kotokura("eat", "load", "relevancy", MEN, "--study", "eat"),
        kotokura("eat", "export", *VIEWS, "--to", "eat"),
    )
    pandas = plain("norms", EAT, MEN)
    yield Row("Load EAT and MEN, and export four views", ours, "pandas script", pandas)
    with Warehouse.open(WORK / "eat.duckdb") as warehouse:
        ours = median(lambda: call(lambda: [warehouse.query(f"FROM {view}") for view in VIEWS]))
        words = warehouse.column("SELECT match_key FROM study_words WHERE match_key NOT LIKE '% %'")
    yield Row("Those views again, in Python", ours, "pandas script", pandas)
    kotokura("eat", "drop", "relevancy", "eat")
    model = generate("eat.bin", words, 100_000)
    kotokura("eat", "load", "vectors", model, "--name", "m")
    ours = total(kotokura("eat", "run", "retrieval"), kotokura("eat", "report", "retrieval_scores"))
    theirs = plain("retrieval", EAT, model) - plain("vectors", model)
    yield Row("Rank and score EAT against 100,000 words", ours, "gensim and pytrec_eval", theirs)
