"""A loopback server of static files, which can fail on cue and imitate dumps.wikimedia.org."""

import bz2
import hashlib
import http.server
import re
import threading
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest

from kotokura.etl.reading import requesting

EXPORTS = "/other/mediawiki_content_current"


class Request(NamedTuple):
    path: str
    range: str | None
    if_range: str | None
    agent: str


@dataclass
class Fault:
    """What goes wrong with one response. A `status` of 0 hangs up without answering.

    The body ends `after` that many bytes, in silence if it `stalls`. `then` is the file's new
    content from the next request on.
    """

    status: int | None = None
    headers: dict = field(default_factory=dict)
    after: int | None = None
    stalls: bool = False
    then: bytes | None = None


class Mirror:
    """`version` gives the headers by which a file's content is known."""

    def __init__(self):
        self.files, self.requests = {}, []
        self.faults = defaultdict(deque)
        self.obeys_range = self.obeys_if_range = self.lists_folders = True
        self.version = lambda data: {"ETag": f'"{hashlib.sha1(data).hexdigest()}"'}
        self.was_asked, self.has_ended = threading.Event(), threading.Event()
        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mirror = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def go_offline(self):
        self.has_ended.set()
        self._server.shutdown()
        self._server.server_close()

    def fail(self, path, *faults):
        self.faults[path].extend(faults)

    def asked_for(self):
        return [request.path.rpartition("/")[2] for request in self.requests]

    def export(self, wiki, month, shards, root=""):
        """Publishes a month, and returns its folder. `shards` maps page ranges to their XML."""
        folder = f"{root}{EXPORTS}/{wiki}/{month}/xml/bzip2"
        lines = []
        for pages, xml in sorted(shards.items()):
            name = f"{wiki}-{month}-{pages}.xml.bz2"
            self.files[f"{folder}/{name}"] = data = bz2.compress(xml)
            lines.append(f"{hashlib.sha256(data).hexdigest()}  {name}\n")
        self.files[f"{folder}/SHA256SUMS"] = "".join(lines).encode()
        return folder

    def listing(self, folder):
        inside = [path.removeprefix(folder) for path in self.files if path.startswith(folder)]
        names = sorted({re.match("[^/]*/?", path)[0] for path in inside})
        links = "".join(f'<a href="{name}">{name}</a>\n' for name in ["../", *names])
        return f"<html><body><pre>{links}</pre></body></html>".encode() if names else None


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        mirror, path = self.server.mirror, self.path.partition("?")[0]
        asked = Request(path, *map(self.headers.get, ("Range", "If-Range", "User-Agent")))
        mirror.requests.append(asked)
        fault = mirror.faults[path].popleft() if mirror.faults[path] else Fault()
        if fault.status == 0:
            return
        status, headers, body = (fault.status, {}, b"") if fault.status else _answer(mirror, asked)
        if fault.then is not None:
            mirror.files[path] = fault.then
        with suppress(ConnectionError):
            self.send_response_only(status)
            for header in {**headers, "Content-Length": len(body), **fault.headers}.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body[: fault.after])
        mirror.was_asked.set()
        if fault.stalls:
            mirror.has_ended.wait()


def _answer(mirror, asked):
    if asked.path not in mirror.files:
        listing = mirror.listing(asked.path.rstrip("/") + "/")
        if not listing:
            return 404, {}, b""
        if not asked.path.endswith("/"):
            return 301, {"Location": asked.path + "/"}, b""
        return (
            (200, {"Content-Type": "text/html"}, listing)
            if mirror.lists_folders
            else (403, {}, b"")
        )
    data = mirror.files[asked.path]
    headers = mirror.version(data)
    is_same = asked.if_range in headers.values() or not mirror.obeys_if_range
    if not (asked.range and mirror.obeys_range and is_same):
        return 200, headers, data
    start = int(re.fullmatch(r"bytes=(\d+)-", asked.range)[1])
    span = f"bytes {start}-{len(data) - 1}/{len(data)}"
    return 206, {**headers, "Content-Range": span}, data[start:]


@contextmanager
def mirroring():
    """A mirror whose clients in this process do not sleep. `waited` counts their seconds."""
    mirror = Mirror()
    mirror.waited = 0

    def sleep(seconds):
        mirror.waited += seconds

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(requesting, "sleep", sleep)
        try:
            yield mirror
        finally:
            mirror.go_offline()
