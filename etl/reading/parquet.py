"""Reads Parquet in batches of bounded size.

A small file can hold gigabytes, in compressed pages or as repeats of one value, and Arrow unpacks
whatever rows it is asked for. So the pages' headers decide how many rows to ask for.
"""

import io
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kotokura.etl.reading import compression, limits, thrift
from kotokura.warehouse import KotokuraError

_BATCH_BYTES = 16_000_000
_BUFFER_BYTES = 1 << 16
_SMALL_DICTIONARY_BYTES = 1000
# The most bytes that a number or a date takes as an Arrow string, including its offset.
_SMALL_VALUE = 40
# Codes of the Parquet format.
_DICTIONARY_PAGE = 2
_DICTIONARY_ENCODINGS = (2, 8)
_SHARED_PREFIXES = 7  # DELTA_BYTE_ARRAY
# Field numbers in a page's header. The last three are inner headers, of which a page has one.
_PAGE_TYPE, _UNPACKED_SIZE, _STORED_SIZE = 1, 2, 3
_DATA_HEADER_V1, _DICTIONARY_HEADER, _DATA_HEADER_V2 = 5, 7, 8
# Field numbers in an inner header.
_VALUE_COUNT, _ENCODING, _ENCODING_V2 = 1, 2, 4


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
        self._size = stream.seek(0, io.SEEK_END)
        self._file = pq.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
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
        """Refuses texts over the limit, before the caller makes copies of them."""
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
        """An upper bound on the bytes that an average row of any page takes once unpacked."""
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
        # With shared prefixes, every value can be as long as the whole page.
        sizes = [
            page.size if page.encoding == _SHARED_PREFIXES else page.size // max(page.values, 1)
            for page in pages
        ]
        if any(page.encoding in _DICTIONARY_ENCODINGS for page in pages):
            sizes.append(self._longest_entry(group, column.path, pages[0].size))
        return max(sizes, default=0)

    def _longest_entry(self, group: int, name: str, dictionary_bytes: int) -> int:
        """The size in bytes of the longest value in a column's dictionary, or an upper bound."""
        # Opening the file again for each of thousands of small columns would be slow.
        if dictionary_bytes < _SMALL_DICTIONARY_BYTES:
            return dictionary_bytes
        file = pq.ParquetFile(
            self._stream,
            metadata=self._file.metadata,
            read_dictionary=[name],
            buffer_size=_BUFFER_BYTES,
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
                page, stored_size = _page_of(thrift.read_struct(self._stream))
            except (LookupError, RecursionError, TypeError, ValueError) as error:
                raise pa.ArrowInvalid("the header of a page is damaged") from error
            at = self._stream.tell() + stored_size
            yield page


def _page_of(header: dict[int, Any]) -> tuple[_Page, int]:
    """The page that a header describes, and its size in the file."""
    size, stored_size = header[_UNPACKED_SIZE], header[_STORED_SIZE]
    inner = header.get(_DATA_HEADER_V1) or header.get(_DATA_HEADER_V2) or header[_DICTIONARY_HEADER]
    encoding = inner[_ENCODING_V2] if _DATA_HEADER_V2 in header else inner[_ENCODING]
    values = inner[_VALUE_COUNT]
    if min(size, stored_size, values) < 0:
        raise ValueError("a negative size")
    return _Page(size, values, encoding, header.get(_PAGE_TYPE) == _DICTIONARY_PAGE), stored_size


def _unpacked_bytes(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    return int(column.nbytes)
