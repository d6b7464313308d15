"""Exports figures as SVG, PNG or PDF."""

from collections.abc import Sequence
from pathlib import Path

import vl_convert

from kotokura.cli.page import gallery, style
from kotokura.cli.page.figure import Figure
from kotokura.warehouse import KotokuraError, Warehouse, catalogue
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.destinations import exporting
from kotokura.warehouse.export import file_name


def export_figures(
    warehouse: Warehouse,
    names: Sequence[str],
    to: Path,
    filters: Filters,
    form: str | None,
    *,
    replace: bool = False,
) -> list[str]:
    """`to` is a folder if a `form` is given, else one file."""
    run = gallery.focus(warehouse, filters)
    figures = [
        *(gallery.run_figures(warehouse, run) if run else []),
        *gallery.comparison_figures(warehouse, filters),
        *(each for study in gallery.study_figures(warehouse, filters).values() for each in study),
    ]
    if not figures:
        raise KotokuraError(
            "There are no results to draw. `kotokura status` says what to run next."
        )
    stems = ["-".join(map(file_name, (each.name, *each.about))) for each in figures]
    for name in set(names) - {*stems, *(each.name for each in figures)}:
        raise KotokuraError.unknown("figure", name, stems)
    chosen = {
        stem: each
        for stem, each in zip(stems, figures, strict=True)
        if not names or {stem, each.name} & set(names)
    }
    if not form and len(chosen) > 1:
        raise KotokuraError(f"{to} can hold one figure. Name one of: {', '.join(chosen)}.")
    vl_convert.register_font_directory(str(style.font_file().parent))
    notice = (
        "Generated data, not real text or people"
        if catalogue.generated_notice(warehouse, filters.study)
        else None
    )
    with exporting(warehouse, to if form else to.parent, replace=replace) as drafts:
        for stem, figure in chosen.items():
            path = to / f"{stem}.{form}" if form else to
            drafts.add(path).write_bytes(_render(figure, path.suffix.lower(), notice))
    shown = (
        [f"Figures of one model show {run.model} on {run.pair_set}, by {run.method}."]
        if run
        else []
    )
    return [f"Wrote {', '.join(chosen)} to {to}.", *shown]


def _render(figure: Figure, suffix: str, notice: str | None) -> bytes:
    svg = vl_convert.vegalite_to_svg(figure.spec(notice=notice), allowed_base_urls=[])
    if suffix == ".svg":
        return svg.replace(">", f"><style>{style.font_face(svg)}</style>", 1).encode()
    return vl_convert.svg_to_pdf(svg) if suffix == ".pdf" else vl_convert.svg_to_png(svg, ppi=300)
