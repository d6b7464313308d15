"""Ten times the Wikipedia sample, as one generated file."""

import gzip
import re
import zlib
from collections.abc import Iterator
from functools import cache, partial

from benchmarks.negation import WIKIPEDIA
from benchmarks.timing import WORK, Row, fresh, kotokura
from kotokura.warehouse import Warehouse

KATAKANA = re.compile("[ァ-ヺ][ァ-ー]{3,}")
RARE_KANA = "ヂヅヌヰヱヲゾヘヨ"


@cache
def respelled(copy: int, word: str) -> str:
    """Most loanwords and names are new in each copy, so that the vocabulary keeps growing."""
    is_one_in_five = zlib.crc32(f"{copy}{word}".encode()) % 5 == 0
    if copy == 0 or is_one_in_five:
        return word
    return word[:2] + RARE_KANA[copy - 1] + word[2:]


def respell(copy: int, found: re.Match[str]) -> str:
    return respelled(copy, found[0])


def ten_times() -> Iterator[Row]:
    text = b"".join(
        gzip.decompress(path.read_bytes()) for path in sorted(WIKIPEDIA.iterdir())
    ).decode()
    with (WORK / "ten.jsonl").open("w", encoding="utf-8") as file:
        for copy in range(10):
            file.write(KATAKANA.sub(partial(respell, copy), text))
    timings, sizes = {}, {}
    for db, source in (("one", WIKIPEDIA), ("ten", "ten.jsonl")):
        timings[db] = (
            kotokura(fresh(db), "load", "corpus", source, "--memory", "4GB"),
            kotokura(db, "train", "--epochs", 1, "--memory", "4GB"),
        )
        with Warehouse.open(WORK / f"{db}.duckdb") as warehouse:
            sizes[db] = warehouse.value("SELECT distinct_words FROM corpora")
    growth = f"10x the text, {sizes['ten'] / sizes['one']:.1f}x the distinct words"
    for job, one, ten in zip(("load corpus", "train --epochs 1"), *timings.values(), strict=True):
        yield Row(f"`{job}`, {growth}", ten, "the same at 1x", one.seconds, True)
    (WORK / "ten.jsonl").unlink()
