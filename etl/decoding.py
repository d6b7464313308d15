"""Bytes to text, for every reader."""

import codecs

import charset_normalizer

from kotokura.warehouse import KotokuraError


def encoding_of(data: bytes, name: str, given: str | None = None) -> str:
    """The codec for a file that starts with `data`: `--encoding` if given, else detected."""
    if given:
        try:
            "".encode(given)
        except LookupError:
            raise KotokuraError(f"--encoding {given} is unknown. Try utf-8 or cp932.") from None
        return codecs.lookup(given).name
    # The threshold lets through text that is valid but odd, such as a list of symbols.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "cp932", "euc_jp", "utf_16"], threshold=10
    ).best()
    if best is None:
        raise KotokuraError(
            f"{name} is not text in UTF-8, UTF-16, CP932 or EUC-JP. If it is text, name its"
            " encoding with --encoding."
        )
    return codecs.lookup(best.encoding).name
