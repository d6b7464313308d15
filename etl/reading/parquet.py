"""Reads Parquet in batches of bounded size.

A small file can hold gigabytes, in compressed pages or as repeats of one value, and Arrow unpacks
whatever rows it is asked for. So the pages' headers decide how many rows to ask for.
"""

from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kotokura.etl.reading import compression, limits, thrift
from kotokura.warehouse import KotokuraError

_BATCH_BYTES = 16_000_000
# The most that a number or a date takes once it is text, with its offset.
_SMALL_VALUE = 40
# Codes of the Parquet format.
_DICTIONARY_PAGE = 2
_DICTIONARY_ENCODINGS = (2, 8)
_SHARED_PREFIXES = 7


class _Page(NamedTuple):
    """`size` is in bytes, once decompressed."""

    size: int
    values: int
    encoding: int
    is_dictionary: bool


class ParquetReader:
    """Damage raises `pyarrow.ArrowException` or `OSError`."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream, self._name = stream, name
        self._size = stream.seek(0, 2)
        self._file = pq.ParquetFile(stream, buffer_size=1 << 16, pre_buffer=False)
        self.schema: pa.Schema = self._file.schema_arrow
        self.rows: int = self._file.metadata.num_rows

    def batches(self, names: Sequence[str]) -> Iterator[pa.RecordBatch]:
        """`names` are columns that are not nested."""
        schema, wanted = self._file.schema, set(names)
        places = [at for at in range(len(schema)) if schema.column(at).path in wanted]
        groups = range(self._file.num_row_groups)
        row_bytes = [self._row_bytes(group, places) for group in groups]

        def read() -> Iterator[pa.RecordBatch]:
            for group in groups:
                rows = max(_BATCH_BYTES // row_bytes[group], 1)
                for batch in self._file.iter_batches(rows, [group], names, use_threads=False):
                    self._refuse_long_values(batch)
                    yield batch

        at_most = sum(row_bytes[at] * self._file.metadata.row_group(at).num_rows for at in groups)
        if at_most > compression.largest_unpacked(self._size):
            # Only unpacking shows how often a long value is repeated.
            unpacked = 0
            for batch in read():
                unpacked += sum(map(_unpacked_bytes, batch.columns))
                compression.check_expansion(self._name, self._size, unpacked)
        return read()

    def _refuse_long_values(self, batch: pa.RecordBatch) -> None:
        """Before the caller makes copies of them."""
        for column in batch.columns:
            values = column.dictionary if pa.types.is_dictionary(column.type) else column
            if values.nbytes <= limits.CHARACTERS:
                continue
            lengths = pc.utf8_length(
                values if values.type == pa.string() else values.cast(pa.large_string())
            )
            if (pc.max(lengths).as_py() or 0) > limits.CHARACTERS:
                raise KotokuraError(
                    f"{self._name} holds a text over the limit of {limits.CHARACTERS:,}"
                    " characters. Split it."
                )

    def _row_bytes(self, group: int, places: Sequence[int]) -> int:
        """How much a row can take, on average over any page."""
        held, row_bytes = 0, 1
        for place in places:
            pages = list(self._pages(self._file.metadata.row_group(group).column(place)))
            # Arrow holds each column's dictionary and one of its pages.
            held += sum(page.size for page in pages if page.is_dictionary)
            held += max((page.size for page in pages if not page.is_dictionary), default=0)
            if held > limits.TABLE_BYTES:
                raise KotokuraError(
                    f"{self._name} has Parquet pages over the limit of {limits.TABLE_BYTES:,}"
                    " bytes, once decompressed. Write it in smaller row groups."
                )
            row_bytes += _SMALL_VALUE + self._value_bytes(group, place, pages)
        return row_bytes

    def _value_bytes(self, group: int, place: int, pages: Sequence[_Page]) -> int:
        column = self._file.schema.column(place)
        if column.physical_type != "BYTE_ARRAY":
            return max(int(column.length), 0)
        sizes = [
            page.size if page.encoding == _SHARED_PREFIXES else page.size // max(page.values, 1)
            for page in pages
        ]
        if any(page.encoding in _DICTIONARY_ENCODINGS for page in pages):
            sizes.append(self._longest_entry(group, column.path, pages[0].size))
        return max(sizes, default=0)

    def _longest_entry(self, group: int, name: str, dictionary_bytes: int) -> int:
        # Opening the file again for each of thousands of small columns would be slow.
        if dictionary_bytes < 1000:
            return dictionary_bytes
        file = pq.ParquetFile(
            self._stream,
            metadata=self._file.metadata,
            read_dictionary=[name],
            buffer_size=1 << 16,
            pre_buffer=False,
        )
        first = next(file.iter_batches(1, [group], [name], use_threads=False), None)
        if first is None or not pa.types.is_dictionary(first[0].type):
            return dictionary_bytes
        return int(pc.max(pc.binary_length(first[0].dictionary)).as_py() or dictionary_bytes)

    def _pages(self, chunk: Any) -> Iterator[_Page]:
        starts = (chunk.data_page_offset, chunk.dictionary_page_offset)
        at = min((start for start in starts if start), default=0)
        end = at + chunk.total_compressed_size
        while chunk.num_values and at < end:
            self._stream.seek(at)
            try:
                header = thrift.read_struct(self._stream)
                size, stored = header[2], header[3]
                # Data pages of version 1 and of version 2 number their fields differently.
                data = header.get(5) or header.get(8) or header[7]
                encoding = data[4] if 8 in header else data[2]
                if min(size, stored, data[1]) < 0:
                    raise ValueError("a negative size")
            except (LookupError, RecursionError, TypeError, ValueError) as error:
                raise pa.ArrowInvalid("the header of a page is damaged") from error
            at = self._stream.tell() + stored
            yield _Page(size, data[1], encoding, header.get(1) == _DICTIONARY_PAGE)


def _unpacked_bytes(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    return int(column.nbytes)
