"""When a stored step stands for the one that is asked for, and when it goes."""

from dataclasses import dataclass
from importlib.resources import files

import pytest

from kotokura.etl.corpus.load import load_text
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.warehouse import KotokuraError
from tests.released.make import TRAINING, write_inputs
from tests.samples import serving


def test_a_changed_rule_makes_its_pairs_older_until_replace(lab, tmp_path, monkeypatch):
    write_inputs(tmp_path)
    build = f"build text.txt {TRAINING}"
    lab(build)
    rules = files("kotokura.etl.languages.japanese") / "inflections.toml"
    read = type(rules).read_text

    def edited(path, *arguments, **options):
        text = read(path, *arguments, **options)
        return text.replace('"ある" = "ない"', '"食べる" = "本"') if path == rules else text

    monkeypatch.setattr(type(rules), "read_text", edited)
    answer = "SELECT answer FROM word_pairs WHERE word = '食べる'"
    assert "Reused pair-set negation, but older rules made it" in lab(build)
    assert "still usable: pair-set negation." in lab("status")
    assert lab.rows(answer) == [("食べない",)]
    printed = lab(f"{build} --replace")
    assert lab.rows(answer) == [("本",)]
    assert "Stored analogies" in printed and "Reused model word2vec" in printed
    assert "older" not in lab(build)


def test_a_step_of_older_rules_still_serves_as_an_input(lab, tmp_path, monkeypatch):
    from kotokura.etl.running import rules

    write_inputs(tmp_path)
    lab(f"build text.txt {TRAINING}")
    monkeypatch.setitem(rules._LOADING, "corpus", 99)
    monkeypatch.setitem(rules._COMPUTING, "analogies", 99)
    assert "Reused corpus, but older rules" in lab("load corpus text.txt")
    assert "Dropped" not in lab(f"train --name second {TRAINING}")
    assert "older rules" in lab("run analogies --model word2vec")
    assert "Stored analogies word2vec/negation/3cosadd" in lab("run analogies --replace")
    assert "model second" in lab("load corpus text.txt --replace")


def test_a_new_option_at_its_default_changes_nothing(warehouse, file):
    @dataclass(frozen=True)
    class Later(CorpusSettings):
        language: str = "ja"

    load_text(warehouse, [text := file("猫が歩く。", "a.txt")])
    assert load_text(warehouse, [text], Later()).reused
    with pytest.raises(KotokuraError, match="language ja, not en"):
        load_text(warehouse, [text], Later(language="en"))


def test_a_download_is_reused_only_as_far_as_can_be_told(lab):
    body = bytearray("猫が歩く。".encode())
    with serving(body) as (address, _):
        lab(f"load corpus {address}/get.txt?id=1")
        body[:3] = "犬".encode()
        assert "other input" in lab(f"load corpus {address}/get.txt?id=2", fails=True)
        lab(f"load corpus {address}/get.txt?id=2 --replace")
        assert lab.rows("SELECT word FROM words LIMIT 1") == [("犬",)]
        body[:3] = "鳥".encode()
        assert "nothing shows whether" in lab(f"load corpus {address}/get.txt?id=2")
        lab(f"load corpus {address}/get.txt?id=2 --replace")
        assert lab.rows("SELECT word FROM words LIMIT 1") == [("鳥",)]
    assert b"id=" not in repr(lab.rows("FROM step_sources")).encode()


def test_rankings_last_as_long_as_their_stimuli_and_candidates(lab, file, tmp_path):
    write_inputs(tmp_path)
    load = "load recollection --study s --relation r --append"
    for line in (f"{load} numbered.csv", "load vectors small.vec --name m", "run retrieval"):
        lab(line)
    for line in (f"{load} named.csv", "drop recollection s/numbered"):
        assert "retrieval" not in lab(line)
    file("subject,cue,response\n1,山,川\n", "more.csv")
    for line in (
        f"{load} more.csv",
        "drop recollection s/more",
        "load corpus text.txt",
        "drop corpus",
    ):
        assert "retrieval s/m" in lab(line), line
        assert "Stored retrieval s/m" in lab("run retrieval")
