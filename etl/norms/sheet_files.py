"""Saves sheets so that they load back, and never in place of one that may be filled in."""

import csv
import filecmp
import tempfile
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

import polars as pl

from kotokura.etl.norms.settings import Language, SheetSettings
from kotokura.etl.progress import Progress, silent
from kotokura.warehouse import KotokuraError, formulas


def wording(
    language: Language, task: str, relations: Sequence[str]
) -> tuple[list[str], dict[str, str]]:
    """The instructions, and the header for each role."""
    source = (files(__package__) / "instructions.toml").read_text(encoding="utf-8")
    words = tomllib.loads(source)[language]
    meanings = [f"{each}: {words['asks'][each]}" for each in relations if each in words["asks"]]
    return [*words.get(task, []), *meanings], words["headers"]


def save(
    sheets: Mapping[str, pl.DataFrame],
    to: Path,
    instructions: Sequence[str],
    settings: SheetSettings,
    progress: Progress = silent,
) -> str:
    """`to` is a folder for a file per sheet, or one .csv or .xlsx file for all. Returns a note."""
    to = to.expanduser()
    if to.suffix.lower() in (".csv", ".xlsx"):
        planned = {to: pl.concat(sheets.values())}
    else:
        planned = {to / f"{name}.{settings.form}": rows for name, rows in sheets.items()}
    to.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=to.parent) as folder:
        drafts = {
            path: Path(folder) / f"{n}{path.suffix.lower()}" for n, path in enumerate(planned)
        }
        for done, (path, draft) in enumerate(drafts.items()):
            progress("Writing sheets", done, len(drafts))
            _write(draft, instructions, planned[path])
            if path.exists() and not filecmp.cmp(path, draft, shallow=False):
                raise KotokuraError(
                    f"{path} is there already, and may hold answers. Choose another --to."
                )
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(path)
    return f"Wrote {to}." if to in planned else f"Wrote {len(planned):,} sheets to {to}."


def _write(path: Path, instructions: Iterable[str], rows: pl.DataFrame) -> None:
    if path.suffix == ".xlsx":
        from kotokura.warehouse.workbook import Workbook

        with Workbook(path) as book:
            book.table("sheet", rows.columns, rows.iter_rows(), list(instructions), as_text=True)
        return
    guarded = rows.with_columns(pl.col(pl.String).str.replace(formulas.NEEDS_GUARD, "'$1"))
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        padding = [""] * (rows.width - 1)
        csv.writer(file).writerows([formulas.guard(line), *padding] for line in instructions)
        file.write(guarded.write_csv(line_terminator="\r\n"))
