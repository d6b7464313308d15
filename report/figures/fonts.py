"""The font with Japanese that figures bring along, for machines that have none."""

import base64
from importlib.resources import files
from pathlib import Path

import uharfbuzz as harfbuzz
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
    request = harfbuzz.SubsetInput()
    request.unicode_set.update(_ALWAYS_NEEDED | set(map(ord, set(text))))
    request.layout_feature_tag_set.clear()
    request.flags = harfbuzz.SubsetFlags.NO_HINTING
    font = harfbuzz.subset(harfbuzz.Face(font_file().read_bytes()), request)
    data = base64.b64encode(font.blob.data).decode()
    return f'@font-face{{font-family:"{FAMILY}";src:url("data:font/otf;base64,{data}")}}'
