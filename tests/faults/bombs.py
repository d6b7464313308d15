"""Small files that hold a lot, made without holding it all."""

import gzip
import io
import random
import struct
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from kotokura.etl.reading.compression import zstd

MEGABYTE = 1_000_000
THESAURUS = [["word", "category"], ["猫", "動物"]]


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
    """Each member is given as pieces of text or bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with archive.open(name, "w") as member:
                for piece in pieces:
                    member.write(piece.encode() if isinstance(piece, str) else piece)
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


def ods(stray=None):
    """A header and one row, and a cell at the row and column `stray`."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = "<table:table-row>{}</table:table-row>"
    rows = [row.format("".join(map(cell.format, texts))) for texts in THESAURUS]
    if stray:
        gap = f'<table:table-cell table:number-columns-repeated="{stray[1] - 1}"/>'
        rows.append(f'<table:table-row table:number-rows-repeated="{stray[0] - 3}">')
        rows += [gap, "</table:table-row>", row.format(gap + cell.format("x"))]
    return zipped(
        {
            "mimetype": ["application/vnd.oasis.opendocument.spreadsheet"],
            "META-INF/manifest.xml": ["<manifest:manifest/>"],
            "content.xml": ['<table:table table:name="S">', *rows, "</table:table>"],
        }
    )


def xlsb(stray=None):
    """As `ods`. The numbers of the records are those of Microsoft's specification, MS-XLSB."""

    def record(number, data=b""):
        start = [number] if number < 128 else [number % 128 + 128, number // 128]
        return bytes([*start, len(data)]) + data

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def cell(row, column, value):
        header = record(0, struct.pack("<I13x", row))
        return header + record(6, struct.pack("<I4x", column) + text(value))

    def link(kind, target):
        schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        element = f'<Relationship Id="r" Type="{schema}/{kind}" Target="{target}"/>'
        return ["<Relationships>", element, "</Relationships>"]

    cells = [cell(r, c, each) for r, row in enumerate(THESAURUS) for c, each in enumerate(row)]
    if stray:
        cells.append(cell(stray[0] - 1, stray[1] - 1, "x"))
    sheet = record(156, bytes(8) + text("r") + text("S"))
    dimensions = record(148, struct.pack("<4I", 0, 1, 0, 1))
    return zipped(
        {
            "_rels/.rels": link("officeDocument", "xl/workbook.bin"),
            "xl/_rels/workbook.bin.rels": link("worksheet", "worksheets/a.bin"),
            "xl/workbook.bin": [sheet, record(144), record(157)],
            "xl/worksheets/a.bin": [dimensions, record(145), *cells, record(146)],
        }
    )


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
