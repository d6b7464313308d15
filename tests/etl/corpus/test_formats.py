import bz2
import gzip
import io
import json
import lzma
import random
import zipfile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kotokura.etl.corpus import formats, markup
from kotokura.etl.corpus.load import load_text
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.reading import limits, requesting
from kotokura.warehouse import KotokuraError
from tests.samples import dump, serving, words_in

TEXT = "髙橋は猫を見ない。"
WORDS = ["髙橋", "は", "猫", "を", "見ない", "。"]
AOZORA = f"""題名\n作者\n\n{"-" * 55}\n【テキスト中に現れる記号について】\n《》：ルビ\n{"-" * 55}
［＃５字下げ］｜髙橋《たかはし》は猫《ねこ》を見ない［＃「見ない」に傍点］。\n\n底本：「全集」出版社\n"""
WIKITEXT = """{{Infobox|a={{lang|en|b}}}}
'''髙橋'''は[[ネコ|猫]]<ref name=a>出典</ref>を<!-- 注 -->見ない。
[[ファイル:x.png|thumb|[[犬]]の絵]]\n{| class="wikitable"\n|表\n|}\n[[Category:人]]"""


def zipped(name, data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, data)
        archive.writestr("__MACOSX/._a.txt", b"\0\1")
    return buffer.getvalue()


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


