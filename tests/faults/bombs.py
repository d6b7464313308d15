"""Small files that hold a lot, made without holding it all."""

import gzip
import io
import random
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from kotokura.etl.files import zstd

MEGABYTE = 1_000_000


def gzipped(*parts):
    """A part is a text, or a text and how often it comes. It stays within the expansion limit."""
    repeated = (part if isinstance(part, tuple) else (part, 1) for part in parts)
    return b"".join(gzip.compress(text.encode(), 1) * times for text, times in repeated)


def zstd_of(start, line, megabytes):
    block = line.encode() * (MEGABYTE // len(line.encode()))
    with zstd.open(buffer := io.BytesIO(), "wb") as file:
        file.write(start.encode())
        for _ in range(megabytes):
            file.write(block)
    return buffer.getvalue()


def zipped(members):
    """Each member is given as pieces of text."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                for piece in pieces:
                    member.write(piece.encode())
    return buffer.getvalue()


def xlsx(*rows, dimension="A1:B2", text="猫"):
    """A header and one row, then `rows` as XML. Shared string 2 is `text`."""
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["word", "category"])
        sheet.write_row(1, 0, [text, "動物"])
    with zipfile.ZipFile(buffer) as archive:
        members = {name: [archive.read(name).decode()] for name in archive.namelist()}
    [xml] = members["xl/worksheets/sheet1.xml"]
    before, end, after = xml.replace("A1:B2", dimension).partition("</sheetData>")
    return zipped(members | {"xl/worksheets/sheet1.xml": [before, *rows, end, after]})


def parquet(*, rows, size, groups=1, noise=0, **options):
    """`text` repeats one value of `size` bytes. `noise` bytes make the file look ordinary."""
    value = "猫を見る。" * (size // 15)
    texts = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [value])
    if options.get("use_dictionary") is False:
        texts = texts.dictionary_decode()
    words = [random.Random(1).randbytes(noise).hex() + "a"] + ["a"] * (rows - 1)
    table = pa.table({"word": words, "text": texts})
    buffer = io.BytesIO()
    options |= {"compression": "zstd", "store_schema": False, "write_statistics": False}
    with pq.ParquetWriter(buffer, table.schema, **options) as writer:
        for _ in range(groups):
            writer.write_table(table)
    return buffer.getvalue()
