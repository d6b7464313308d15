"""Makes HTTP requests: says who asks, and waits and asks again when a server fails."""

from __future__ import annotations

import math
import os
import string
from collections.abc import Callable, Mapping
from http import HTTPStatus
from importlib.metadata import version
from time import sleep
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from kotokura.warehouse import KotokuraError

if TYPE_CHECKING:
    from requests import Response

WIKIMEDIA_HOST = "dumps.wikimedia.org"
# All in seconds. There is a pause for each retry, so six failures in a row end a download.
_PAUSES = (1, 2, 4, 8, 16)
_LONGEST_WAIT = 600
_TIME_TO_CONNECT, _LONGEST_SILENCE = 10, 60


class DownloadError(KotokuraError):
    """`reason` is the message without its advice. `status` is HTTP's, if the server gave one."""

    def __init__(self, reason: str, advice: str = "", status: int | None = None) -> None:
        super().__init__(f"{reason[0].upper()}{reason[1:]}. {advice}".strip())
        self.reason, self.status = reason, status


def public(url: str) -> str:
    """The URL without password or query. A warehouse may be shared, so it must hold no secret."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise KotokuraError("A URL has a host that is not valid. Check its brackets.") from None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def user_agent(url: str) -> str:
    """Wikimedia blocks programs that name no contact. Other hosts get one only if it is set."""
    contact = os.environ.get("KOTOKURA_CONTACT", "").strip()
    if not contact and urlsplit(url).hostname == WIKIMEDIA_HOST:
        raise DownloadError(
            "Wikimedia requires a contact from programs that download, and none is set",
            "Put your e-mail address or web page in the environment variable KOTOKURA_CONTACT."
            " It is sent in the User-Agent, and never stored. Or name a mirror in"
            " KOTOKURA_WIKIPEDIA_URL.",
        )
    # A header is printable ASCII, so anything else is written as in a URL.
    contact = quote(os.fsencode(contact), safe=string.punctuation + " ")
    comment = f"word vector research; {contact}" if contact else "word vector research"
    return f"kotokura/{version('kotokura')} ({comment})"


class Client:
    """Asks one server. Without `may_retry`, the first failure is an error.

    Retries are counted here and not by urllib3's `Retry`, which waits unseen, shortens a wait
    that is too long instead of refusing it, and does not cover a response that breaks off.
    """

    def __init__(
        self, progress: Callable[[str, float, float | None], None], *, may_retry: bool = True
    ) -> None:
        self._progress = progress
        self._pauses = _PAUSES if may_retry else ()
        self._failures = 0
        self._has_answered = False

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> Response:
        """A successful response, whose body is not yet read. The caller must close it."""
        import requests
        from urllib3.exceptions import HTTPError

        shown = public(url)
        sent = {"User-Agent": user_agent(url), "Accept-Encoding": "identity", **(headers or {})}
        timeout = (_TIME_TO_CONNECT, _LONGEST_SILENCE)
        while True:
            try:
                response = requests.get(url, headers=sent, stream=True, timeout=timeout)
            except (requests.RequestException, HTTPError) as error:
                failure = DownloadError(
                    f"cannot reach {shown} ({type(error).__name__})",
                    "Check the address and the network, or download the file and name it instead.",
                )
                if not self._may_pass(error):
                    raise failure from error
                self.wait_or_raise(failure)
                continue
            self._has_answered = True
            if response.ok:
                return response
            response.close()
            self._handle_refusal(shown, response)

    def note_success(self) -> None:
        """Only failures in a row count, so a long download may break any number of times."""
        self._failures = 0

    def wait_or_raise(self, failure: DownloadError, at_least: float = 0) -> None:
        if self._failures >= len(self._pauses):
            raise failure
        seconds = math.ceil(max(at_least, self._pauses[self._failures]))
        self._failures += 1
        task = f"Waiting {seconds} s to try again: {failure.reason}"
        for waited in range(seconds):
            self._progress(task, waited, seconds)
            sleep(1)

    def _may_pass(self, error: Exception) -> bool:
        """A host that was never reached is not tried again: the machine is probably offline."""
        import requests
        from urllib3.exceptions import ProtocolError

        was_dropped = any(isinstance(cause, ProtocolError) for cause in error.args)
        if was_dropped or isinstance(error, requests.ReadTimeout):
            return True
        return self._has_answered and isinstance(error, requests.ConnectionError)

    def _handle_refusal(self, shown: str, response: Response) -> None:
        status = response.status_code
        reason = f"the server of {shown} answers {status} {response.reason}".strip()
        is_temporary = status == HTTPStatus.TOO_MANY_REQUESTS or status >= 500
        if not is_temporary:
            raise DownloadError(reason, status=status)
        asked = _retry_after(response)
        if asked > _LONGEST_WAIT:
            raise DownloadError(
                f"{reason}, and asks for a wait of over {_LONGEST_WAIT // 60} minutes"
                f" (Retry-After: {response.headers['Retry-After']})",
                "Run the command again after that.",
                status,
            )
        self.wait_or_raise(DownloadError(reason, "Run the command again later.", status), asked)


def _retry_after(response: Response) -> float:
    """The wait that the server asks for, in seconds. It is 0 if none can be read."""
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    try:
        return Retry().get_retry_after(response.raw) or 0
    except (InvalidHeader, ValueError, OverflowError):
        return 0
