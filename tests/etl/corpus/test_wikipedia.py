"""`wikipedia` as a source, against a loopback server with the layout of Wikimedia's."""

import bz2
import json
import os
from datetime import UTC, datetime

import pytest

from kotokura.etl.corpus import formats, sources
from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.reading import requesting
from kotokura.warehouse import KotokuraError, Warehouse, sharing
from tests.mirror import EXPORTS, Fault, mirroring
from tests.samples import dump

LOAD = "load corpus wikipedia --threads 1"
LEGACY = "/jawiki/latest/jawiki-latest-pages-articles.xml.bz2"
# As Wikimedia's exporter writes pages: a redirect, a talk page, hidden text and a second slot.
SHARD = b"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">
  <siteinfo><namespaces><namespace key="0" case="first-letter" /></namespaces></siteinfo>
  <page><title>Cats</title><ns>0</ns><id>1</id><redirect title="Cat" />
    <revision><text bytes="3">Cat</text></revision>
  </page>
  <page><title>Talk:Cat</title><ns>1</ns><id>2</id>
    <revision><text bytes="4">Why?</text></revision>
  </page>
  <page><title>Cat</title><ns>0</ns><id>3</id>
    <revision><origin>9</origin><model>wikitext</model><format>text/x-wiki</format>
      <text bytes="10" sha1="x" xml:space="preserve">Cats walk.</text>
      <content><role>extra</role><model>json</model><text bytes="2">{}</text></content>
    </revision>
  </page>
  <page><title>Hidden</title><ns>0</ns><id>4</id>
    <revision><text bytes="-1" deleted="deleted" /></revision>
  </page>
