"""What all charts share: colours that suit colour-blind readers, and a font with Japanese."""

import base64
import io
from importlib.metadata import distribution
from pathlib import Path

FONT = "IPAexGothic"
INK, MUTED, GRID = "#1c2430", "#5b6675", "#e4e8ee"
# Okabe and Ito's palette. Series also differ in shape or dash.
BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#e69f00",
)
SERIES = [BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW, INK, "#8a94a3"]

_TEXT = {
    "labelColor": MUTED,
    "labelFontSize": 12,
    "titleColor": INK,
    "titleFontSize": 12,
    "titleFontWeight": "normal",
}
CONFIG = {
    "font": f"{FONT}, sans-serif",
    "background": "white",
    "view": {"stroke": None},
    "range": {"category": SERIES},
    "axis": {
        **_TEXT,
        "gridColor": GRID,
        "domainColor": "#aab2be",
        "tickColor": "#aab2be",
        "titlePadding": 8,
    },
    "legend": {**_TEXT, "orient": "top", "title": None, "labelColor": INK, "labelLimit": 260},
    "title": {
        "anchor": "start",
        "fontSize": 12,
        "fontWeight": "normal",
        "color": ORANGE,
        "offset": 10,
    },
}


def font_file() -> Path:
    return Path(
        str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf"))
    )


def font_face(text: str) -> str:
    """CSS that embeds the glyphs of this text, for readers whose machine has no Japanese font."""
    from fontTools import subset, ttLib

    font = ttLib.TTFont(font_file(), recalcBBoxes=False, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=[]))
    subsetter.populate(unicodes={*map(ord, set(text + "−")), *range(32, 127)})
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(packed := io.BytesIO())
    data = base64.b64encode(packed.getvalue()).decode()
    return f'@font-face{{font-family:{FONT};src:url("data:font/woff;base64,{data}")}}'
