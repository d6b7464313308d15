"""What the functions return."""

import io
import xml.etree.ElementTree as ET
from dataclasses import asdict

import altair as alt
import numpy as np
import pytest
from rich.cells import cell_len

import kotokura
from kotokura import KotokuraError, KotokuraWarning
from kotokura.etl.example.text import generate_text
from kotokura.warehouse import advice
from tests.conftest import run_command
from tests.samples import add_model, add_pairs

HOSTILE = "</script><!--&$x$"


def shown_in_notebook(result):
    return "".join(ET.fromstring(result._repr_html_()).itertext())


def test_build_works_when_called_and_reports_each_stage(warehouse, file):
    text = file("\n".join(generate_text().sentences[:9000]), "a.txt")
    stages = []
    result = kotokura.build(warehouse, text, epochs=1, pair_set="past", on_stage=stages.append)
    assert warehouse.column("SELECT DISTINCT pair_set FROM analogy_ranks ORDER BY 1") == [
        "negation",
        "past",
    ]
    assert [step for stage in stages for step in stage.steps] == list(result.steps)
    assert "Stored model word2vec" in str(result)
    assert "kotokura.explain(warehouse, WORD)" in repr(result)
    dropped = kotokura.drop(warehouse, "model", "word2vec").dropped
    assert {"model word2vec", "analogies word2vec/past/3cosadd"} <= set(dropped)


def test_findings_are_the_rows_of_the_view(demo):
    found = kotokura.findings(demo)
    rows = demo.records("FROM findings")
    assert len(found) == len(rows) > 0
    for each in found:
        assert any(asdict(each) == pytest.approx(row) for row in rows)
    assert (found[0].paper, found[-1].paper) == ("Kikuchi", "Kasahara")
    assert {each.relation for each in kotokura.findings(demo, relation="synonymy")} == {"synonymy"}


def test_another_method_gets_its_own_scores_and_no_findings_of_3cosadd(demo):
    found = kotokura.findings(demo, method="neighbour")
    assert {each.paper for each in found} == {"Kasahara"}
    assert "method neighbour" in str(found) and "word2vec on negation" not in str(found)


def test_nothing_found_is_said(warehouse):
    assert str(kotokura.findings(warehouse)).startswith("No findings yet")
    with pytest.raises(KotokuraError, match="no results for the figure precision"):
        kotokura.figure(warehouse, "precision")


