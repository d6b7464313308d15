"""Retrying, resuming and reusing any download."""

import gzip
import os
import random
import signal
import subprocess
import time
import zlib
from contextlib import closing
from email.utils import formatdate

import pytest

from kotokura.etl.reading import requesting
from kotokura.etl.reading.downloads import Download
from kotokura.etl.running.progress import silent
from kotokura.warehouse import KotokuraError
from tests.conftest import COMMAND
from tests.mirror import Fault, mirroring

DATA = random.Random(1).randbytes(400_000)
DATE = "Thu, 01 Jan 2026 00:00:00 GMT"
# Versions by which a server cannot tell whether a file has changed.
WEAK = [{}, {"ETag": 'W/"1"'}, {"Last-Modified": DATE, "Date": DATE}]


@pytest.fixture
def mirror():
    with mirroring() as mirror:
        mirror.files["/a"] = DATA
        mirror.files["/a.txt"] = "猫が歩く。".encode()
        yield mirror


def fetch(mirror, progress=silent):
    with closing(Download(requesting.Client(progress), f"{mirror.address}/a")) as download:
        return b"".join(download.chunks())


@pytest.mark.parametrize(
    ("status", "retry_after", "seconds"),
    [(429, "7", 7), (503, "600", 600), (500, "3", 3), (429, "soon", 1), (502, DATE, 1), (0, "", 1)],
)
def test_it_waits_as_long_as_the_server_asks(mirror, status, retry_after, seconds):
    mirror.fail("/a", Fault(status, {"Retry-After": retry_after}))
    assert fetch(mirror) == DATA
    assert (mirror.waited, len(mirror.requests)) == (seconds, 2)


def test_a_wait_until_a_date_is_shown(mirror, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 2_000_000_000)
    mirror.fail("/a", Fault(429, {"Retry-After": formatdate(2_000_000_090, usegmt=True)}))
    shown = []
    assert fetch(mirror, lambda *report: shown.append(report)) == DATA
    assert mirror.waited == 90
    assert "Waiting 90 s" in shown[0][0] and "429 Too Many Requests" in shown[0][0]
    assert [report[1:] for report in shown] == [(second, 90) for second in range(90)]


def test_a_wait_that_is_too_long_is_refused(mirror):
    mirror.fail("/a", Fault(429, {"Retry-After": "86400"}))
    with pytest.raises(KotokuraError, match=r"over 10 minutes \(Retry-After: 86400\)"):
        fetch(mirror)
    assert (mirror.waited, len(mirror.requests)) == (0, 1)


@pytest.mark.parametrize(
    ("fault", "message", "requests", "seconds"),
    [(Fault(503), "503", 6, 31), (Fault(after=0), "cut short", 6, 31), (Fault(403), "403", 1, 0)],
)
def test_retries_end(mirror, fault, message, requests, seconds):
    mirror.fail("/a", *[fault] * 10)
    with pytest.raises(KotokuraError, match=message):
        fetch(mirror)
    assert (len(mirror.requests), mirror.waited) == (requests, seconds)


def test_offline_it_fails_at_once(mirror):
    mirror.go_offline()
    with pytest.raises(KotokuraError, match="Cannot reach"):
        fetch(mirror)
    assert mirror.waited == 0


def test_a_server_that_has_answered_is_tried_again(mirror):
    mirror.fail("/a", Fault(after=100))
    with pytest.raises(KotokuraError, match="Cannot reach"):
        fetch(mirror, lambda *_: mirror.go_offline())
    assert mirror.waited == 31


@pytest.mark.parametrize("version", [{"ETag": '"1"'}, {"Last-Modified": DATE}])
def test_it_resumes_as_often_as_it_gets_further(mirror, version):
    mirror.version = lambda _: version
    mirror.fail("/a", *[Fault(after=30_000)] * 9, Fault(429))
    assert fetch(mirror) == DATA
    starts = [*range(30_000, 270_001, 30_000), 270_000]
    assert [each.range for each in mirror.requests] == [None, *(f"bytes={n}-" for n in starts)]
    assert {each.if_range for each in mirror.requests[1:]} == set(version.values())


def test_it_resumes_after_silence(mirror, monkeypatch):
    monkeypatch.setattr(requesting, "_LONGEST_SILENCE", 2)
    mirror.fail("/a", Fault(after=200_000, stalls=True))
    assert fetch(mirror) == DATA
    assert mirror.requests[-1].range not in (None, "bytes=0-")


