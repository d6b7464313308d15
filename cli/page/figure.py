"""One chart with its rows, for the page and for export."""

from dataclasses import dataclass
from typing import Any

import altair as alt

from kotokura.cli.page import style

Record = dict[str, Any]

WIDTH = 640


@dataclass(frozen=True)
class Figure:
    """`name` is what `export` calls it, and `about` tells apart those of one name.

    The chart reads `datasets` by name, so that Altair does not check every row.
    """

    name: str
    title: str
    caption: str
    views: tuple[str, ...]
    chart: Any
    datasets: dict[str, list[Record]]
    about: tuple[str, ...] = ()
    has_fixed_width: bool = False

    def spec(self, *, width: int | str = WIDTH, notice: str | None = None) -> Record:
        spec: Record = self.chart.to_dict(validate=False)
        spec |= {"datasets": self.datasets, "config": style.CONFIG}
        if not self.has_fixed_width:
            spec |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
        return spec | ({"title": notice} if notice else {})


def chart(dataset: str = "rows") -> Any:
    return alt.Chart(alt.NamedData(name=dataset))


def only(rows: list[Record], *columns: str) -> list[Record]:
    return [{column: row[column] for column in columns} for row in rows]