def test_results_print_as_their_commands_do(demo, demo_file, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    with advice.audience(is_command_line=True):  # Both name commands that could be run next.
        results = kotokura.findings(demo), kotokura.explain(demo, "落ちる")
    for result, command in zip(results, (["report"], ["explain", "落ちる"]), strict=True):
        assert f"{result}\n" == run_command(tmp_path, *command, "--db", demo_file).stdout
        assert "Generated data" in shown_in_notebook(result)
        assert "<table" in result._repr_html_()


def test_an_explanation_holds_the_views_figures(demo):
    found = kotokura.explain(demo, "落ちない")
    mine = "WHERE word = '落ちる' AND method = '3cosadd'"
    [row] = demo.records(f"FROM diagnoses JOIN entanglement USING (model, method, word) {mine}")
    assert (found.word, found.model, found.diagnosis) == ("落ちる", "word2vec", row["diagnosis"])
    assert (found.score_sum, found.intersection) == (row["score_sum"], row["intersection"])
    assert found.frequencies[1].occurrences == row["answer_occurrences"]
    assert ("answer", "腑 に") in [(each.side, each.bigram) for each in found.contexts]


def test_explain_and_figures_pass_over_a_model_that_lacks_the_words(warehouse):
    words = list("abcdefgh")
    add_model(warehouse, "few", words[:4], np.eye(4) + 1)
    add_model(warehouse, "all", words, np.eye(8) + 1)
    add_pairs(warehouse, "mine", ["ab", "cd", "ef", "gh"])
    kotokura.run_analogies(warehouse)
    explanation = kotokura.explain(warehouse, "a")
    assert explanation.model == "all"
    assert explanation.hints == ("`model` chooses among: all, few.",)
    assert {row["model"] for row in kotokura.figure(warehouse, "matrix").datasets["places"]} == {
        "all"
    }


def test_users_words_stay_text_in_a_notebook(warehouse, file):
    words = [HOSTILE + letter for letter in "abcd"]
    add_model(warehouse, HOSTILE, words, np.eye(4) + 1)
    add_pairs(warehouse, HOSTILE, [words[:2], words[2:]])
    answers = file(f"cue,target,n\n{HOSTILE},b,1\n")
    for result in (
        kotokura.run_analogies(warehouse),
        kotokura.findings(warehouse),
        kotokura.explain(warehouse, words[0]),
        kotokura.status(warehouse),
        kotokura.load_recollection(None, answers, study="s", relation="r", out_of=2, dry_run=True),
    ):
        assert HOSTILE in shown_in_notebook(result)
        assert "</script" not in result._repr_html_()
    for name in ("matrix", "scores"):
        html = kotokura.figure(warehouse, name)._repr_mimebundle_()["text/html"]
        assert "&$x$" in html
        assert (html.count("</script"), html.count("<!--")) == (1, 0)


def test_a_table_is_a_frame_that_says_when_it_is_generated(demo):
    with pytest.warns(KotokuraWarning, match="Generated data") as caught:
        frame = kotokura.table(demo, "entanglement", method="3cosadd")
    assert caught[0].filename == __file__
    rows = demo.rows("SELECT word, score_sum FROM entanglement WHERE method = '3cosadd'")
    assert sorted(frame["word", "score_sum"].rows()) == sorted(rows)
    assert list(frame.to_pandas()) == list(kotokura.describe(demo, "entanglement"))


def test_vectors_come_as_stored_and_as_gensims(warehouse):
    matrix = [[3, 4], [0, 2], [4, 3]]
    add_model(warehouse, "m", ["猫", "犬", "a b"], matrix)
    words, array = kotokura.vectors(warehouse)
    assert (words, array.tolist(), array.dtype) == (["猫", "犬", "a b"], matrix, np.float32)
    [(nearest, cosine)] = kotokura.vectors(warehouse).to_gensim().most_similar("猫", topn=1)
    assert (nearest, cosine) == ("a b", pytest.approx(24 / 25))
    add_model(warehouse, "other", ["猫"], [[1, 0]])
    with pytest.raises(KotokuraError, match="`model`: m, other"):
        kotokura.vectors(warehouse)


@pytest.mark.parametrize(
    "name",
    [
        "matrix", "sums", "top-pairs", "frequency", "intersection", "scores", "relevancy",
        "controls", "precision-generated-synonymy",
    ],
)  # fmt: skip
def test_a_figure_is_an_altair_chart_that_says_it_is_generated_under_any_title(demo, name):
    chart = kotokura.figure(demo, name)
    assert isinstance(chart, alt.TopLevelMixin)
    drawn = io.StringIO()
    chart.properties(title="Mine").save(drawn, "svg")
    assert ">Mine<" in drawn.getvalue() and ">Generated data<" in drawn.getvalue()


def test_a_figure_holds_the_views_rows_and_is_the_users_to_change(demo):
    chart = kotokura.figure(demo, "intersection")
    assert {(row["word"], row["intersection"]) for row in chart.datasets["rows"]} == set(
        demo.rows("SELECT word, intersection FROM entanglement WHERE method = '3cosadd'")
    )
    changed = chart.properties(width=300).configure_axis(grid=False).to_dict()
    assert (changed["width"], changed["config"]["axis"]["grid"]) == (300, False)
    with pytest.raises(KotokuraError, match="precision-generated-antonymy"):
        kotokura.figure(demo, "precision")
    with pytest.raises(KotokuraError, match=r"no figure intersect\. Choose from: matrix"):
        kotokura.figure(demo, "intersect")


def test_the_demo_prints_little_and_within_100_columns(demo_file):
    printed = demo_file.with_suffix(".log").read_text() + demo_file.with_suffix(".txt").read_text()
    # A log also gets a line of progress now and then, such as "Training: 40%".
    lines = [line for line in printed.splitlines() if not line.endswith(("%", "..."))]
    assert len(lines) < 45
    assert max(map(cell_len, lines)) <= 100
    assert " 0 pairs" not in printed
