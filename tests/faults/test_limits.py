"""Input past a limit is refused, and input within the limits is read, in bounded memory."""

import gzip
from functools import cache

import pytest

from kotokura.etl.analogy.load import load_pairs
from kotokura.etl.reading import limits
from kotokura.etl.retrieval.lexicons import load_lexicon
from kotokura.warehouse import KotokuraError, Warehouse
from tests.faults.bombs import MEGABYTE, gzipped, ods, parquet, xlsb, xlsx, zstd_of
from tests.faults.capped import run_capped
from tests.samples import dump

CAPS = {"megabytes": 1500, "seconds": 180}
TABLE = "load thesaurus --name t"
PARQUET_TABLE = f"{TABLE} --column category=text"
CORPUS = "load corpus"
KEEP = "load corpus small.txt --keep-words"
PAIRS = "load pairs"
VECTORS = "load vectors --name v"

HEADER = "word,category\n"
STRAY = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
LETTERS = "a" * MEGABYTE
TALL_CELL = ('"', ((" " * 19_999 + "\n") * 50, 9), '"')

EXPANSION = "1,000 times its size"
TABLE_BYTES = "250,000,000 bytes in a table"
SHEET_CELLS = "8,000,000 cells on a sheet: it has 1,048,576 rows of 8 columns"
WORKBOOK_MEMORY = "1,200,000,000 bytes of memory"
CHARACTERS = "16,000,000 characters"
SENTENCE = "a sentence is over the limit of 2,000,000"


@cache
def plain_pages():
    return parquet(rows=20, size=MEGABYTE, groups=100, use_dictionary=False)


def repeats(**options):
    return parquet(rows=2000, size=MEGABYTE, **options)


def numbered(line, count):
    return "".join(map(line.format, range(count)))


# The file's name: the command, what makes the file, and what the message must say.
REFUSED = {
    "pages.parquet": (PARQUET_TABLE, plain_pages, EXPANSION),
    "pages-corpus.parquet": (CORPUS, plain_pages, EXPANSION),
    "repeats.parquet": (PARQUET_TABLE, repeats, EXPANSION),
    "repeats-corpus.parquet": (CORPUS, repeats, EXPANSION),
    "padded.parquet": (PARQUET_TABLE, lambda: repeats(noise=3 * MEGABYTE), TABLE_BYTES),
    "one-value.parquet": (
        PARQUET_TABLE,
        lambda: parquet(rows=1, size=50 * MEGABYTE),
        f"a text over the limit of {CHARACTERS}",
    ),
    "one-page.parquet": (
        CORPUS,
        lambda: parquet(
            rows=260, size=MEGABYTE, use_dictionary=False, data_page_size=1000 * MEGABYTE
        ),
        "pages over the limit of 250,000,000 bytes",
    ),
    "bomb.csv.zst": (TABLE, lambda: zstd_of(HEADER, "a,b\n", 300), EXPANSION),
    "bytes.csv.gz": (TABLE, lambda: gzipped(HEADER, (f"{LETTERS},b\n", 900)), TABLE_BYTES),
    "tiny-rows.csv.gz": (
        TABLE,
        lambda: gzipped(HEADER, ("a,b\n" * 250_000, 249)),
        "5,000,000 rows",
    ),
    "cells.csv.gz": (
        TABLE,
        lambda: gzipped(HEADER, (("a,b" + "," * 996 + "\n") * 1000, 249)),
        "30,000,000 cells",
    ),
    "columns.csv.gz": (TABLE, lambda: gzipped(HEADER, ("a," * 500_000, 15)), "16,384 columns"),
    "wide-header.csv": (
        "load recollection --study s --relation r",
        lambda: "subject" + numbered(",w{}", 16_000) + numbered("\n{},a", 100_000),
        "30,000,000 cells in a table: it has 100,000 rows of 16,001 columns",
    ),
    "late-line.csv.gz": (
        TABLE,
        lambda: gzipped(HEADER + "a,b\n" * 20_000 + "c,", (LETTERS, 30)),
        f"line 20002: the line is over the limit of {CHARACTERS}",
    ),
    "tall-row.csv.gz": (
        TABLE,
        lambda: gzipped(
            "word,category,x,y\n" + "a,b\n" * 999 + "a,b,", *TALL_CELL, ",", *TALL_CELL
        ),
        f"line 1001: the row is over the limit of {CHARACTERS}",
    ),
    "tall-corpus.csv.gz": (
        CORPUS,
        lambda: gzipped("x,text\n" + "a,猫\n" * 20_000, *TALL_CELL, ",", *TALL_CELL),
        f"the row is over the limit of {CHARACTERS}",
    ),
    "one-letter.txt.gz": (CORPUS, lambda: gzipped(("あ" * MEGABYTE, 15)), SENTENCE),
    "no-stop.txt.gz": (CORPUS, lambda: gzipped(("猫が魚を食べないが、" * 100_000, 16)), SENTENCE),
    "ligatures.txt.gz": (
        f"{CORPUS} --encoding utf-8",
        lambda: gzipped(("ﷺ。" * 500_000, 15)),
        f"{CHARACTERS}, once signs",
    ),
    "title.jsonl.gz": (
        CORPUS,
        lambda: gzipped((f'{{"text": "猫", "title": "{LETTERS}"}}\n', 2000)),
        "a title over the limit of 10,000 characters",
    ),
    "nested.xml": (CORPUS, lambda: dump(("甲", "{{a|" * 9999 + "}}" * 9999)), "100 levels"),
    "keep.txt.gz": (KEEP, lambda: gzipped(("ab\n" * 300_000, 900)), CHARACTERS),
    "keep.txt": (KEEP, lambda: numbered("w{}\n", 500_001), "500,000 words"),
    "questions.txt.zst": (PAIRS, lambda: zstd_of(": s\n", "a b c d\n", 900), EXPANSION),
    "long-words.txt.gz": (
        PAIRS,
        lambda: gzipped(": s\n", (f"a b c {LETTERS}\n", 900)),
        "10,000 characters",
    ),
    "sections.txt": (PAIRS, lambda: numbered(": s{}\na b c d\n", 100_000), "1,000 pair sets"),
    "answers.csv.gz": (
        PAIRS,
        lambda: gzipped("word,answer\na,", ("猫/" * 500_000, 15)),
        "500,000 pairs",
    ),
    "pairs.csv": (PAIRS, lambda: "word,answer\n" + numbered("w{},a\n", 2237), "5,000,000"),
    "key.vec.gz": (VECTORS, lambda: gzipped((f"{LETTERS} 1 2\n", 2000)), "10,000 characters"),
    "keys.vec.gz": (
        VECTORS,
        lambda: gzipped((f"{LETTERS[:9999]} 1 2\n" * 100, 2000)),
        "200,000,000 bytes",
    ),
    "wide.vec": (VECTORS, lambda: "a" + " 1" * MEGABYTE, "over the limit of 16,384"),
}


