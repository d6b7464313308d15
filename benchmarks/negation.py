"""The main job and its parts, beside the plain scripts."""

import bz2
import gzip
import shutil
import sys
from collections.abc import Iterator

from benchmarks.timing import DATA, WORK, Row, Timing, call, command, fresh, kotokura, median, plain
from kotokura import Warehouse, drop, run_analogies

WIKIPEDIA = DATA / "corpora/jawiki"


def wikipedia() -> str:
    """The warehouse that `build` leaves."""
    if not (WORK / "wiki.duckdb").exists():
        kotokura("wiki", "build", WIKIPEDIA)
    return "wiki"


def copy_of(db: str) -> str:
    shutil.copy(WORK / f"{db}.duckdb", WORK / "copy.duckdb")
    return "copy"


def build() -> Iterator[Row]:
    kotokura(fresh("demo"), "demo")  # Compiles the kernels, which happens once per installation.
    loop = plain("corpus", "wiki", *sorted(WIKIPEDIA.iterdir()))
    gensim = plain("train", "wiki", "cbow", 15)
    asking = plain("analogies", "wiki")
    whole = kotokura(fresh("wiki"), "build", WIKIPEDIA)
    yield Row("`build`, Wikipedia", whole, "the three plain scripts", loop + gensim + asking)
    loading = kotokura(fresh("parts"), "load", "corpus", WIKIPEDIA)
    yield Row("`load corpus`, Wikipedia", loading, "`parseToNode` loop", loop)
    yield Row("`train`, CBOW", kotokura("parts", "train"), "gensim", gensim)
    one = kotokura("parts", "train", "--name", "one", "--threads", 1)
    yield Row("`train --threads 1`", one, "gensim on all cores", gensim)
    ours = kotokura("parts", "run", "analogies", "--model", "word2vec", "--pair-set", "negation")
    yield Row("`run analogies`, 9,900 questions", ours, "`most_similar` script", asking)
    loop_alone = float((WORK / "wiki.seconds").read_text())
    yield Row("`run_analogies` in Python", answering("parts"), "that script's loop", loop_alone)


def answering(db: str) -> Timing:
    with Warehouse.open(WORK / f"{db}.duckdb", write=True) as warehouse:

        def once() -> Timing:
            drop(warehouse, "analogies", "word2vec")
            return call(lambda: run_analogies(warehouse, model="word2vec", pair_set="negation"))

        return median(once, 5)


def trainers() -> Iterator[Row]:
    """Skip-gram, on text that the trainer was not tuned on."""
    works = gzip.decompress((DATA / "corpora/aozora/part-01.jsonl.gz").read_bytes())
    part = WORK / "aozora.jsonl"
    part.write_bytes(works[: works.index(b"\n", 15_000_000)])
    loop = plain("corpus", "aozora", part)
    yield Row(
        "`load corpus`, 15 MB of Aozora",
        kotokura(fresh("aozora"), "load", "corpus", part),
        "`parseToNode` loop",
        loop,
    )
    ours = kotokura("aozora", "train", "--architecture", "skipgram", "--epochs", 1)
    yield Row(
        "`train`, skip-gram, one epoch of that",
        ours,
        "gensim",
        plain("train", "aozora", "skipgram", 1),
    )


def corpora() -> Iterator[Row]:
    """A real dump's pages, repeated to make 100 MB; and a small file."""
    xml = bz2.decompress((DATA / "corpora/formats/testdata_ja-closed.xml.bz2").read_bytes())
    first, last = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    pages = bz2.compress(xml[first:last])
    repeated = pages * (100_000_000 // len(xml))
    (WORK / "dump.xml.bz2").write_bytes(
        bz2.compress(xml[:first]) + repeated + bz2.compress(xml[last:])
    )
    shutil.rmtree(WORK / "extracted", ignore_errors=True)
    extracting = command(
        sys.executable, "-m", "wikiextractor.WikiExtractor", "dump.xml.bz2", "--json",
        "--no-templates", "--processes", 2, "-o", "extracted",
    )  # fmt: skip
    loop = plain("corpus", "dump", *sorted((WORK / "extracted").rglob("wiki_*")))
    ours = kotokura(fresh("dump"), "load", "corpus", "dump.xml.bz2")
    yield Row(
        "`load corpus`, raw dump", ours, "WikiExtractor and the loop", extracting.seconds + loop
    )
    small = DATA / "corpora/formats/wiki_00.json"
    ours = kotokura(fresh("small"), "load", "corpus", small)
    yield Row(
        "`load corpus`, 13 articles", ours, "`parseToNode` loop", plain("corpus", "small", small)
    )


def english() -> Iterator[Row]:
    files = sorted((DATA / "corpora/enwiki").iterdir())
    ours = kotokura(fresh("enwiki"), "load", "corpus", *files, "--language", "en")
    script = plain("english", "enwiki", *files)
    yield Row("`load corpus`, English Wikipedia", ours, "regular expressions on all cores", script)
