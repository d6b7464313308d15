"""How all charts look."""

from typing import Any

from kotokura.report.figures import fonts

INK = "#1c2430"
MUTED = "#5b6675"
_GRID = "#e4e8ee"
_AXIS = "#aab2be"
# Okabe and Ito's palette, which suits colour-blind readers. Series also differ in shape or dash.
BLUE = "#0072b2"
ORANGE = "#d55e00"
_SERIES = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#e69f00", INK, "#8a94a3"]

_TEXT = {
    "labelColor": MUTED,
    "labelFontSize": 12,
    "titleColor": INK,
    "titleFontSize": 12,
    "titleFontWeight": "normal",
}
CONFIG = {
    "font": f"{fonts.FAMILY}, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "range": {"category": _SERIES},
    "axis": {
        **_TEXT,
        "gridColor": _GRID,
        "domainColor": _AXIS,
        "tickColor": _AXIS,
        "titlePadding": 8,
    },
    "legend": {**_TEXT, "orient": "top", "title": None, "labelColor": INK, "labelLimit": 260},
    "title": {"anchor": "start", "color": INK, "offset": 10},
}
# The words that mark generated data.
NOTICE: dict[str, Any] = {"fontSize": 12, "fontWeight": "normal", "color": ORANGE}
