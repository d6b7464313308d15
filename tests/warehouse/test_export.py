import csv

import numpy as np
import openpyxl
import polars as pl
import pytest

import kotokura
from kotokura.etl.corpus.load import load_text
from kotokura.warehouse import KotokuraError, export, workbook, writing
from kotokura.warehouse.catalogue import Filters
from tests.samples import add_model, add_pairs

HOSTILE = ["=1+1", "@SUM(A1)", "+1", "-猫", "'=x", "</script>", "'; DROP", "007", "猫"]


@pytest.fixture
def hostile(warehouse):
    add_pairs(warehouse, "p", [(word, "x") for word in HOSTILE])
    return warehouse


def words(path):
    return [row["word"] for row in csv.DictReader(path.read_text("utf-8-sig").splitlines())]


def test_csv_opens_in_excel_and_runs_no_formula(hostile, tmp_path):
    notes = export.export_files(hostile, ["word_pairs"], tmp_path / "out")
    path = tmp_path / "out/word_pairs.csv"
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert words(path) == ["'" + word for word in HOSTILE[:5]] + HOSTILE[5:]
    assert "--verbatim" in notes[-1]
    export.export_files(hostile, ["word_pairs"], path, verbatim=True)
    assert words(path) == HOSTILE


def test_parquet_and_xlsx_hold_the_text_as_it_is(hostile, tmp_path):
    export.export_files(hostile, ["word_pairs"], tmp_path, parquet=True)
    assert pl.read_parquet(tmp_path / "word_pairs.parquet")["word"].to_list() == HOSTILE
    export.export_workbook(hostile, ["word_pairs"], tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx")["word_pairs"]["D"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(word, "s") for word in HOSTILE]


def test_the_default_export_has_results_but_no_raw_answers(demo, tmp_path):
    export.export_files(demo, [], tmp_path)
    names = {path.stem for path in tmp_path.iterdir()}
    assert {"findings", "entanglement", "gold_standard", "precision_recall", "GENERATED"} <= names
    assert not names & {
        "tokens",
        "vectors",
        "responses",
        "judgments",
        "subjects",
        "retrieval_results",
    }


def test_the_workbook_has_the_coloured_matrix(demo, tmp_path, monkeypatch):
    monkeypatch.setattr(export.sharing, "default_names", lambda: ["findings"])
    kotokura.export(demo, to=tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["contents", "findings", "matrix word2vec"]
    assert book["contents"]["A1"].value.startswith("Generated data")
    rows = list(book["matrix word2vec"].iter_rows(min_row=2))
    sums = demo.rows(
        "SELECT word, as_question FROM score_places WHERE method = '3cosadd'"
        " ORDER BY question_place"
    )
    assert [(row[0].value, sum(cell.value or 0 for cell in row[1:])) for row in rows] == sums
    assert (
        len(
            {
                (cell.value, cell.fill.fgColor.rgb)
                for row in rows
                for cell in row[1:]
                if cell.value is not None
            }
        )
        == 4
    )


def test_a_table_too_long_for_a_sheet_is_refused_by_name(hostile, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS", len(HOSTILE))
    with pytest.raises(KotokuraError, match="word_pairs has more rows"):
        export.export_workbook(hostile, ["word_pairs"], tmp_path / "a.xlsx")
    assert not (tmp_path / "a.xlsx").exists()


def test_a_failed_export_leaves_the_good_file(hostile, file, monkeypatch):
    def half(_, __, path, **___):
        path.write_text("half")
        raise OSError("disk full")

    good = file("good", "out/a.csv")
    monkeypatch.setattr(writing, "write_csv", half)
    with pytest.raises(OSError, match="disk full"):
        export.export_files(hostile, ["word_pairs"], good)
    assert [path.read_text() for path in good.parent.iterdir()] == ["good"]


def test_no_export_replaces_an_input_or_the_warehouse(warehouse, file, tmp_path):
    load_text(warehouse, [source := file("text\n猫\n", "words.csv")])
    (tmp_path / "link.csv").symlink_to(warehouse.path)
    for target in (tmp_path, source, tmp_path / "link.csv"):
        with pytest.raises(KotokuraError, match="Write to another place"):
            export.export_files(warehouse, ["words"], target, replace=True)
    assert source.read_text() == "text\n猫\n"


def test_a_view_that_became_empty_leaves_no_stale_file(warehouse, tmp_path):
    add_model(warehouse, "m", "ab", np.eye(2))
    export.export_files(warehouse, [], tmp_path / "out", Filters(model="m"))
    warehouse.drop([warehouse.find("model", "m")])
    export.export_files(warehouse, [], tmp_path / "out")
    assert len((tmp_path / "out/models.csv").read_text().splitlines()) == 1
