"""Exports figures as SVG, PNG or PDF."""

from collections.abc import Sequence
from pathlib import Path

import vl_convert

from kotokura.report import candidates, runs
from kotokura.report.figures import fonts, gallery
from kotokura.report.figures.figure import Figure
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.destinations import exporting

_PIXELS_PER_INCH = 300


def export_figures(
    warehouse: Warehouse,
    names: Sequence[str],
    to: Path,
    filters: Filters,
    form: str | None,
    *,
    replace: bool = False,
) -> list[str]:
    """`to` is a folder if a `form` such as "svg" is given. Otherwise it is one file."""
    figures = gallery.named(warehouse, names, filters)
    full_names = ", ".join(each.full_name for each in figures)
    if not form and len(figures) > 1:
        raise KotokuraError(f"{to} can hold one figure. Name one of: {full_names}.")
    fonts.register()
    notice = gallery.notice(warehouse, filters)
    with exporting(warehouse, to if form else to.parent, replace=replace) as drafts:
        for figure in figures:
            path = to / f"{figure.full_name}.{form}" if form else to
            drafts.add(path).write_bytes(_render(figure, path.suffix.lower(), notice))
    notes = [f"Wrote {full_names} to {to}."]
    if run := runs.to_draw(warehouse, filters):
        notes.append(f"Figures of one model show {run.model} on {run.pair_set}, by {run.method}.")
        notes += [*run.layer_notes, candidates.of_run(warehouse, run.model, run.pair_set)]
    return notes


def _render(figure: Figure, suffix: str, notice: str | None) -> bytes:
    svg = vl_convert.vegalite_to_svg(figure.spec(notice=notice), allowed_base_urls=[])
    if suffix == ".pdf":
        return vl_convert.svg_to_pdf(svg)
    if suffix == ".png":
        return vl_convert.svg_to_png(svg, ppi=_PIXELS_PER_INCH)
    opening_tag, rest = svg.split(">", 1)
    return f"{opening_tag}><style>{fonts.font_face(svg)}</style>{rest}".encode()
