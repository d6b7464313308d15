"""The font with Japanese that figures bring along, for machines that have none."""

import base64
import io
from importlib.resources import files
from pathlib import Path

import vl_convert

FAMILY = "Noto Sans JP"

# Vega writes these itself, in the numbers on axes.
_ALWAYS_NEEDED = {*range(32, 127), ord("−")}


def font_file() -> Path:
    return Path(str(files("pylopdf_fonts_jp") / "NotoSansJP-Regular.otf"))


def register() -> None:
    """Let vl-convert use the font, as it lays out charts and draws PNG and PDF files."""
    vl_convert.register_font_directory(str(font_file().parent))


def font_face(text: str) -> str:
    """CSS that embeds the font, cut down to the characters of this text."""
    from fontTools import subset, ttLib

    font = ttLib.TTFont(font_file(), recalcBBoxes=False, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=[]))
    subsetter.populate(unicodes=_ALWAYS_NEEDED | set(map(ord, set(text))))
    subsetter.subset(font)
    font.flavor = "woff"
    packed = io.BytesIO()
    font.save(packed)
    data = base64.b64encode(packed.getvalue()).decode()
    return f'@font-face{{font-family:"{FAMILY}";src:url("data:font/woff;base64,{data}")}}'
