import io
import json

import openpyxl
import pytest

from kotokura.etl.reading import limits
from kotokura.etl.reading.lines import Lines
from kotokura.etl.tables.cells import read_cells
from kotokura.etl.tables.rows import text_rows
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError

ROWS = [["cue", "response"], ["猫", "犬"], ["海", "波"]]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def read(path, by_spaces=True):
    grid, _ = read_cells(path, TableSettings(), by_spaces=by_spaces)
    return grid.cells(grid.rows), grid.rows["line"].to_list(), " ".join(grid.notes)


SAME = {
    "fenced": ("```csv\ncue,response\n猫,犬\n海,波\n```\n", "line 1, 5."),
    "comments": ('# a; b\n# c; "d\n// e; f\n#g\ncue,response\n猫,犬\n# h, "i\n海,波\n', "4, 7."),
    "spaced comment": ("# By Sato, in May\ncue,response\n猫,犬\n海,波\n", "line 1."),
    "padded comment": ("cue;response\n# note;\n猫;犬\n海;波\n", "line 2."),
    "pipes": ("Here:\n\n| cue | response |\n|:--|--:|\n| 猫 | 犬 |\n| 海 | 波 |\n", "line 1."),
    "bare pipes": ("cue | response\n--- | ---\n猫 | 犬\n海 | 波", ""),
    "stated": ("sep=|\r\ncue|response\r\n猫|犬\r\n海|波\r\n", ""),
    "array": (json.dumps(OBJECTS, indent=2), ""),
    "fenced array": (f"```json\n// From the pilot\n{json.dumps(OBJECTS)}\n```", ""),
    "json lines": ("\n".join(map(json.dumps, OBJECTS)), ""),
    "arrays": (json.dumps(OBJECTS[:1]) + "\n[]" + json.dumps(OBJECTS[1:]), ""),
}


@pytest.mark.parametrize("name", SAME)
def test_other_ways_to_write_a_table_give_the_same_cells(file, name):
    text, note = SAME[name]
    cells, _, notes = read(file(text))
    assert cells == ROWS
    assert notes.endswith(note)
    assert bool(notes) == bool(note)


def test_rows_that_begin_like_comments_stay(file):
    text = '# cue,response,n\n#,sharp,3\n#tag,x,1\n//,slash,2\na,"b\n# c\n```",4\n'
    cells, _, notes = read(file(text))
    assert [row[0] for row in cells] == ["# cue", "#", "#tag", "//", "a"]
    assert (cells[-1][1], notes) == ("b\n# c\n```", "")


def test_a_stated_delimiter_is_obeyed(file):
    assert read(file("sep=;\na,b\nc,d;e\nf,g\n"))[:2] == (
        [["a,b"], ["c,d", "e"], ["f,g"]],
        [2, 3, 4],
    )


def test_a_sign_inside_one_word_of_a_list_is_no_delimiter(file):
    path = file("# my list\nword\n猫\n犬;鳥\n#tag\n")
    assert read(path, by_spaces=False)[0] == [["word"], ["猫"], ["犬;鳥"], ["#tag"]]


def test_na_in_quotes_is_told_from_a_bare_na(file):
    cells, _, _ = read(file('a,b,c\n"NA",NA,"x"\n"NA",NA,"say ""NA"", y"\n'))
    assert cells[1:] == [["\0NA", "NA", "x"], ["\0NA", "NA", 'say "NA", y']]


def test_json_keys_make_the_header_in_order_of_appearance(file):
    path = file('[{"rt": 1.5, "a": null},\n\n{"response": {"Q0": "犬"}, "ok": true, "rt": 2}]')
    assert read(path)[:2] == (
        [["rt", "a", "response", "ok"], ["1.5", ""], ["2", "", '{"Q0":"犬"}', "true"]],
        [1, 2, 3],
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"a": 1},\n{"a": 2}', "line 2: the JSON array has no end"),
        ('{"a": 1}\n{"a": ', "line 2: this is not one whole JSON object"),
        ('[{"a": 1}, 2]', "line 1: a JSON object"),
        ('{"a": "\\ud800"}', "half a character"),
        ("a|b\n--|--\n1|2\n\nc|d\n--|--\n3|4\n", "line 5: another table"),
    ],
)
def test_broken_json_or_markdown_is_refused(file, text, message):
    with pytest.raises(KotokuraError, match=message):
        read(file(text))


def test_error_cells_of_a_workbook_are_reported(tmp_path):
    book = openpyxl.Workbook()
    for row in [ROWS[0], ROWS[1], ["海", "#N/A"], ["#NAME?", "波"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx")[2].endswith("read as blank: 2, first on line 3.")


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_document_in_a_cell_stays_as_typed_however_many_lines_it_has(delimiter):
    novel = "# 一; 二\n猫\0犬; 鳥\n" * 20_000
    text = f'# note\ntext,id\n"{novel}",1\n\n"NA",2\n# 見出し,3\n'.replace(",", delimiter)
    notes = []
    assert list(text_rows(Lines(io.BytesIO(text.encode()), "a.csv"), notes)) == [
        (2, ["text", "id"]),
        (3, [novel, "1"]),
        (40_005, ["NA", "2"]),
        (40_006, ["# 見出し", "3"]),
    ]
    assert notes == ["Skipped as comments or Markdown in a.csv: line 1."]


def test_a_json_array_on_one_line_may_be_longer_than_any_line(file, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS", 5000)
    cells, _, _ = read(file(json.dumps(OBJECTS * 2000)))
    assert cells == ROWS[:1] + ROWS[1:] * 2000
    with pytest.raises(KotokuraError, match="over the limit of 5,000 characters"):
        read(file(json.dumps([{"cue": "a" * 5000}])))
