"""The points matrix as a coloured sheet (Kikuchi, Hara and Suzuki, Tables 3 and 4)."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from kotokura.etl.analogy.settings import NEGATION, Method
from kotokura.warehouse import catalogue, sharing
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from kotokura.warehouse.workbook import Workbook

POINT_COLOURS = {0: "#f1f4f8", 0.25: "#b4cfe8", 0.5: "#5c9bcf", 1: "#0b4a86"}
_MOST_PAIRS = 300


def add_matrices(warehouse: Warehouse, filters: Filters, book: Workbook) -> None:
    """One per model, for negation unless another pair set is chosen."""
    chosen = Filters(filters.model, filters.pair_set, filters.method)
    rows = sharing.shared(warehouse, "points_matrix", chosen)
    if not filters.pair_set:
        rows = rows.filter(f"pair_set = '{NEGATION}'")
    if not filters.method:
        rows = rows.filter(f"method = '{Method.ADD}'")
    by_model: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for cell in catalogue.as_records(rows.filter(f"pairs <= {_MOST_PAIRS}")):
        by_model[cell["model"]].append(cell)
    for model, cells in by_model.items():
        _add_matrix(book, f"matrix {model}", cells)


def _add_matrix(book: Workbook, name: str, cells: list[dict[str, Any]]) -> None:
    styles = {
        points: book.book.add_format(
            {"bg_color": colour, "font_color": "white" if points == 1 else "black", "font_size": 7}
        )
        for points, colour in POINT_COLOURS.items()
    }
    upright = book.book.add_format({"rotation": 90, "bold": True})
    sheet = book.sheet(name)
    sheet.set_column(0, 0, 16)
    sheet.set_column(1, cells[0]["pairs"], 3.2)
    sheet.freeze_panes(1, 1)
    sheet.write_string(0, 0, "asked ↓ example →")
    for place, word in {cell["example_place"]: cell["a"] for cell in cells}.items():
        sheet.write_string(0, place, word, upright)
    for cell in cells:
        sheet.write_string(cell["asked_place"], 0, cell["c"], book.bold)
        sheet.write_number(
            cell["asked_place"], cell["example_place"], cell["points"], styles[cell["points"]]
        )
