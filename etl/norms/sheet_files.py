"""Saves sheets in a form that can be loaded again. It never overwrites a sheet that differs."""

import csv
import filecmp
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import polars as pl

from kotokura.etl.norms.settings import Language, SheetSettings, WeightKind
from kotokura.etl.norms.studies import check_kind
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import KotokuraError, formulas
from kotokura.warehouse.advice import option_name
from kotokura.warehouse.drafts import Drafts
from kotokura.warehouse.errors import counted


def instructions_for(language: Language, kind: WeightKind, relations: Sequence[str]) -> list[str]:
    """The lines at the top of a sheet: the task, and then what each known relation means."""
    check_kind(kind)
    wording = _wording(language)
    meanings = wording["asks"]
    explained = [f"{each}: {meanings[each]}" for each in relations if each in meanings]
    return [*wording[kind], *explained]


def headers_for(language: Language) -> dict[str, str]:
    """The header for each role of a column."""
    return dict(_wording(language)["headers"])


def _wording(language: Language) -> dict[str, Any]:
    source = (files(__package__) / "instructions.toml").read_text(encoding="utf-8")
    return dict(tomllib.loads(source)[language])


@contextmanager
def saving(to: Path) -> Iterator["Sheets"]:
    """The files appear when the block ends. After an error, none of them does."""
    to = to.expanduser()
    with Drafts(to.parent if _is_one_file(to) else to) as drafts:
        yield Sheets(to, drafts)
        drafts.publish()


def _is_one_file(to: Path) -> bool:
    return to.suffix.lower() in (".csv", ".xlsx")


@dataclass(frozen=True)
class Sheets:
    """`to` is a folder for a file per sheet, or one .csv or .xlsx file for all."""

    to: Path
    drafts: Drafts

    def add(
        self,
        sheets: Mapping[str, pl.DataFrame],
        instructions: Sequence[str],
        settings: SheetSettings,
        progress: Progress = silent,
    ) -> str:
        """Writes the sheets as drafts, and returns a note for the user."""
        to = self.to
        if _is_one_file(to):
            planned = {to: pl.concat(sheets.values())}
        else:
            planned = {to / f"{name}.{settings.form}": rows for name, rows in sheets.items()}
        for done, (path, rows) in enumerate(planned.items()):
            progress("Writing sheets", done, len(planned))
            draft = self.drafts.add(path)
            _write(draft, path.suffix.lower(), instructions, rows)
            if path.exists() and not filecmp.cmp(path, draft, shallow=False):
                raise KotokuraError(
                    f"{path} is there already, and may hold answers. Choose another"
                    f" {option_name('to')}."
                )
        if _is_one_file(to):
            return f"Wrote {to}."
        return f"Wrote {counted(len(planned), 'sheet')} to {to}."


def _write(path: Path, suffix: str, instructions: Iterable[str], rows: pl.DataFrame) -> None:
    if suffix == ".xlsx":
        from kotokura.warehouse.workbook import Workbook

        with Workbook(path) as book:
            book.table("sheet", rows.columns, rows.iter_rows(), list(instructions), as_text=True)
        return
    # A leading apostrophe stops a spreadsheet from reading a word as a formula.
    guarded = rows.with_columns(pl.col(pl.String).str.replace(formulas.NEEDS_GUARD, "'$1"))
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        padding = [""] * (rows.width - 1)
        csv.writer(file).writerows([formulas.guard(line), *padding] for line in instructions)
        file.write(guarded.write_csv(line_terminator="\r\n"))
