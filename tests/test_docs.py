"""Runs the manual's commands, SQL and Python. A block marked `not run` is only parsed."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from docs.generate import PAGES
from kotokura.cli.main import app
from kotokura.etl.example.text import generate_text
from kotokura.warehouse import advice
from tests.etl.norms.test_sheets import fill_in

ROOT = Path(__file__).parents[1]
MANUAL = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
# The examples of each released manual must go on running.
RELEASED = sorted(ROOT.glob("tests/released/*/*.md"))
BLOCK = re.compile(r"(<!-- not run -->\n)?```(sh|sql|python)\n(.*?)```", re.S)


def commands(block):
    """A quoted argument may run over several lines."""
    lines = re.findall(r'(?m)^kotokura ((?:[^">\n]|"[^"]*")*)', block.replace("\\\n", ""))
    return [shlex.split(line, comments=True) for line in lines]


def parse(arguments):
    command, rest = typer.main.get_command(app), list(arguments)
    while hasattr(command, "commands"):
        command = command.commands[rest.pop(0)]
    return command.make_context("kotokura", rest)


@pytest.fixture
def readers_files(file):
    text, words = generate_text().sentences, [f"語{n}" for n in range(30)]
    file("\n".join(text[:9000]), "texts/a.txt")
    file("\n".join(text[9000:18_000]), "novels/a.txt")
    file("書く 1 0\n読む 0 1\n", "published.vec")
    file("Timestamp,出身,猫\n1/1,山形,犬\n", "form.csv")
    file("猫\n", "list.txt")
    file("word1,word2,average\n猫,犬,6.5\n", "ratings.csv")
    answers = enumerate(["犬", "犬", "いぬ", "asdf", "犬と魚"])
    file("subject,cue,response\n" + "".join(f"{n},猫,{each}\n" for n, each in answers), "pets.csv")
    file("variant,word\nasdf,(drop)\n犬と魚,犬 + 魚\n", "more-rules.csv")
    for name, column in (
        ("familiarity", "familiarity"),
        ("thesaurus", "category"),
        ("dictionary", "definition"),
    ):
        file(f"word,{column}\n" + "".join(f"{word},6\n" for word in words), f"{name}.csv")


def hand_out(folder, *, is_judging):
    answers = ["1"] if is_judging else ["犬", "いぬ", "猫"]
    for number, sheet in enumerate(sorted(Path(folder).rglob("*.csv"))):
        fill_in(sheet, answers[number % len(answers)])


def run_python(block, variables):
    with advice.audience(is_command_line=False):
        exec(block, variables)
    for kind, folder in re.findall(r'sheets_(recollection|relevancy)\(.*to="(.*)"', block):
        hand_out(folder, is_judging=kind == "relevancy")


@pytest.mark.parametrize(
    "page", MANUAL + RELEASED, ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_examples_run(page, readers_files, demo, demo_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(demo_file, "demo.duckdb")
    if page.name == "tutorial.md":
        monkeypatch.setenv("KOTOKURA_DB", "demo.duckdb")
    variables = {}
    for is_skipped, language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            run_python(block, variables)
        elif language == "sql" and not is_skipped:
            assert all(demo.rows(query) for query in block.split(";")[:-1]), block
        for arguments in commands(block):
            given = parse(arguments).params
            if not is_skipped:
                assert not app(arguments, standalone_mode=False)
            if arguments[0] == "sheets" and "subjects" in given:
                hand_out(given["to"], is_judging="study" in given)
    if page.name == "python.md":
        assert {each.paper for each in variables["findings"]} == {"Kikuchi"}
        assert set(variables["scores"]["retriever"]) == {"word2vec", "my-thesaurus"}
        assert Path("intersection.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert heading in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles
            ]


@pytest.mark.parametrize("name", PAGES)
def test_the_references_are_current(name):
    assert (ROOT / "docs/reference" / name).read_text() == PAGES[name](), "run `make docs`"
