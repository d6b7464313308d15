import gzip
import io

import openpyxl
import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kotokura.etl.reading import limits
from kotokura.etl.tables import delimited, roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError
from tests.parsers import read_norms

CLEAN = "stimulus,target,weight\n猫,犬,12\n髙い,①番,3\n"
ROWS = [("猫", "犬", 12), ("髙い", "①番", 3)]


def read(path, **options):
    table = Table(
        path, TableSettings(**options), roles.RECOLLECTION, ("stimulus", "target", "weight")
    )
    rows = table.numbers(table.filled("stimulus", "target", "weight"), "weight")
    return rows.select("stimulus", "target", "weight").rows()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parquet(text):
    pl.read_csv(text.encode()).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


SAME = {
    "bom.csv": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "cp932.csv": CLEAN.encode("cp932"),
    "utf16.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons.csv": CLEAN.replace(",", ";").replace("12", "12,0"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "a.csv.gz": gzip.compress(CLEAN.encode()),
    "titled.csv": '"調査, 2024",,\n\n' + CLEAN.replace("\n", "\n,,\n"),
    "sep.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "cased.csv": CLEAN.replace("stimulus,target,weight", " Cue ,RESPONSE,Count"),
    "japanese.csv": CLEAN.replace("stimulus,target,weight", "刺激語,反応語,人数"),
    "quoted.csv": '"","stimulus","target","weight"\n"1","猫","犬",12.0\n"2","髙い","①番",３',
    "trailing.csv": CLEAN.replace("12", "１２,,"),
    "joined.csv": CLEAN.replace("髙い", "\ufeffstimulus,target,weight\n髙い"),
    "headerless.txt": "猫 犬 12.000\n髙い ①番 3.000\n",
    "padded.tsv": "猫\0\t犬\t12\t\n髙い\t①番\t3\t\n",
    "a.xlsx": workbook([["調査"], [], ["刺激語", "反応語", "人数"], *ROWS]),
    "a.parquet": parquet(CLEAN),
}


@pytest.mark.parametrize("name", SAME)
def test_a_table_as_people_save_it_gives_the_same_rows(file, name):
    assert read(file(SAME[name], name)) == ROWS


def test_words_that_look_like_values_stay_text(file):
    rows = [("NA", "null", 1), ("TRUE", "007", 2), ("1.5500", "1.55", 3), ("#N/A", "nan", 4)]
    text = "stimulus,target,weight\n" + "".join(f"{a},{b},{n}\n" for a, b, n in rows)
    assert read(file(text)) == rows
    assert read(file(workbook([["stimulus", "target", "weight"], *rows[:3]]), "a.xlsx")) == rows[:3]


def test_a_bare_quote_among_tabs_swallows_nothing(file):
    path = file('cue\tresponse\tn\nsay\t"hi\t2\ngo\tbye"\t3\nsee\t"a ""b"""\t1\n')
    assert read(path) == [("say", '"hi', 2), ("go", 'bye"', 3), ("see", 'a "b"', 1)]


def test_columns_go_by_name_or_position(file):
    columns = (("stimulus", "B"), ("target", "1"), ("weight", "c"))
    assert read(file("a,b,c,d\n犬,猫,12,x\n"), columns=columns) == ROWS[:1]
    by_position = (("stimulus", "2"), ("target", "1"), ("weight", "3"))
    assert read(file("a,b,c,d\n犬,猫,12,x\n"), columns=by_position) == ROWS[:1]
    assert read(file("犬,猫,12,x\n"), columns=by_position) == ROWS[:1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cue,response\n猫,犬\n海,青,波\n山,川,森", "line 3: 3 fields"),
        (CLEAN.replace("12", "-1"), "line 2: the weight is -1"),
        (CLEAN.replace("3", "many"), "line 3: the weight is many"),
        (CLEAN.replace("3", "nan"), "line 3: the weight is nan"),
        (CLEAN.replace("犬", ""), "line 2: the target is blank"),
        (CLEAN.replace("犬", '"犬'), "line 2: a quotation mark"),
        (CLEAN.replace("犬", '"犬').replace("番", '番"'), "line 2: the target runs over"),
        ("stimulus,target,count,freq\na,b,1,2\n", "--column weight=3"),
        ("a,b,c\nx,y,1\n", "--column stimulus=HEADER"),
        ("stimulus,target,weight\n", "no rows"),
        ("\n \n", "is empty"),
        (workbook([["a"]], [["b"]]), "--sheet"),
        (workbook([["a"]])[:-99], "not a whole Excel"),
    ],
    ids=lambda value: value if isinstance(value, str) else "xlsx",
)
def test_a_broken_table_names_its_file_line_and_cause(file, content, message):
    with pytest.raises(KotokuraError, match=f"data.csv.*{message}"):
        read(file(content))


