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
# In pixels, to clear the x axis and its title.
_LABEL_BELOW = 58

# In a notebook, Altair puts a chart's text into a <script> unescaped, where a word such as
# </script> would be read as HTML. An invisible character after its < keeps it text.
_ENDS_A_SCRIPT = re.compile(r"(?<=<)(?=/script|!--)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


@dataclass(frozen=True)
class Figure:
    """Several figures may have one `name`, such as "precision". `about` then tells them apart.

    The chart refers to its `datasets` by name, so that Altair does not check every row.
    A `heading` is drawn above it, for what a reader must know even without the caption.
    """

    name: str
    title: str
    caption: str
    views: tuple[str, ...]
    chart: Any
    datasets: dict[str, list[Record]]
    about: tuple[str, ...] = ()
    has_fixed_width: bool = False
    heading: str | None = None

    @property
    def full_name(self) -> str:
        """Such as `precision-pilot-synonymy`. It is also safe as the name of a file."""
        return "-".join(map(file_name, (self.name, *self.about)))

    def spec(self, *, width: int | str = WIDTH, notice: str | None = None) -> Record:
        """The Vega-Lite specification, with its rows and style."""
        spec: Record = self.chart.to_dict(validate=False) | self._surroundings(width)
        if notice:
            spec["title"] = {"text": notice, **style.NOTICE}
            if self.heading:
                spec["title"]["subtitle"] = self.heading
        return spec

    def whole_chart(self, *, is_generated: bool) -> Chart:
        """The same as an Altair chart, which the user may change."""
        whole: Chart = _labelled(self.chart) if is_generated else self.chart.copy()
        bare = whole.to_dict(validate=False)
        if _ENDS_A_SCRIPT.search(json.dumps(bare)):  # Rebuilding a chart takes about a second.
            whole = type(whole).from_dict(_safe_in_script(bare), validate=False)
        for key, value in _safe_in_script(self._surroundings(WIDTH)).items():
            whole[key] = value
        return whole

    def _surroundings(self, width: int | str) -> Record:
        """What the bare chart lacks: its rows, style and width."""
        parts: Record = {"datasets": self.datasets, "config": style.CONFIG}
        if self.heading:
            parts["title"] = {"text": self.heading, "fontSize": 12, "fontWeight": "normal"}
        if not self.has_fixed_width:
            parts |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
        return parts


def _safe_in_script(parts: Record) -> Record:
    safe: Record = json.loads(_ENDS_A_SCRIPT.sub(_WORD_JOINER, json.dumps(parts)))
    return safe


def _labelled(drawn: Any) -> Any:
    """Says "Generated data" below the plot. A title would go as soon as users set their own."""
    label = (
        alt.Chart(alt.sequence(0, 1))
        .mark_text(text="Generated data", align="left", dy=_LABEL_BELOW, **style.NOTICE)
        .encode(x=alt.value(0), y=alt.value("height"))
    )
    if isinstance(drawn, alt.HConcatChart):
        first, *others = drawn.hconcat
        return alt.hconcat(first + label, *others, spacing=drawn.spacing)
    return drawn + label


def chart(dataset: str = "rows") -> Any:
    return alt.Chart(alt.NamedData(name=dataset))


def only(rows: list[Record], *columns: str) -> list[Record]:
    return [{column: row[column] for column in columns} for row in rows]
