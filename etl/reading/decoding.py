"""Detects the encoding of a text file."""

import codecs
import re
from collections.abc import Sequence

from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option, option_name

UTF8 = "utf-8"
_UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
# The other encodings that a file may have, unless its language is known.
LEGACY = ("cp932", "euc_jp", "iso2022_jp_2", "cp1252", "gb18030", "cp949", "cp1251")
# None of these bytes is part of another character, except in UTF-16 and UTF-32.
_BETWEEN_WORDS = re.compile(rb'[\t\n\r ,;"]+')
# The user must choose if a Japanese encoding has over this share of the best guess's confidence.
_CLOSE = 0.25
# UTF-8 that is merely damaged has at least this many good continuation bytes for each fault.
_GOOD_BYTES_PER_FAULT = 4


def codec_named(given: str) -> str:
    try:
        "".encode(given)
    except LookupError:
        raise KotokuraError(f"{option(encoding=given)} is unknown. Try utf-8 or cp932.") from None
    return codecs.lookup(given).name


def encoding_of(data: bytes, name: str, legacy: Sequence[str] = LEGACY) -> str:
    """The name of the codec for a file, given a sample of its bytes."""
    if _is_utf8(data):
        return UTF8
    import chardet

    guesses = chardet.detect_all(
        _evidence(data),
        ignore_threshold=True,
        include_encodings=[*_UNICODE, *legacy],
        no_match_encoding=None,
    )
    # café is as likely in CP1251 as in CP1252, which is far more common.
    best = max(guesses, key=lambda each: (each["confidence"], each["encoding"] == "Windows-1252"))
    if best["encoding"] is None:
        raise KotokuraError(
            f"{name} is not text in a usual encoding. If it is text, name its encoding with"
            f" {option_name('encoding')}, such as cp932, euc_jp, utf-16-le or iso2022_jp_ext."
        )
    codec = codecs.lookup(best["encoding"]).name
    rivals = [
        guess
        for guess in guesses
        if guess["language"] == "ja" and guess["confidence"] > _CLOSE * best["confidence"]
    ]
    # A few kanji are often mistaken for Chinese or for accented letters, but seldom for Korean.
    if rivals and best["language"] not in ("ja", "ko"):
        japanese = codecs.lookup(str(rivals[0]["encoding"])).name
        raise KotokuraError(
            f"The encoding of {name} cannot be told. Save it as UTF-8, or add"
            f" {option(encoding=japanese)} if it is Japanese, and else {option(encoding=codec)}."
        )
    return codec


def is_ascii(data: bytes) -> bool:
    """False for ISO-2022-JP, which uses only ASCII's bytes but shifts to Japanese with ESC $."""
    # Looking for one byte is much faster than for two.
    return data.isascii() and (b"\x1b" not in data or b"\x1b$" not in data)


def _is_utf8(data: bytes) -> bool:
    """True also if a few bytes are bad, so that the damage is later reported with its line.

    chardet would take such a file for CP1251.
    """
    if data.isascii():
        return is_ascii(data)
    faults = data.decode(UTF8, "replace").count("\ufffd") - data.count("\ufffd".encode())
    text = data.decode(UTF8, "ignore")
    continuation_bytes = len(text.encode()) - len(text)
    return continuation_bytes >= _GOOD_BYTES_PER_FAULT * faults


def _evidence(data: bytes) -> bytes:
    """Each word that is not ASCII, once. Numbers, headers and repeats mislead a detector."""
    if data.isascii() or b"\0" in data:
        return data
    *words, unfinished = _BETWEEN_WORDS.split(data)
    distinct = dict.fromkeys(word for word in words if not word.isascii())
    return b"\n".join([*distinct, unfinished])


def encoding_notes(name: str, encoding: str) -> list[str]:
    """A note that tells the user which encoding was used. There is none for UTF-8."""
    if encoding.startswith(UTF8):
        return []
    taken = encoding.upper().replace("_", "-")
    return [
        f"{name} was read as {taken}. If its words look wrong, name another with"
        f" {option_name('encoding')}."
    ]