def test_a_server_that_ignores_range_gives_the_same_bytes(mirror):
    mirror.obeys_range = False
    mirror.fail("/a", Fault(after=100_001), Fault(after=50), Fault(after=300_000))
    assert fetch(mirror) == DATA


def test_a_part_from_the_wrong_place_is_not_used(mirror):
    wrong = {"Content-Range": f"bytes 0-99/{len(DATA)}"}
    mirror.fail("/a", Fault(after=100), Fault(headers=wrong))
    assert fetch(mirror) == DATA
    assert [each.range for each in mirror.requests] == [None, "bytes=100-", None]


@pytest.mark.parametrize(
    ("encoding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)]
)
def test_an_encoded_response_is_read_again_from_its_start(mirror, encoding, pack):
    mirror.files["/a"] = pack(DATA)
    headers = {"Content-Encoding": encoding}
    mirror.fail("/a", Fault(headers=headers, after=200_000), Fault(headers=headers))
    assert gzip.decompress(fetch(mirror)) == DATA
    assert [each.range for each in mirror.requests] == [None, None]


@pytest.mark.parametrize("ignored", ["nothing", "obeys_range", "obeys_if_range"])
def test_two_versions_are_never_joined(mirror, ignored):
    setattr(mirror, ignored, False)
    mirror.fail("/a", Fault(after=100_000, then=DATA[::-1]))
    with pytest.raises(KotokuraError, match="changed during the download"):
        fetch(mirror)


@pytest.mark.parametrize("version", WEAK)
def test_without_a_strong_version_the_bytes_are_compared(mirror, version):
    mirror.version = lambda _: version
    mirror.fail("/a", Fault(after=100_000))
    assert fetch(mirror) == DATA
    mirror.fail("/a", Fault(after=100_000, then=DATA[::-1]))
    with pytest.raises(KotokuraError, match="changed during the download"):
        fetch(mirror)


def test_a_load_makes_one_request_and_so_does_its_reuse(lab, mirror):
    lab(f"load corpus {mirror.address}/a.txt {mirror.address}/a.txt")
    assert mirror.asked_for() == ["a.txt"]
    assert "from the same input" in lab(f"load corpus {mirror.address}/a.txt")
    assert mirror.asked_for() == ["a.txt"] * 2


def test_offline_only_the_same_urls_are_reused(lab, mirror):
    mirror.files["/b.txt"] = "犬が走る。".encode()
    load = f"load corpus {mirror.address}/b.txt {mirror.address}/a.txt?n=1 {mirror.address}/a.txt"
    lab(f"{load}?n=2")
    mirror.go_offline()
    said = lab(f"{load}?n=2")
    assert "Reused corpus, but its download was not checked for changes: cannot reach" in said
    assert "other input" in lab(f"{load}?n=3", fails=True)
    assert "pages None, not 1" in lab(f"{load}?n=2 --pages 1", fails=True)
    assert "Cannot reach" in lab(f"load corpus {mirror.address}/c.txt", fails=True)
    assert "Cannot reach" in lab(f"{load}?n=2 --replace", fails=True)
    assert lab.rows("SELECT count(*) FROM sentences") == [(3,)]


def test_a_stored_corpus_does_not_wait_for_a_busy_server(lab, mirror):
    lab(load := f"load corpus {mirror.address}/a.txt")
    mirror.fail("/a.txt", Fault(429, {"Retry-After": "100"}))
    assert "429" in lab(load)
    assert mirror.waited == 0


def test_a_changed_url_is_other_input(lab, mirror):
    lab(load := f"load corpus {mirror.address}/a.txt")
    mirror.files["/a.txt"] = "犬が走る。".encode()
    assert "other input" in lab(load, fails=True)


def test_a_url_that_cannot_be_parsed_is_named_as_such(lab):
    assert "not valid" in lab("load corpus http://[127.0.0.1/a.txt", fails=True)


@pytest.mark.skipif(os.name == "nt", reason="sends a Unix signal")
def test_ctrl_c_ends_a_wait(mirror, tmp_path):
    mirror.fail("/a.txt", Fault(429, {"Retry-After": "600"}))
    command = [COMMAND, "load", "corpus", f"{mirror.address}/a.txt"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        # A job that a shell started in the background ignores SIGINT, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert mirror.was_asked.wait(120)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130 and "Traceback" not in said