</mediawiki>
"""


def articles(*titles):
    return dump(*((title, "猫が歩く。") for title in titles))


@pytest.fixture
def mirror(lab):
    with mirroring() as mirror:
        os.environ["KOTOKURA_WIKIPEDIA_URL"] = mirror.address
        os.environ.pop("KOTOKURA_CONTACT", None)
        yield mirror


@pytest.fixture
def january(mirror):
    return mirror.export("jawiki", "2026-01-01", {"p1p9": articles("一月")})


def titles(lab):
    return [title for (title,) in lab.rows("SELECT title FROM documents ORDER BY document_id")]


def test_shards_come_in_page_order_and_only_when_needed(lab, mirror, january):
    ranges = ["p1p8", "p9r70r70", "p10p99", "p100p999"]
    mirror.export("jawiki", "2026-02-01", {each: articles(each) for each in ranges})
    assert "the jawiki export of 2026-02-01" in lab(f"{LOAD} --pages 3")
    assert titles(lab) == ranges[:3]
    shards = [f"jawiki-2026-02-01-{each}.xml.bz2" for each in ranges[:3]]
    assert mirror.asked_for() == ["", "SHA256SUMS", *shards]


def test_english_has_its_own_export_and_only_articles_are_read(mirror, january):
    mirror.export("enwiki", "2025-12-01", {"p1p4": SHARD})
    [location] = sources.locate(["wikipedia"], "en")
    with location.open() as raw:
        found = [each[:2] for each in formats.passages(raw, location.name, CorpusSettings())]
    assert found == [("Cat", "Cats walk."), ("Hidden", "")]


@pytest.mark.parametrize("kept", [None, 0, 30, -5, -30])
def test_a_month_without_whole_sums_is_passed_over(lab, mirror, january, kept):
    shards = {"p1p5": articles("甲"), "p6p9": articles("乙")}
    path = mirror.export("jawiki", "2026-02-01", shards) + "/SHA256SUMS"
    sums = mirror.files.pop(path)
    if kept is not None:
        mirror.files[path] = sums[:kept]
    lab(LOAD)
    assert titles(lab) == ["一月"]


def test_a_month_with_a_shard_of_unknown_place_is_passed_over(lab, mirror, january):
    mirror.export("jawiki", "2026-02-01", {"p1p5": articles("甲"), "rest": articles("乙")})
    lab(LOAD)
    assert titles(lab) == ["一月"]


def test_a_busy_server_is_not_taken_for_a_missing_month(lab, mirror, january):
    folder = mirror.export("jawiki", "2026-02-01", {"p1p9": articles("二月")})
    mirror.fail(f"{folder}/SHA256SUMS", *[Fault(503)] * 6)
    assert "503" in lab(LOAD, fails=True)


def test_faults_at_every_stage_are_survived(lab, mirror, january):
    busy = Fault(429, {"Retry-After": "20"})
    for path in (f"{EXPORTS}/jawiki/", *mirror.files):
        mirror.fail(path, busy, Fault(after=40))
    lab(LOAD)
    assert titles(lab) == ["一月"]
    assert mirror.waited == 3 * (20 + 1)


def test_a_wrong_digest_stops_the_load_and_loses_nothing(lab, mirror, january):
    lab(LOAD)
    folder = mirror.export("jawiki", "2026-02-01", {"p1p9": articles("二月")})
    mirror.files[f"{folder}/jawiki-2026-02-01-p1p9.xml.bz2"] = bz2.compress(articles("偽"))
    assert "published SHA-256" in lab(f"{LOAD} --replace", fails=True)
    assert titles(lab) == ["一月"]


@pytest.mark.parametrize("lists_folders", [True, False])
@pytest.mark.parametrize("end", ["", "/"])
def test_a_mirror_may_be_in_a_folder_and_need_not_list_it(lab, mirror, end, lists_folders):
    month = f"{datetime.now(UTC):%Y-%m}-01"
    mirror.export("jawiki", month, {"p1p9": articles("今月")}, root="/pub/dumps.example")
    mirror.lists_folders = lists_folders
    os.environ["KOTOKURA_WIKIPEDIA_URL"] += f"/pub/dumps.example{end}"
    lab(LOAD)
    assert titles(lab) == ["今月"]


@pytest.mark.parametrize("path", ["/dump.xml.bz2", "/latest", "/get?id=1"])
def test_the_url_of_one_file_is_read_with_one_request(lab, mirror, january, path):
    file = path.partition("?")[0]
    mirror.files[file] = bz2.compress(articles("旧"))
    os.environ["KOTOKURA_WIKIPEDIA_URL"] += path
    lab(LOAD)
    assert len(mirror.requests) == 1
    assert "Reused corpus" in lab(LOAD)
    mirror.files[file] = bz2.compress(articles("新"))
    assert "now has another version" in lab(LOAD)
    assert titles(lab) == ["旧"]
    lab(f"{LOAD} --replace")
    assert titles(lab) == ["新"]


def test_a_path_may_stand_for_the_dump(lab, mirror, file):
    os.environ["KOTOKURA_WIKIPEDIA_URL"] = str(file(articles("手元"), "dump.xml"))
    lab(LOAD)
    assert titles(lab) == ["手元"]


def test_the_legacy_dump_serves_until_there_is_an_export(lab, mirror):
    assert "no complete export of jawiki, and no legacy dump" in lab(LOAD, fails=True)
    mirror.files[LEGACY] = bz2.compress(articles("旧"))
    assert "no complete export of jawiki, so the legacy dump was read" in lab(LOAD)
    assert "Reused corpus, but" not in lab(LOAD)
    mirror.export("jawiki", "2026-01-01", {"p1p9": articles("一月")})
    assert "now has the jawiki export of 2026-01-01" in lab(LOAD)
    assert titles(lab) == ["旧"]
    lab(f"{LOAD} --replace")
    assert titles(lab) == ["一月"]


def test_a_stored_edition_stays_until_replace(lab, mirror, january):
    lab(LOAD)
    assert "Stored" not in lab(f"{LOAD} --replace")
    mirror.export("jawiki", "2026-02-01", {"p1p9": articles("二月")})
    assert (
        "Reused corpus, but it is from the jawiki export of 2026-01-01, and the server now has the"
        " jawiki export of 2026-02-01. --replace"
    ) in lab(LOAD)
    assert "pages 10000, not 5" in lab(f"{LOAD} --pages 5", fails=True)
    assert titles(lab) == ["一月"]
    lab(f"{LOAD} --replace")
    assert titles(lab) == ["二月"]


def test_a_corpus_of_the_first_release_is_reused(lab, mirror, file, january):
    lab(f"load corpus {file(articles('旧'), 'dump.xml')} --pages 10000")
    url = f"https://dumps.example{LEGACY}"
    lab.rows(
        f"UPDATE step_sources SET source = '{url}', digest = '{url} \"67c2-f0\" 4000', path = NULL;"
        "UPDATE steps SET versions = '{}', finished_at = '2025-03-04' WHERE kind = 'corpus'"
    )
    said = lab(LOAD)
    assert "older rules made it; it is from the legacy jawiki dump as it was on 2025-03-04" in said
    assert titles(lab) == ["旧"]


def test_other_downloads_do_not_pass_for_wikipedia(lab, mirror, january):
    shard = f"{mirror.address}{january}/jawiki-2026-01-01-p1p9.xml.bz2"
    lab(f"load corpus {shard} --pages 10000")
    assert "other input" in lab(LOAD, fails=True)
    lab(f"{LOAD} --replace")
    mirror.files["/dump.xml"] = articles("別")
    os.environ["KOTOKURA_WIKIPEDIA_URL"] += "/dump.xml"
    assert "other input" in lab(LOAD, fails=True)


def test_offline_the_stored_edition_is_reused_and_never_lost(lab, mirror, january):
    lab(LOAD)
    mirror.go_offline()
    said = lab(LOAD)
    assert "Reused corpus, but it is from the jawiki export of 2026-01-01" in said
    assert "cannot reach" in said
    assert "Cannot reach" in lab(f"{LOAD} --replace", fails=True)
    assert titles(lab) == ["一月"]


def test_only_wikimedias_own_host_needs_a_contact(monkeypatch):
    """`user_agent` opens no connection."""
    monkeypatch.setenv("KOTOKURA_CONTACT", " ")
    assert requesting.user_agent("https://mirror.example/dumps.wikimedia.org/").endswith(
        "research)"
    )
    with pytest.raises(KotokuraError, match="KOTOKURA_CONTACT"):
        requesting.user_agent("https://Dumps.Wikimedia.org:443/")


def test_the_contact_is_asked_for_before_any_request(lab, mirror, january, monkeypatch):
    monkeypatch.setattr(requesting, "WIKIMEDIA_HOST", "127.0.0.1")
    assert "KOTOKURA_CONTACT" in lab(LOAD, fails=True)
    assert not mirror.requests
    os.environ["KOTOKURA_CONTACT"] = "lab@example.org"
    lab(LOAD)
    assert all(each.agent.endswith("; lab@example.org)") for each in mirror.requests)
    del os.environ["KOTOKURA_CONTACT"]
    assert "Reused corpus" in lab(LOAD)


def test_the_edition_is_recorded_and_only_the_host_is_shared(lab, mirror, january):
    os.environ["KOTOKURA_CONTACT"] = "lab@example.org"
    os.environ["KOTOKURA_WIKIPEDIA_URL"] = mirror.address.replace("//", "//me:hunter2@")
    lab(LOAD)
    name = "jawiki-2026-01-01-p1p9.xml.bz2"
    digest = mirror.files[f"{january}/SHA256SUMS"][:64].decode()
    recorded = lab.rows("SELECT source, digest FROM step_sources")
    assert recorded == [(f"{mirror.address}{january}/{name}", digest)]
    stored = repr([lab.rows(f"FROM {table}") for table in ("steps", "documents")])
    assert "lab@example.org" not in stored and "hunter2" not in stored
    with Warehouse.open(lab.path) as warehouse:
        shared = sharing.steps(warehouse)
    assert shared[0]["sources"] == ["127.0.0.1"]
    assert "jawiki" not in json.dumps(shared, default=str)