@pytest.fixture
def capped(tmp_path, empty_file):
    (tmp_path / "test.duckdb").write_bytes(empty_file.read_bytes())
    return lambda *arguments: run_capped(tmp_path, *arguments, "--db", "test.duckdb", **CAPS)


@pytest.mark.parametrize("name", REFUSED)
def test_input_past_a_limit_is_refused_by_name(capped, file, name):
    command, make, cause = REFUSED[name]
    file("猫を見る。", "small.txt")
    file(make(), name)
    done = capped(*command.split(), name)
    assert done.returncode == 1, done.stderr
    assert "Traceback" not in done.stderr
    message = " ".join(done.stderr.split())
    assert name in message
    assert cause in message


WORKBOOKS = {
    "stray.xlsx": (lambda: xlsx(STRAY, dimension="A1:XFD1048576"), WORKBOOK_MEMORY),
    "nearer.xlsx": (lambda: xlsx(STRAY.replace("XFD", "H")), SHEET_CELLS),
    "shared-string.xlsx": (
        lambda: xlsx('<row><c t="s"><v>2</v></c></row>' * 100_000, text="a" * 32_000),
        WORKBOOK_MEMORY,
    ),
    "stray.xlsb": (lambda: xlsb(stray=(1_048_576, 16_384)), WORKBOOK_MEMORY),
    "stray.ods": (lambda: ods(stray=(1_048_576, 90)), WORKBOOK_MEMORY),
    "farthest.ods": (lambda: ods(stray=(1_048_576, 16_384)), "stray cell"),
}


@pytest.mark.parametrize("name", WORKBOOKS)
def test_a_workbook_of_any_format_that_would_take_all_memory_is_refused(tmp_path, file, name):
    make, cause = WORKBOOKS[name]
    file(make(), name)
    done = run_capped(tmp_path, *TABLE.split(), name, megabytes=2000, seconds=180)
    assert done.returncode == 1
    [message] = done.stderr.splitlines()
    assert name in message
    assert cause in message


@pytest.mark.parametrize("make", [xlsx, xlsb, ods])
def test_a_workbook_is_read_after_one_that_ended_its_reader(warehouse, file, make):
    with pytest.raises(KotokuraError, match="stray cell"):
        load_lexicon(warehouse, "thesaurus", file(xlsx(STRAY), "stray.xlsx"), "t")
    load_lexicon(warehouse, "thesaurus", file(make(), f"a.{make.__name__}"), "t")
    entries = "SELECT word, category FROM lexicon_words JOIN thesaurus_entries USING (position)"
    assert warehouse.rows(entries) == [("猫", "動物")]


def test_padding_in_a_workbook_takes_no_more_than_its_size(capped, file):
    file(xlsx(*[" " * MEGABYTE] * 251), "padded.xlsx")
    assert "1 word in 1 entry" in capped(*TABLE.split(), "padded.xlsx").stderr


def test_questions_are_counted_as_they_are_read(warehouse, file, monkeypatch):
    monkeypatch.setattr(limits, "QUESTIONS", 10)
    path = file(gzip.compress(b": s\n" + b"a b c d\n" * 11 + b"unread\n"), "q.txt.gz")
    with pytest.raises(KotokuraError, match=r"q\.txt\.gz is over the limit of 10 questions"):
        load_pairs(warehouse, [path])


def test_blank_lines_are_not_held(capped, file):
    file(gzipped(HEADER, ("\n" * MEGABYTE, 100), "猫,動物\n"), "blank.csv.gz")
    done = capped(*TABLE.split(), "blank.csv.gz")
    assert "1 word in 1 entry" in done.stdout + done.stderr


def test_long_kept_words_take_no_more_than_their_size(capped, file):
    file("猫を見る。", "small.txt")
    file(numbered("{}" + "語" * 5000 + "\n", 200), "keep.txt")
    assert capped(*KEEP.split(), "keep.txt").returncode == 0


def test_a_run_of_combining_marks_does_not_hang(capped, file):
    file("猫" + "\u0315\u0316" * 300_000, "marks.txt")
    assert capped(*CORPUS.split(), "--encoding", "utf-8", "marks.txt").returncode == 0


def test_a_sentence_at_the_limit_keeps_every_word(capped, file, tmp_path):
    file("猫が魚を食べないが、" * 200_000, "long.txt")
    assert capped(*CORPUS.split(), "long.txt").returncode == 0
    with Warehouse.open(tmp_path / "test.duckdb") as warehouse:
        assert warehouse.rows("SELECT sentences, words FROM corpora") == [(1, 7 * 200_000)]
