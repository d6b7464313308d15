"""Writing the materials of the two experiments."""

from kotokura.api.calls import public
from kotokura.api.values import Assignments, Names, StrPath, as_choice, as_path, table_settings
from kotokura.etl.norms import settings as defaults
from kotokura.etl.norms.settings import Language, SheetFormat, SheetSettings
from kotokura.etl.running.progress import Progress, silent
from kotokura.report.results import Result
from kotokura.warehouse import Warehouse
from kotokura.warehouse.advice import command_name
from kotokura.warehouse.arguments import check_at_least


@public
def sheets_stimuli(
    words: StrPath,
    *,
    to: StrPath,
    count: int = defaults.STIMULI,
    above: float = defaults.FAMILIARITY,
    language: Language = SheetSettings.language,
    format: SheetFormat = SheetSettings.form,
    seed: int = SheetSettings.seed,
    column: Assignments | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Result:
    """Draw `count` stimuli at random from the words whose familiarity is `above` a threshold.

    `words` is a table of word and familiarity. No warehouse is needed.
    """
    check_at_least("count", count, 1)
    settings = SheetSettings(language, format, seed)
    table = table_settings(column, header, sheet, encoding)
    from kotokura.etl.norms.sheets import write_stimuli

    written = write_stimuli(as_path(words), as_path(to), settings, table, count=count, above=above)
    return Result(notes=[written])


@public
def sheets_recollection(
    stimuli: StrPath,
    *,
    to: StrPath,
    relation: Names | None = None,
    subjects: int = defaults.WRITERS,
    answers: int = defaults.ANSWER_COLUMNS,
    language: Language = SheetSettings.language,
    format: SheetFormat = SheetSettings.form,
    seed: int = SheetSettings.seed,
    column: Assignments | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Write Experiment 1, in which subjects write the words that a stimulus calls up.

    `stimuli` is a file that lists them. `to` is a folder for a file per subject, or one .csv or
    .xlsx file for all. `relation` is by default the paper's three, and `answers` is the number of
    cells per stimulus. No warehouse is needed.
    """
    check_at_least("subjects", subjects, 1)
    check_at_least("answers", answers, 1)
    settings = SheetSettings(language, format, seed)
    table = table_settings(column, header, sheet, encoding)
    from kotokura.etl.norms.sheets import write_recollection_sheets

    written = write_recollection_sheets(
        as_path(stimuli),
        as_path(to),
        settings,
        table,
        relations=as_choice("relation", relation) or defaults.RELATIONS,
        subjects=subjects,
        answers=answers,
        progress=progress,
    )
    return Result(notes=[_with_next_step(written, "load recollection")])


@public
def sheets_relevancy(
    warehouse: Warehouse,
    *,
    study: str,
    to: StrPath,
    relation: Names | None = None,
    once: int = defaults.ONCE,
    controls: int = defaults.CONTROLS,
    subjects: int = defaults.JUDGES,
    list_size: int = defaults.LIST_SIZE,
    language: Language = SheetSettings.language,
    format: SheetFormat = SheetSettings.form,
    seed: int = SheetSettings.seed,
    append: bool = False,
    replace: bool = False,
    progress: Progress = silent,
) -> Result:
    """Write Experiment 2, in which subjects judge pairs, and store its design.

    For each relation it takes all pairs recollected twice or more, `once` pairs recollected once,
    and `controls` pairs that nobody gave. They are split into lists of at most `list_size`, each
    for `subjects` judges.

    A stored design is never drawn again. If more pairs have since reached two recollections,
    `append` writes sheets of only those. Before any judging, `replace` writes all sheets again.
    If you have handed out no sheet, `drop(warehouse, "design", "STUDY")` allows a new draw.
    """
    check_at_least("once", once, 0)
    check_at_least("controls", controls, 0)
    check_at_least("subjects", subjects, 1)
    check_at_least("list_size", list_size, 1)
    settings = SheetSettings(language, format, seed)
    warehouse.check_open(write=True)
    from kotokura.etl.norms.sheets import write_relevancy_sheets

    outcomes, written = write_relevancy_sheets(
        warehouse,
        study,
        as_path(to),
        settings,
        relations=as_choice("relation", relation),
        once=once,
        controls=controls,
        subjects=subjects,
        list_size=list_size,
        append=append,
        replace=replace,
        progress=progress,
    )
    return Result(outcomes, notes=[_with_next_step(written, "load relevancy")])


def _with_next_step(written: str, loader: str) -> str:
    return f"{written} Once they are filled in, give them to {command_name(loader)}."
