"""Inputs with which the fuzzer once crashed a parser. Each now gets a message."""

import pytest

from kotokura.warehouse import KotokuraError
from tests import parsers


@pytest.mark.parametrize("data", [b"1 1\x85\n\x97 \xf2?\n\x80" + b"\0" * 17 + b"?\n"])
def test_vectors(data):
    with pytest.raises(KotokuraError, match="input"):
        parsers.read_vectors(data)
