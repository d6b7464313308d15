"""One chart with its rows, for the page, for export and for notebooks."""

import json
import re
from dataclasses import dataclass
from typing import Any

import altair as alt

from kotokura.report.figures import style
from kotokura.warehouse.export import file_name

Record = dict[str, Any]
Chart = alt.Chart | alt.LayerChart | alt.HConcatChart

WIDTH = 640

# In a notebook, Altair puts a chart's text into a <script> unescaped, where a word such as
# </script> would be read as HTML. An invisible character after its < keeps it text.
_ENDS_A_SCRIPT = re.compile(r"(?<=<)(?=/script|!--)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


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
        """The Vega-Lite specification, with its rows and style."""
        spec: Record = self.chart.to_dict(validate=False)
        spec |= {"datasets": self.datasets, "config": style.CONFIG}
        if not self.has_fixed_width:
            spec |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
        if notice:
            spec["title"] = notice
        return spec

    def whole_chart(self, notice: str | None) -> Chart:
        """The same, as an Altair chart that shares nothing with this figure."""
        text = _ENDS_A_SCRIPT.sub(_WORD_JOINER, json.dumps(self.spec(notice=notice)))
        spec = json.loads(text)
        datasets = spec.pop("datasets")  # Altair would take seconds to convert every row.
        whole: Chart = type(self.chart).from_dict(spec, validate=False)
        whole.datasets = datasets
        return whole


def chart(dataset: str = "rows") -> Any:
    return alt.Chart(alt.NamedData(name=dataset))


def only(rows: list[Record], *columns: str) -> list[Record]:
    return [{column: row[column] for column in columns} for row in rows]
