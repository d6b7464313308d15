import json
import os
import subprocess

import pytest
from rich.cells import cell_len

from kotokura.etl.example.text import generate_text
from tests.conftest import COMMAND


@pytest.fixture
def on_demo(kotokura, demo_file):
    return lambda *arguments, **options: kotokura(*arguments, "--db", demo_file, **options)


def test_build_prints_findings_then_reuses_its_steps(kotokura, file):
    text = file("\n".join(generate_text().sentences[:20_000]), "a.txt")
    build = (
        "build",
        text,
        "--epochs",
        2,
        "--pair-set",
        "past",
        "--method",
        "3cosmul",
        "--method",
        "3cosadd",
    )
    first, second = kotokura(*build), kotokura(*build)
    assert "word2vec on negation" in first.stdout and "word2vec on past" in first.stdout
    assert second.stdout == first.stdout
    assert "Stored" not in second.stderr and "Reused model word2vec" in second.stderr
    assert "analogies word2vec/past/3cosmul" in kotokura("drop", "model", "word2vec").stderr
    assert "kotokura train" in kotokura("status").stdout


def test_many_runs_are_summed_up_in_one_table(kotokura, file):
    file("".join(f": set{n}\na b c d\n" for n in range(7)), "questions.txt")
    file("a 1 0\nb 1 1\nc 2 0\nd 2 1\n", "a.vec")
    for command in ("load pairs questions.txt", "load vectors a.vec --name m", "run analogies"):
        kotokura(*command.split())
    assert [line.split()[:2] for line in kotokura("report").stdout.splitlines()[3:10]] == [
        [f"set{n}", "1.000"] for n in range(7)
    ]


def test_build_with_one_other_method_still_has_findings(kotokura, file):
    text = file("\n".join(generate_text().sentences[:20_000]), "a.txt")
    assert (
        "word2vec on negation" in kotokura("build", text, "--epochs", 1, "--method", "lrcos").stdout
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["report"],
        ["sql", "SELECT 1"],
        ["status"],
        ["train"],
        ["upgrade"],
        ["export", "--to", "out"],
        ["build", "missing.txt"],
    ],
)
def test_a_mistake_gets_one_line_and_makes_no_file(kotokura, tmp_path, arguments):
    done = kotokura(*arguments, fails=True)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert not list(tmp_path.iterdir())


def test_a_report_is_aligned_and_says_when_it_is_cut(on_demo):
    done = on_demo("report", "entanglement", "--method", "3cosadd", "--limit", 5)
    table = done.stdout.splitlines()[1:8]
    assert len({cell_len(line) for line in table}) == 1
    assert "█" in done.stdout and "Generated data" in done.stdout
    assert "first 5 rows" in done.stderr


def test_reports_filter_and_come_in_every_format(on_demo):
    chosen = (
        "report",
        "retrieval_scores",
        "--relation",
        "synonymy",
        "--model",
        "word2vec",
        "--format",
    )
    [row] = json.loads(on_demo(*chosen, "json").stdout)
    assert (row["relation"], row["retriever"]) == ("synonymy", "word2vec")
    assert on_demo(*chosen, "csv").stdout.splitlines()[0] == ",".join(row)
    assert f"| {row['eleven_point_precision']:.3f} [" in on_demo(*chosen, "markdown").stdout
    assert "word2vec" in on_demo("report", "--model", "word3vec", fails=True).stderr
    assert "entanglement" in on_demo("report", "entangelment", fails=True).stderr


def test_sql_reads_standard_input_and_cannot_write(on_demo, tmp_path):
    done = on_demo(
        "sql", "-", "--format", "json", stdin="\ufeffSELECT '猫' AS a, 'nan'::DOUBLE AS b;"
    )
    assert json.loads(done.stdout) == [{"a": "猫", "b": None}]
    for query in (
        "DELETE FROM words",
        "COPY words TO 'x.csv'",
        "INSTALL spatial",
        "CREATE TABLE t (a INT)",
    ):
        on_demo("sql", query, fails=True)
    assert not list(tmp_path.iterdir())


def test_users_text_stays_text_in_the_terminal(kotokura, file):
    name = "[red]'; DROP"
    file("cue,target,n\n[red]a[/red],\x1b[2J|</b>,2\n=1+1,b,2\n")
    kotokura("load", "recollection", "data.csv", "--study", name, "--relation", "r", "--out-of", 5)
    report = ("report", "recollections", "--study", name)
    assert "[red]a[/red]  \\x1b[2J|</b>" in kotokura(*report).stdout
    assert "\\|\\</b\\>" in kotokura(*report, "--format", "markdown").stdout
    assert ",'=1+1," in kotokura(*report, "--format", "csv").stdout
    assert name in kotokura("report").stdout


@pytest.mark.parametrize("form", ["csv", "table"])
def test_a_closed_pipe_is_no_error(demo_file, form):
    arguments = [
        COMMAND,
        "sql",
        "FROM range(200000)",
        "--limit",
        "0",
        "--format",
        form,
        "--db",
        demo_file,
    ]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_explain_takes_either_word_and_shows_its_evidence(on_demo):
    text = on_demo("explain", "落ちない").stdout
    assert text == on_demo("explain", "落ちる").stdout
    assert "腑 に" in text.partition("Contexts of 落ちない alone")[2].partition("In the text")[0]
    assert "against a ceiling" in text and "Wrong answers" in text
    assert "落ちる" in on_demo("explain", "落ちろ", fails=True).stderr


def test_the_shell_completes_view_names():
    asking = {
        "_KOTOKURA_COMPLETE": "complete_bash",
        "COMP_WORDS": "kotokura report entang",
        "COMP_CWORD": "2",
    }
    done = subprocess.run([COMMAND], env=os.environ | asking, capture_output=True, text=True)
    assert done.stdout.split() == ["entanglement"]
