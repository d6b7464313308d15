"""Plants a marker in everything private, and looks for it in everything made for sharing."""

import io
import os
import zipfile

import polars as pl
import pytest

from kotokura.warehouse import catalogue, sharing
from tests.released.make import TRAINING, write_inputs
from tests.samples import serving

MARK = "zqxmark"
OUTPUTS = [
    "tables",
    "parquet --format parquet",
    "book.xlsx",
    "page.html",
    "figures --format svg",
    "model.vec --model word2vec",
    "steps.csv steps",
]


def texts(folder):
    """Each file's name and all that is in it, unpacked."""
    for path in folder.rglob("*"):
        content = path.read_bytes() if path.is_file() else b""
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                content = b"".join(map(book.read, book.namelist()))
        elif path.suffix == ".parquet":
            content += repr(pl.read_parquet(io.BytesIO(content)).rows()).encode()
        yield path.name, (path.name + content.decode(errors="ignore")).lower()


def test_nothing_private_is_in_any_shared_output(cli, file, tmp_path):
    home = tmp_path / f"{MARK}-folder"
    home.mkdir()
    write_inputs(home)
    for path in list(home.iterdir()):
        path.rename(home / f"{MARK}-{path.name}")
    os.environ["KOTOKURA_DB"] = str(home / f"{MARK}.duckdb")
    own = f"{home}/{MARK}"
    ids = [f"{MARK}-1", f"{MARK}@example.org", f"Dr {MARK}"]
    answers = "".join(f"{each},猫,犬\n{each},海,w{n}\n" for n, each in enumerate(ids))
    file(f"{MARK} id,cue,response\n{answers}", f"{own}-raw.csv")
    file(f"氏名,{MARK} notes,猫\n{MARK} name,{MARK} note,魚\n", f"{own}-form.csv")
    judged = "".join(f"{each},猫,犬,1\n{each},海,w0,0\n" for each in ids)
    file(f"subject,stimulus,target,judgment\n{judged}", f"{own}-judged.csv")
    with serving("猫が歩く。".encode()) as (address, _):
        cli(f"build {own}-text.txt {address}/{MARK}.txt?{MARK} {TRAINING}")
    study = "--study s --relation r"
    for line in (
        f"load vectors {own}-small.vec --name small",
        f"load pairs {own}-capitals.csv --name capitals",
        f"load recollection {own}-raw.csv {study} --column 'subject={MARK} id'",
        f"load recollection {own}-form.csv {study} --append --ignore-column '{MARK} notes'",
        f"load relevancy {own}-judged.csv {study}",
        f"load spellings {own}-spellings.csv --study s",
        f"load thesaurus {own}-lexicon.csv --name t",
        f"load recollection {own}-counts.csv --study neighbours-study --relation r --out-of 9",
        f"exclude {ids[0]} --study s --batch all --reason '{MARK} slept'",
        f"exclude {ids[1]} --study s --batch {MARK}-raw",
        "run retrieval",
    ):
        cli(line)
    subjects = cli("sql 'SELECT DISTINCT lower(subject) FROM subjects' --format csv").split()[1:]
    for output in OUTPUTS:
        cli(f"export --to all/{output}")
    for output in OUTPUTS[:1] + OUTPUTS[2:4]:
        cli(f"export --study s --to one/{output}")
    found = dict(texts(tmp_path / "all"))
    assert "exclusion" in found["steps.csv"] and "neighbours-study" in found["book.xlsx"]
    assert "epochs 1" in found["page.html"]
    for secret in (MARK, str(tmp_path).lower(), *subjects):
        assert [name for name, text in found.items() if secret in text] == [], secret
    for secret in (MARK, "neighbours-study"):
        assert [name for name, text in texts(tmp_path / "one") if secret in text] == []

    assert "Not for sharing" in cli("export subjects --to private.csv")
    assert f"{MARK} slept" in (tmp_path / "private.csv").read_text("utf-8")


def test_a_view_with_subjects_cannot_be_shared_by_mistake(warehouse):
    for name in sharing.default_names():
        sharing.shared(warehouse, name)
    for name in ("subjects", "responses", "batches", "step_sources", "excluded_subjects"):
        assert name in catalogue.own()
        with pytest.raises(ValueError, match="private"):
            sharing.shared(warehouse, name)