SAME = {
    "utf8.txt": TEXT.encode("utf-8-sig"),
    "cp932.txt": (TEXT + "\r\n").encode("cp932"),
    "utf16.txt": TEXT.encode("utf-16"),
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.txt.xz": lzma.compress(TEXT.encode()),
    "a.jsonl": json.dumps({"id": 1, "text": TEXT}).encode(),
    "wikitext.jsonl": json.dumps({"text": WIKITEXT}).encode(),
    "a.csv": f'id,本文\r\n1,"{TEXT}"\r\n'.encode("cp932"),
    "a.parquet": parquet(id=[1], text=[TEXT]),
    "aozora.txt": AOZORA.replace("\n", "\r\n").encode("cp932"),
    "aozora.zip": zipped("a.txt", AOZORA.encode("cp932")),
    "dump.xml.bz2": bz2.compress(
        dump(("甲", WIKITEXT), ("乙", "#REDIRECT [[甲]]"), ("Template:丙", "型", 10))
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_words(warehouse, file, name):
    assert words_in(warehouse, file(SAME[name], name)) == WORDS
    assert warehouse.value("SELECT count(*) FROM documents") == 1


def test_wikiextractor_output_is_not_read_as_xml(warehouse, file):
    path = file('<doc id="1" title=""猫"の話">\nR&D は 1 < 2<br>犬\n</doc>\n', "wiki_00")
    assert words_in(warehouse, path) == ["R", "&", "D", "は", "1", "<", "2", "犬"]
    assert warehouse.column("SELECT title FROM documents") == ['"猫"の話']


def test_markup_that_stays_is_remarked(warehouse, file):
    assert "HTML markup stays" in load_text(warehouse, [file("猫と<b>犬</b>", "a.txt")]).notes[-1]


def test_a_folder_is_read_in_order_without_hidden_files(warehouse, file):
    file("犬", "texts/b.txt")
    file(b"\0\0\0\1Bud1", "texts/.DS_Store")
    assert words_in(warehouse, file("猫", "texts/a.txt").parent) == ["猫", "犬"]


BAD = {
    "empty.txt": (b"", "holds no text"),
    "noise.txt": (random.Random(1).randbytes(3000), "not text|binary"),
    "cut.txt.gz": (gzip.compress((TEXT * 999).encode())[:-20], "cut short"),
    "cut.xml": (dump(("甲", TEXT), closed=False), "cut short"),
    "cut.jsonl": ('{"text": "猫"}\n{"text": "犬'.encode(), "line 2"),
    "cut_00": ('<doc id="1" title="a">\n猫'.encode(), "cut short"),
    "other.csv": (b"a,b\n1,2\n", "--text-column"),
    "page.html": (b"<!doctype html><p>a", "markup would pass"),
    "deep.xml": (dump(("甲", "{{a|" * 200 + "}}" * 200)), "nested past the limit"),
    "bomb.txt.gz": (gzip.compress(b"a" * (limits.CHARACTERS + 9), 1), "over the limit"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_and_changes_nothing(warehouse, file, name):
    before = words_in(warehouse, file(TEXT, "good.txt"))
    with pytest.raises(KotokuraError, match=BAD[name][1]) as refusal:
        words_in(warehouse, file(BAD[name][0], name))
    assert name in str(refusal.value)
    assert warehouse.column("SELECT word FROM tokens ORDER BY position") == before


def test_a_cut_dump_is_enough_if_the_pages_come_first(warehouse, file):
    path = file(dump(("甲", "猫"), ("乙", "犬"), closed=False), "cut.xml")
    assert words_in(warehouse, path, pages=2) == ["猫", "犬"]


def test_wikipedia_is_streamed_with_an_agent_and_stops_at_its_pages(warehouse, monkeypatch):
    pages = dump(*((f"題{n}", TEXT * 30) for n in range(400)), closed=False)
    data = (
        bz2.compress(pages) + bz2.compress(random.Random(1).randbytes(10**5).hex().encode()) * 500
    )
    with serving(data) as (address, requests):
        monkeypatch.setenv("KOTOKURA_WIKIPEDIA_URL", f"{address}/dump.xml.bz2")
        assert words_in(warehouse, "wikipedia", pages=3) == WORDS * 90
    assert all(each["agent"].startswith("kotokura/") for each in requests)
    assert max(each["sent"] for each in requests) < len(data) / 2


def test_a_dropped_or_missing_download_stores_nothing(warehouse, monkeypatch):
    monkeypatch.setattr(requesting, "sleep", lambda _: None)
    with serving((TEXT + "\n").encode() * 9000, stop_after=28 * 8000) as (address, _):
        with pytest.raises(KotokuraError, match="cut short"):
            words_in(warehouse, f"{address}/a.txt")
        with pytest.raises(KotokuraError, match="404"):
            words_in(warehouse, f"{address}/missing.txt")
    assert not warehouse.rows("FROM sentences")


def test_a_token_in_an_address_is_not_stored(warehouse):
    with serving(TEXT.encode()) as (address, _):
        assert words_in(warehouse, f"{address}/a.txt?token=secret") == WORDS
    assert "secret" not in repr(
        [warehouse.rows(f"FROM {t}") for t in ("step_sources", "documents")]
    )


@pytest.mark.parametrize(
    ("name", "documents"),
    [
        ("testdata_ja-closed.xml.bz2", None),
        ("wiki_00", 50),
        ("wiki_00.json", 13),
        ("jawiki-country.json.gz", 20),
        ("aozora", 8),
    ],
)
def test_real_files_load_without_markup(warehouse, real_data, name, documents):
    pages = 20 if name.endswith((".gz", ".bz2")) else None
    found = words_in(warehouse, real_data / "corpora/formats" / name, pages=pages)
    assert warehouse.value("SELECT count(*) FROM documents") == (documents or 20)
    assert len(found) > 5000
    assert not {"ref", "br", "doc", "thumb", "px", "底本", "傍点", "nbsp"} & set(found)


SIGNS = [
    "{{",
    "}}",
    "[[",
    "]]",
    "|",
    "<ref>",
    "</ref>",
    "<doc ",
    '">',
    "</doc>",
    "\n",
    '{"text":',
    '"',
    "}",
    "猫",
    "［＃",
    "］",
    "※",
    "U+D800",
    "底本：",
    ",",
    "&#",
    ";",
]
soup = st.lists(st.sampled_from(SIGNS), max_size=30).map(lambda parts: "".join(parts).encode())


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    soup | st.binary(max_size=60), st.sampled_from(["a.txt", "a.csv", "a.jsonl", "a.gz", "a.zip"])
)
def test_any_bytes_give_text_or_a_message_that_names_the_file(data, name):
    try:
        for passage in formats.passages(io.BytesIO(data), name, CorpusSettings()):
            assert len(markup.strip_wikitext(passage.text)) <= len(passage.text)
    except KotokuraError as error:
        assert name in str(error)