def test_a_table_past_the_limit_is_refused(file, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 1000)
    with pytest.raises(KotokuraError, match="over the limit"):
        read(file(gzip.compress(CLEAN.encode() * 100), "a.csv.gz"))


@pytest.mark.parametrize("block", range(20, 50, 3))
def test_a_row_may_run_past_the_block_that_it_begins_in(file, monkeypatch, block):
    monkeypatch.setattr(delimited, "_CHARACTERS_PER_BLOCK", block)
    text = 'word\tdefinition\na\t"one\n\ntwo"\nb\t"bare\nc\tthree\n\n"d"\t"four"'
    table = Table(file(text), TableSettings(), roles.DICTIONARY)
    assert table.filled("word", "definition").rows() == [
        (2, "a", "one\n\ntwo"),
        (5, "b", '"bare'),
        (6, "c", "three"),
        (8, "d", "four"),
    ]


def test_a_bad_byte_far_down_is_given_its_line(file):
    with pytest.raises(KotokuraError, match="line 300001: this is not utf-8"):
        read(file(CLEAN.encode() * 100_000 + b"\xff,a,1\n"))


@pytest.mark.parametrize(
    "options",
    [
        {"data_page_version": "2.0"},
        {"row_group_size": 1, "write_page_checksum": True},
        {"use_dictionary": False, "column_encoding": {"target": "DELTA_BYTE_ARRAY"}},
    ],
)
def test_parquet_gives_the_same_rows_however_its_pages_are_written(tmp_path, options):
    pq.write_table(pl.read_csv(CLEAN.encode()).to_arrow(), tmp_path / "a.parquet", **options)
    assert read(tmp_path / "a.parquet") == ROWS


def test_a_workbook_whose_cells_are_all_hidden_is_not_called_empty(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("data")
    sheet.append(["cue", "target", "n"])
    sheet.sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(KotokuraError, match="only on hidden sheets: data"):
        read(tmp_path / "a.xlsx")


def test_an_empty_cell_with_a_style_does_not_count_towards_a_sheets_size(tmp_path):
    book = openpyxl.Workbook()
    for row in [("cue", "target", "n"), *ROWS]:
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.0"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == ROWS


reusing_files = settings(
    derandomize=True,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
word = st.text('猫a,;" .0{}', min_size=1).map(str.strip).filter(bool)


@reusing_files
@given(
    st.lists(st.tuples(word, word, st.integers(0, 99)), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_writes_is_read_back(file, rows, delimiter):
    frame = pl.DataFrame(rows, ["stimulus", "target", "weight"], orient="row")
    assert read(file(frame.write_csv(separator=delimiter))) == rows


@reusing_files
@given(
    st.lists(
        st.sampled_from(
            [
                "cue",
                "target",
                "n",
                "subject",
                "R1",
                "judgment",
                ",",
                ",",
                "\n",
                "\t",
                '"',
                "1",
                "猫",
                " ",
            ]
        ),
        max_size=20,
    ),
    st.sampled_from(["recollection", "relevancy"]),
)
def test_any_text_gives_rows_or_a_message(tmp_path, parts, kind):
    try:
        assert (
            read_norms("".join(parts).encode(), tmp_path, kind).rows["stimulus_key"].null_count()
            == 0
        )
    except KotokuraError as error:
        assert "input.csv" in str(error)
