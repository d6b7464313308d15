"""The commands that load human data."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.groups import app, load
from kotokura.cli.messages import progress_bars, show
from kotokura.cli.options import Study, Target
from kotokura.cli.printing import print_document
from kotokura.etl.norms.settings import Blanks, WeightKind

_CORRECTING = (
    "\n\nOnly the same file or the same people can replace a batch. `--append --replace` loads a"
    " corrected file: answers that you changed or removed in it are then gone for good. If you"
    " removed a subject, the file must keep its name and folder. If most of the file changed, first"
    " remove the old batch: `kotokura drop {kind} STUDY/BATCH`. That also ends its exclusions. Do"
    " the same when a subject who has a sheet of their own withdraws."
)


def _form(description: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=description, rich_help_panel="Forms and experiments", **more)


def _norm_options(
    relation: Annotated[
        str | None, typer.Option(help="What was asked, if the file does not say.")
    ] = None,
    out_of: Annotated[
        float | None,
        typer.Option(help="Subjects asked, or the top of the scale, if the file does not say."),
    ] = None,
    stimuli: Annotated[
        Path | None, _form("A list of the stimuli. Nothing about other words is stored.")
    ] = None,
    wide: Annotated[
        bool, _form("A row is a subject, and the columns not about them are stimuli.", "--wide")
    ] = False,
    question: Annotated[
        list[str] | None,
        _form(
            "Read the questions worded so, with * for the word. Repeatable.",
            metavar="WORDING=RELATION",
        ),
    ] = None,
    ignore_column: Annotated[list[str] | None, _form("Not a question. Repeatable.")] = None,
    keep_column: Annotated[
        list[str] | None, _form("A stimulus, though it looks like personal data. Repeatable.")
    ] = None,
    blanks: Annotated[
        Blanks | None, _form("Whether subjects saw the questions that they left blank.")
    ] = None,
    where: Annotated[
        list[str] | None, _form("Read only such rows. Repeatable.", metavar="HEADER=VALUE")
    ] = None,
) -> Arguments:
    return locals()


def _response_options(
    keep_word: Annotated[
        list[str] | None,
        typer.Option(help="A response that is one word, though it looks like none or two."),
    ] = None,
) -> Arguments:
    return locals()


def _judgment_options(
    yes: Annotated[
        list[str] | None, _form("The button, key or value that means yes. Repeatable.")
    ] = None,
    no: Annotated[
        list[str] | None, _form("One that means no. With --yes, all others are then blanks.")
    ] = None,
) -> Arguments:
    return locals()


def _add_loader(kind: WeightKind, own_options: Callable[..., Arguments], summary: str) -> None:
    @load.command(kind, help=summary + _CORRECTING.format(kind=kind))
    @bundled(shared=_norm_options, own=own_options, table=options.table, target=options.target)
    def command(
        paths: Annotated[
            list[Path], typer.Argument(help="Files, folders or archives. Each file is a batch.")
        ],
        study: Study,
        shared: Arguments,
        own: Arguments,
        table: Arguments,
        target: Target,
        dry_run: Annotated[
            bool, typer.Option("--dry-run", help="Show the layout and first rows; store nothing.")
        ] = False,
        append: Annotated[bool, typer.Option("--append", help="Add more subjects.")] = False,
        replace: Annotated[
            bool, typer.Option("--replace", help="Take the place of the same files or people.")
        ] = False,
        new_subjects: Annotated[
            bool,
            typer.Option("--new-subjects", help="Append them as other people, however alike."),
        ] = False,
    ) -> None:
        loader = getattr(kotokura, f"load_{kind}")
        settings = shared | own | table
        if dry_run:
            has_file = target.db.expanduser().exists()
            with target.read() if has_file else nullcontext() as warehouse:
                print_document(loader(warehouse, paths, study=study, **settings, dry_run=True))
            return
        with target.open() as warehouse, progress_bars() as progress:
            result = loader(
                warehouse,
                paths,
                study=study,
                **settings,
                append=append,
                replace=replace,
                new_subjects=new_subjects,
                progress=progress,
            )
        show(result)


_add_loader(
    "recollection",
    _response_options,
    "Load the words that subjects wrote: counts, or raw responses.\n\n"
    "The roles of columns are stimulus, target, weight, out_of, relation, subject, position and"
    " response_time.",
)
_add_loader(
    "relevancy",
    _judgment_options,
    "Load how subjects judged pairs: counts, mean ratings, or raw judgments.\n\n"
    "The roles of columns are stimulus, target, weight, out_of, relation, subject, judgment,"
    " position, response_time, stratum and inclusion_probability.",
)


@app.command()
@bundled(target=options.target)
def exclude(
    *,
    subjects: Annotated[
        list[str],
        typer.Argument(help="As `report subjects` lists them, or by name, address or worker id."),
    ],
    study: Study,
    batch: Annotated[
        list[str] | None, typer.Option(help="Their batch, or `all`, if several have the name.")
    ] = None,
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    target: Target,
) -> None:
    """Leave subjects out of every weight, and keep their answers.

    `kotokura drop exclusion STUDY/SUBJECT` counts one again.
    """
    with target.open(create=False) as warehouse:
        result = kotokura.exclude(warehouse, subjects, study=study, batch=batch, reason=reason)
    show(result)
