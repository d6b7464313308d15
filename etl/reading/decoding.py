"""Bytes to text, for every reader."""

import codecs
import re

from kotokura.warehouse import KotokuraError

UTF8 = "utf-8"
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp932", "euc_jp", "iso2022_jp_2"),
    *("cp1252", "gb18030", "cp949", "cp1251"),
]
# None of these bytes is part of another character, except in UTF-16 and UTF-32.
_BETWEEN_WORDS = re.compile(rb'[\t\n\r ,;"]+')
# A Japanese reading with this share of the best one's confidence leaves the question open.
_CLOSE = 0.25


def codec_named(given: str) -> str:
    try:
        "".encode(given)
    except LookupError:
        raise KotokuraError(f"--encoding {given} is unknown. Try utf-8 or cp932.") from None
    return codecs.lookup(given).name


def encoding_of(data: bytes, name: str) -> str:
    """The codec for a file that has `data` in it."""
    if _is_utf8(data):
        return UTF8
    import chardet

    readings = chardet.detect_all(
        _evidence(data), ignore_threshold=True, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    # café is as likely in CP1251 as in CP1252, which is far more common.
    best = max(readings, key=lambda each: (each["confidence"], each["encoding"] == "Windows-1252"))
    if best["encoding"] is None:
        raise KotokuraError(
            f"{name} is not text in a usual encoding. If it is text, name its encoding with"
            " --encoding, such as cp932, euc_jp, utf-16-le or iso2022_jp_ext."
        )
    codec = codecs.lookup(best["encoding"]).name
    # A few kanji often pass for Chinese or for accented letters, but seldom for Korean.
    if best["language"] not in ("ja", "ko"):
        for other in readings:
            if other["language"] == "ja" and other["confidence"] > _CLOSE * best["confidence"]:
                japanese = codecs.lookup(str(other["encoding"])).name
                raise KotokuraError(
                    f"The encoding of {name} cannot be told. Save it as UTF-8, or add"
                    f" --encoding {japanese} if it is Japanese, and else --encoding {codec}."
                )
    return codec


def is_ascii(data: bytes) -> bool:
    """ISO-2022-JP has only ASCII's bytes too, but shifts to Japanese with ESC $."""
    # Looking for one byte is much faster than for two.
    return data.isascii() and (b"\x1b" not in data or b"\x1b$" not in data)


def _is_utf8(data: bytes) -> bool:
    """A few bad bytes are damage, to be reported by line. A detector would call it all CP1251."""
    if data.isascii():
        return is_ascii(data)
    faults = data.decode(UTF8, "replace").count("\ufffd") - data.count("\ufffd".encode())
    text = data.decode(UTF8, "ignore")
    continuation_bytes = len(text.encode()) - len(text)
    return continuation_bytes >= 4 * faults


def _evidence(data: bytes) -> bytes:
    """Each word that is not ASCII, once. Numbers, headers and repeats mislead a detector."""
    if data.isascii() or b"\0" in data:
        return data
    *words, unfinished = _BETWEEN_WORDS.split(data)
    return b"\n".join([*dict.fromkeys(word for word in words if not word.isascii()), unfinished])


def encoding_notes(name: str, encoding: str) -> list[str]:
    """What a load says about the encoding that it took: nothing if that is UTF-8."""
    if encoding.startswith(UTF8):
        return []
    taken = encoding.upper().replace("_", "-")
    return [f"{name} was read as {taken}. If its words look wrong, name another with --encoding."]
