"""As much of Thrift's compact protocol as the header of a Parquet page needs."""

import io
from typing import Any, BinaryIO

# Codes of the types of fields.
_BOOLEANS = (1, 2)
_INTEGERS = (4, 5, 6)
_BINARY = 8
_STRUCT = 12


def read_struct(stream: BinaryIO) -> dict[int, Any]:
    """Integers and inner structs, by field number. Damage raises IndexError or ValueError."""
    fields: dict[int, Any] = {}
    number = 0
    # A zero byte ends the struct.
    while byte := stream.read(1)[0]:
        # The high four bits are added to the field number. If they are 0, the number follows.
        step, kind = divmod(byte, 16)
        number = number + step if step else _signed(stream)
        if kind in _INTEGERS:
            fields[number] = _signed(stream)
        elif kind == _STRUCT:
            fields[number] = read_struct(stream)
        elif kind == _BINARY:
            stream.seek(_unsigned(stream), io.SEEK_CUR)
        elif kind not in _BOOLEANS:
            raise ValueError(f"a field of type {kind}")
    return fields


def _unsigned(stream: BinaryIO) -> int:
    """A varint: seven bits in each byte, lowest first. The high bit says that more follow."""
    value = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("an integer of over 64 bits")


def _signed(stream: BinaryIO) -> int:
    """Zigzag encoding: 0, 1, 2, 3 stand for 0, -1, 1, -2."""
    value = _unsigned(stream)
    return (value >> 1) ^ -(value & 1)
