"""One chart with its rows, for the page, for export and for notebooks."""

from dataclasses import dataclass
from typing import Any

import altair as alt

from kotokura.report.figures import style
from kotokura.warehouse.export import file_name

Record = dict[str, Any]
Chart = alt.Chart | alt.LayerChart | alt.HConcatChart

WIDTH = 640


@dataclass(frozen=True)
class Figure:
    """Several figures may have one `name`, such as "precision". `about` then tells them apart.

    The chart refers to its `datasets` by name, so that Altair does not check every row.
    """

    name: str
    title: str
    caption: str
    views: tuple[str, ...]
    chart: Any
    datasets: dict[str, list[Record]]
    about: tuple[str, ...] = ()
    has_fixed_width: bool = False

    @property
    def full_name(self) -> str:
        """Such as `precision-pilot-synonymy`. It is also safe as the name of a file."""
        return "-".join(map(file_name, (self.name, *self.about)))

    def spec(self, *, width: int | str = WIDTH, notice: str | None = None) -> Record:
        """The Vega-Lite specification."""
        bare: Record = self.chart.to_dict(validate=False)
        return bare | self._surroundings(width, notice)

    def whole_chart(self, notice: str | None) -> Chart:
        """The same, as an Altair chart."""
        whole: Chart = self.chart.copy()
        for key, value in self._surroundings(WIDTH, notice).items():
            whole[key] = value
        return whole

    def _surroundings(self, width: int | str, notice: str | None) -> Record:
        """What the bare chart lacks: its rows, style, width and title."""
        parts: Record = {"datasets": dict(self.datasets), "config": style.config()}
        if not self.has_fixed_width:
            parts["width"] = width
            parts["autosize"] = {"type": "fit-x", "contains": "padding"}
        if notice:
            parts["title"] = notice
        return parts


def chart(dataset: str = "rows") -> Any:
    return alt.Chart(alt.NamedData(name=dataset))


def only(rows: list[Record], *columns: str) -> list[Record]:
    return [{column: row[column] for column in columns} for row in rows]
