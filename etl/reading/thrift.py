"""As much of Thrift's compact protocol as the header of a Parquet page needs."""

from typing import Any, BinaryIO

_BOOLEANS, _INTEGERS, _BINARY, _STRUCT = (1, 2), (4, 5, 6), 8, 12


def read_struct(stream: BinaryIO) -> dict[int, Any]:
    """Integers and inner structs, by field number. Damage raises IndexError or ValueError."""
    fields: dict[int, Any] = {}
    number = 0
    while byte := stream.read(1)[0]:
        step, kind = divmod(byte, 16)
        number = number + step if step else _signed(stream)
        if kind in _INTEGERS:
            fields[number] = _signed(stream)
        elif kind == _STRUCT:
            fields[number] = read_struct(stream)
        elif kind == _BINARY:
            stream.seek(_unsigned(stream), 1)
        elif kind not in _BOOLEANS:
            raise ValueError(f"a field of type {kind}")
    return fields


def _unsigned(stream: BinaryIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise ValueError("an integer of over 64 bits")


def _signed(stream: BinaryIO) -> int:
    value = _unsigned(stream)
    return (value >> 1) ^ -(value & 1)
