"""The head of a text: its first part, from which its format is detected."""

import io

_HEAD_CHARACTERS = 1 << 16
_SAMPLED_LINES = 200


def head_of(text: str) -> str:
    """The start of a text, without leading white space and with clean line ends."""
    lines = io.StringIO(text[:_HEAD_CHARACTERS].lstrip(), newline=None)
    return "".join(map(trimmed, lines))


def trimmed(line: str) -> str:
    """The line without trailing spaces, and with exactly one line end."""
    return line.rstrip(" \n") + "\n"


def sampled_lines(head: str) -> list[str]:
    """The first lines, without the empty ones."""
    lines = head.split("\n", _SAMPLED_LINES)[:_SAMPLED_LINES]
    return [line for line in lines if line.strip()]
