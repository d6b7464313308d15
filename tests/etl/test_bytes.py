"""Compression, archives and encodings, which all readers share."""

import bz2
import gzip
import io
import lzma
import random
import re
import zlib

import pytest

from kotokura.etl.reading import files
from kotokura.etl.reading.lines import Lines
from kotokura.warehouse import KotokuraError, Source
from tests.faults.bombs import xlsx, zstd
from tests.samples import serving, tar_of, zip_of

TABLE = "word,answer\n猫,犬\n海,波\n"
PAIRS = "SELECT word, answer FROM word_pairs ORDER BY pair_id"
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}

PACKED = {
    "no-suffix.csv": bz2.compress(TABLE.encode()),
    "unpacked-by-the-browser.csv.gz": TABLE.encode(),
    "twice.csv.gz": gzip.compress(gzip.compress(TABLE.encode())),
    "padded.csv.xz": lzma.compress(TABLE[:14].encode())
    + bytes(8)
    + lzma.compress(TABLE[14:].encode()),
    "a.zip": zip_of({"d/a.csv": TABLE, "d/README.md": "About", "__MACOSX/._a.csv": "\0"}),
    "a.tar": tar_of({"./LICENSE": "MIT", "./a.csv.gz": gzip.compress(TABLE.encode())}, ""),
    "a.tgz": tar_of({"a.csv": TABLE}),
    "a.tar.xz": tar_of({"a.csv": TABLE}, "xz"),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_file_is_unpacked_whatever_its_name(lab, file, name):
    file(PACKED[name], name)
    lab(f"load pairs {name}")
    assert lab.rows(PAIRS) == [("猫", "犬"), ("海", "波")]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_damage_at_the_start_of_a_later_stream_is_refused(lab, file, suffix):
    streams = [COMPRESSORS[suffix](text.encode()) for text in ("猫だ。\n", "犬だ。\n", "鳥だ。\n")]
    file(streams[0] + b"??" + streams[1][2:] + streams[2], f"bad.txt.{suffix}")
    assert f"bad.txt.{suffix} is damaged" in lab(f"load corpus bad.txt.{suffix}", fails=True)
    file(streams[0] + streams[1][:2], f"cut.txt.{suffix}")
    assert f"cut.txt.{suffix} is cut short" in lab(f"load corpus cut.txt.{suffix}", fails=True)
    file(b"".join(streams), f"good.txt.{suffix}")
    assert "3 sentences" in lab(f"load corpus good.txt.{suffix}")


TEXT = "猫が歩く。\n".encode()
GZIP = [("Content-Encoding", "gzip")]
DEFLATE = [("Content-Encoding", "deflate")]
DOWNLOADS = {
    "zlib.txt": (zlib.compress(TEXT), DEFLATE),
    "raw.txt": (zlib.compress(TEXT, wbits=-15), DEFLATE),
    "deflated.txt.gz": (zlib.compress(gzip.compress(TEXT)), DEFLATE),
    "a.txt.gz": (gzip.compress(TEXT), GZIP),
    "twice.txt.gz": (gzip.compress(gzip.compress(TEXT)), GZIP),
    "a.txt": (gzip.compress(TEXT), GZIP),
    "get?to=a.txt.bz2": (bz2.compress(TEXT), []),
}


@pytest.mark.parametrize("path", DOWNLOADS)
def test_a_download_is_unpacked_however_it_is_served(lab, path):
    data, headers = DOWNLOADS[path]
    with serving(data, headers=headers) as (address, _):
        lab(f"load corpus {address}/{path}")
    assert lab.rows("SELECT string_agg(word, ' ' ORDER BY position) FROM tokens") == [
        ("猫 が 歩く 。",)
    ]


@pytest.mark.parametrize("headers", [[], GZIP, DEFLATE])
def test_a_download_obeys_the_limit_on_expansion(lab, headers):
    pack = zlib.compress if headers == DEFLATE else gzip.compress
    bomb = pack(gzip.compress(b"a" * 1_000_000) * 200)
    with serving(bomb, headers=headers) as (address, _):
        assert "1,000 times its size" in lab(f"load corpus {address}/a.txt.gz", fails=True)


def test_expansion_is_limited_after_an_ordinary_start(file):
    ordinary = bz2.compress(random.Random(1).randbytes(110_000))
    path = file(ordinary + bz2.compress(bytes(10_000_000)) * 30, "late.bz2")
    with pytest.raises(KotokuraError, match="1,000 times its size"), files.opened(path) as stream:
        while stream.read(1 << 20):
            pass


@pytest.mark.parametrize("kept", [0, 1000])
@pytest.mark.parametrize("pack", [zip_of, tar_of])
def test_an_archive_of_several_files_stands_for_a_folder(file, monkeypatch, pack, kept):
    monkeypatch.setattr(files, "_KEPT_BYTES", kept)
    path = file(pack({"w2/S1.csv": "c", "w1/S2.csv": "b", "w1/S1.csv": "a", "w1/.x": ""}), "a.pack")
    found = files.tables_in([path.parent])
    assert found == [path / "w1/S1.csv", path / "w1/S2.csv", path / "w2/S1.csv"]
    assert files.tables_in([path / "w1", found[0]]) == found[:2]
    with files.opened(found[1]) as stream:
        assert stream.read() == b"b"
    assert files.source_of(found[1]).digest == Source.of(file("b")).digest
    assert files.exists(found[1])
    assert not files.exists(path / "w1/S3.csv")
    with pytest.raises(KotokuraError, match=r"holds 3 files.* as in .*a\.pack/w1/S1\.csv"):
        files.only_file(path)


def test_a_workbook_and_an_archive_of_one_file_are_no_folders(file):
    paths = [file(xlsx(), "a.xlsx"), file(zip_of({"a.xlsx": xlsx(), "README": ""}), "a.zip")]
    assert files.tables_in(paths) == paths
    with files.content(paths[1]) as content:
        assert content.kind == "workbook"


def test_names_in_a_zip_from_japanese_windows_are_cp932(file):
    path = file(
        zip_of({"回答\\": "", "回答\\表1.csv": "a", "回答/髙橋.csv": "b"}, "cp932"), "a.zip"
    )
    assert files.tables_in([path]) == [path / "回答/表1.csv", path / "回答/髙橋.csv"]


TWO = tar_of({"a.csv": TABLE, "b.csv": TABLE}, "")
SECOND = TWO.rindex(b"b.csv\0")
BROKEN = {
    "between.tar": (TWO[:SECOND], "cut short"),
    "header.tar": (TWO[:SECOND] + b"?" + TWO[SECOND + 1 :], "damaged"),
    "zeroed.tar": (TWO[:SECOND] + bytes(512) + TWO[SECOND + 512 :], "damaged"),
    "long-name.tgz": (tar_of({"a" * 17_000_000: ""}), "over the limit"),
    "cut.tar.gz": (gzip.compress(TWO)[:-4], "cut short"),
    "cut.zip": (zip_of({"a.csv": TABLE})[:-9], "cut short"),
    "nested.zip": (zip_of({"a.zip": zip_of({"a.csv": TABLE})}), "inside an archive"),
    "empty.zip": (zip_of({}), "holds no files"),
    "a.7z": (b"7z\xbc\xaf\x27\x1c\0\4", "7z archive"),
    "a.docx": (zip_of({"[Content_Types].xml": "", "word/document.xml": ""}), "a document"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_archive_is_refused_for_its_cause(lab, file, name):
    file(BROKEN[name][0], name)
    message = " ".join(lab(f"load pairs {name}", fails=True).split())
    assert name in message
    assert BROKEN[name][1] in message


WORDS = {
    "cp1252": ("Bär", "Honig"),
    "cp932": ("髙い山", "登る"),
    "euc_jp": ("りんご", "くだもの"),
    "utf-16": ("猫", "犬"),
    "utf-32": ("猫", "犬"),
    "utf-16-le": ("猫", "走る"),
    "utf-16-be": ("猫", "走る"),
    "iso2022_jp": ("りんご", "果物"),
    "gb18030": ("我们的学校", "老师"),
    "cp949": ("고양이", "강아지"),
    "cp1251": ("кошка", "собака"),
}


@pytest.mark.parametrize("encoding", WORDS)
def test_a_load_says_which_encoding_it_took(lab, file, encoding):
    file("word,answer\n{},{}\n".format(*WORDS[encoding]), "a.csv", encoding)
    assert f"a.csv was read as {encoding.upper().replace('_', '-')}" in lab("load pairs a.csv")
    assert lab.rows(PAIRS) == [WORDS[encoding]]


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("cp932", "猫,犬,5,10\n猫,魚,3,10\n猫,鼠,1,10\n"),
        ("cp932", "家,夜,1,1\n雲,花,1,1\n" * 10),
        ("cp1252", "café,eau,1,1\n"),
        ("cp1252", "Bär,Löwe,4,6\nGröße,grün,1,6\n"),
    ],
    ids=["three rows", "few words, repeated", "one accent", "German"],
)
def test_a_few_words_among_english_headers_and_numbers_are_decoded(encoding, rows):
    text = f"cue,response,count,out_of\n{rows}"
    assert "".join(Lines(io.BytesIO(text.encode(encoding)), "a.csv", None)) == text


def test_kanji_that_could_as_well_be_chinese_are_asked_about(lab, file):
    file("cue,response,count,out_of\n山,川,3,10\n", "a.csv", "euc_jp")
    command = "load recollection a.csv --study s --relation r"
    [advice] = re.findall(r"(--encoding \S+) if it is Japanese", lab(command, fails=True))
    lab(f"{command} {advice}")
    assert lab.rows("SELECT stimulus, target FROM recollections") == [("山", "川")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "cp1252", "iso2022_jp"])
def test_the_first_bytes_that_are_not_ascii_may_come_late(encoding):
    last = "Bär,Honig\n" if encoding == "cp1252" else "ねこ,いぬ\n"
    lines = Lines(io.BytesIO(("cat,dog\n" * 50_000 + last).encode(encoding)), "a.csv")
    assert list(lines)[-1] == last
    assert lines.encoding == encoding
    assert bool(lines.notes) == (encoding != "utf-8")


def test_one_bad_byte_does_not_turn_utf8_into_another_encoding():
    with pytest.raises(KotokuraError, match="line 4: this is not utf-8"):
        list(Lines(io.BytesIO(TABLE.encode() + b"\xe7\x8c,a\n"), "a.csv"))


@pytest.mark.parametrize("command", ["load thesaurus --name t", "load corpus a.txt --keep-words"])
def test_where_one_file_is_wanted_the_advised_member_of_an_archive_loads(lab, file, command):
    file("猫が歩く。", "a.txt")
    table = "word,category\nねこ,どうぶつ\n".encode("cp932")
    file(zip_of({"a.csv": table, "b.csv": ""}), "a.zip")
    advised = lab(f"{command} a.zip", fails=True).split()[-1]
    assert "a.csv was read as CP932" in lab(f"{command} {advised}")
