"""Loading and cleaning human data."""

from collections.abc import Mapping
from typing import Any

from kotokura.api.calls import public
from kotokura.api.values import (
    Assignments,
    Labels,
    Names,
    Paths,
    StrPath,
    as_assignments,
    as_path,
    as_paths,
    as_strings,
    optional_path,
    table_settings,
)
from kotokura.etl.norms.settings import Blanks, NormSettings, WeightKind
from kotokura.etl.running.progress import Progress, silent
from kotokura.report import previews
from kotokura.report.results import Result
from kotokura.warehouse import KotokuraError, Warehouse
from kotokura.warehouse.advice import command


@public
def load_recollection(
    warehouse: Warehouse | None,
    paths: Paths,
    *,
    study: str,
    relation: str | None = None,
    out_of: float | None = None,
    keep_word: Names | None = None,
    stimuli: StrPath | None = None,
    wide: bool = False,
    question: Assignments | None = None,
    ignore_column: Labels | None = None,
    keep_column: Labels | None = None,
    blanks: Blanks | None = None,
    where: Assignments | None = None,
    column: Assignments | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    append: bool = False,
    replace: bool = False,
    new_subjects: bool = False,
    progress: Progress = silent,
) -> Result:
    """Load the words that subjects wrote: counts, or raw responses. Each file is a batch.

    `relation` (what was asked) and `out_of` (how many subjects) supply what a file lacks.
    `keep_word` names responses that are one word, though they look like none or two.
    `where={"task": "main"}` reads only such rows.

    A form with a column per question needs `stimuli`, a file that lists them, or `wide`, which
    takes all columns that are not about the subject. `ignore_column` and `keep_column` correct
    that choice. `question={"Opposite of *?": "antonymy"}` reads the questions worded so. `blanks`
    says whether subjects saw the questions that they left blank.

    `dry_run` shows the layout and the first rows, and stores nothing. Only then may `warehouse`
    be None. `append` adds subjects, and `new_subjects` takes them as other people, however alike.
    With `replace`, a file takes the place of the same file or the same people, and answers that
    it no longer has are gone for good.
    """
    return _load("recollection", locals())


@public
def load_relevancy(
    warehouse: Warehouse | None,
    paths: Paths,
    *,
    study: str,
    relation: str | None = None,
    out_of: float | None = None,
    yes: Labels | None = None,
    no: Labels | None = None,
    stimuli: StrPath | None = None,
    wide: bool = False,
    question: Assignments | None = None,
    ignore_column: Labels | None = None,
    keep_column: Labels | None = None,
    blanks: Blanks | None = None,
    where: Assignments | None = None,
    column: Assignments | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    append: bool = False,
    replace: bool = False,
    new_subjects: bool = False,
    progress: Progress = silent,
) -> Result:
    """Load how subjects judged pairs: counts, mean ratings, or raw judgments.

    `yes` and `no` are the buttons, keys or values of a judgment, such as "f" and "j". `out_of` is
    the number of subjects, or the top of the scale. The rest is as in `load_recollection`.
    """
    return _load("relevancy", locals())


def _load(kind: WeightKind, arguments: Mapping[str, Any]) -> Result:
    warehouse, study = arguments["warehouse"], arguments["study"]
    paths = as_paths("paths", arguments["paths"])
    settings = _settings(arguments)
    if arguments["dry_run"]:
        from kotokura.etl.norms.preview import preview_norms

        found = preview_norms(warehouse, kind, paths, study, settings)
        return Result(previews=found, hints=(previews.HINT,))
    if warehouse is None:
        raise KotokuraError("`warehouse` may be None only with dry_run=True.")
    warehouse.check_open(write=True)
    from kotokura.etl.norms.load import load_norms

    outcomes = load_norms(
        warehouse,
        kind,
        paths,
        study,
        settings,
        append=arguments["append"],
        replace=arguments["replace"],
        new_subjects=arguments["new_subjects"],
        progress=arguments["progress"],
    )
    return Result(outcomes)


def _settings(arguments: Mapping[str, Any]) -> NormSettings:
    """Only recollection has `keep_word`, and only relevancy has `yes` and `no`."""
    return NormSettings(
        table=table_settings(
            arguments["column"], arguments["header"], arguments["sheet"], arguments["encoding"]
        ),
        relation=arguments["relation"],
        out_of=arguments["out_of"],
        wide=arguments["wide"],
        ignore_columns=as_strings(arguments["ignore_column"]),
        keep_columns=as_strings(arguments["keep_column"]),
        stimuli=optional_path(arguments["stimuli"]),
        questions=as_assignments(arguments["question"]),
        blanks=arguments["blanks"],
        yes=as_strings(arguments.get("yes")),
        no=as_strings(arguments.get("no")),
        keep_words=as_strings(arguments.get("keep_word")),
        where=as_assignments(arguments["where"]),
    )


@public
def load_spellings(
    warehouse: Warehouse,
    path: StrPath,
    *,
    study: str,
    column: Assignments | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    append: bool = False,
    replace: bool = False,
) -> Result:
    """Count spellings as one word, and drop or split targets, by a table of variant and word.

    What subjects wrote is kept. `append` adds to the study's rules or changes some of them, and
    `replace` keeps only the rules of this file.
    """
    table = table_settings(column, header, sheet, encoding)
    warehouse.check_open(write=True)
    from kotokura.etl.norms.spellings import load_spellings

    outcome = load_spellings(warehouse, as_path(path), study, table, append=append, replace=replace)
    if outcome.dropped:
        return Result([outcome], hints=(f"Next: {command('run retrieval')}.",))
    return Result([outcome])


@public
def exclude(
    warehouse: Warehouse,
    subjects: Labels,
    *,
    study: str,
    batch: Names | None = None,
    reason: str | None = None,
) -> Result:
    """Leave subjects out of every weight, and keep their answers.

    A subject is an id from the view `subjects`, or a name, address or worker id. If several batches
    have it, `batch` names one, or "all". `drop(warehouse, "exclusion", "STUDY/SUBJECT")` undoes it.
    """
    warehouse.check_open(write=True)
    from kotokura.etl.norms.exclusions import exclude

    return Result(exclude(warehouse, study, as_strings(subjects), as_strings(batch), reason))
