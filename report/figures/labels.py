"""Finds room for the labels of a scatter plot. All sizes are in pixels."""

from collections.abc import Sequence
from typing import NamedTuple

# A label is tried above its dot, and then below it.
_LIFTS = (10, -11)
_DOT_RADIUS = 3.0
_HALF_LABEL_HEIGHT = 6.0
_HALF_CHARACTER_WIDTH = 5.7


class _Box(NamedTuple):
    """`x` and `y` are its centre."""

    x: float
    y: float
    half_width: float
    half_height: float


def lifts(
    labels: Sequence[str], xs: Sequence[float], ys: Sequence[float], *, width: int, height: int
) -> list[int]:
    """How far above its dot each label goes, or 0 if it has no room. The highest dots go first."""
    dots = [
        _Box(x, y, _DOT_RADIUS, _DOT_RADIUS)
        for x, y in zip(_pixels(xs, width), _pixels(ys, height), strict=True)
    ]
    taken = list(dots)
    found = [0] * len(labels)
    for at in sorted(range(len(dots)), key=lambda at: (-dots[at].y, -dots[at].x)):
        half_width = _HALF_CHARACTER_WIDTH * len(labels[at])
        for lift in _LIFTS:
            box = _Box(dots[at].x, dots[at].y + lift, half_width, _HALF_LABEL_HEIGHT)
            if not any(_overlap(box, other) for other in taken):
                found[at] = lift
                taken.append(box)
                break
    return found


def _pixels(values: Sequence[float], size: int) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    span = high - low or 1
    return [size * (value - low) / span for value in values]


def _overlap(one: _Box, other: _Box) -> bool:
    across = abs(one.x - other.x) < one.half_width + other.half_width
    down = abs(one.y - other.y) < one.half_height + other.half_height
    return across and down
