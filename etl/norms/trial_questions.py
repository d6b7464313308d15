"""Finds the stimulus or the pair that each trial of an experiment asks about.

It is usually in the trial's `stimulus`, which may hold the HTML of a whole screen. In a survey, it
may be in the name of a field instead.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl

from kotokura.etl.corpus.markup import strip_html
from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import prompts
from kotokura.etl.norms.layout import Layout, Question
from kotokura.etl.norms.personal import is_about_person
from kotokura.etl.norms.questions import Finder
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.norms.stimuli import Stimuli, Words
from kotokura.etl.norms.trial_layout import JSPSYCH
from kotokura.etl.tables.columns import Table
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import FILE, option, option_name
from kotokura.warehouse.errors import listed

_NUMBERED_FIELD = r"(?i)\d$|^(first|second|third|fourth|fifth)$"
_ADDRESSES_SUBJECT = re.compile("(?i)お|ご|あなた|your ")
_MEDIA = re.compile(r"(?i)<img|\.(png|jpe?g|gif|svg|mp3|wav|mp4)$")
_MOST_FIELDS_SUGGESTED = 10


def with_questions(
    table: Table, layout: Layout, settings: NormSettings, known: Stimuli, rows: pl.DataFrame
) -> pl.DataFrame:
    """Keeps the rows that ask about a stimulus, with its word in place of the screen's text."""
    is_judged = bool(layout.places("judgment"))
    as_pair = is_judged and not _has_own_target(rows)
    given = known() if settings.stimuli else None
    on_screens = _only_response_fields(table, rows.drop_nulls("stimulus"), settings.keep_columns)
    screens = on_screens["stimulus"].unique(maintain_order=True).to_list()
    if as_pair or _holds_whole_screens(table, layout):
        asked = _questions_on_screens(table, settings, given, screens, as_pair)
    else:
        asked = _questions_of_words(screens, given)
    if asked or not given:
        return _joined(on_screens, "stimulus", asked, settings, as_pair)
    # No screen shows one of the given stimuli. So this is a form, with field names for headers.
    rows = _without_personal_fields(table, rows, settings.keep_columns)
    names = rows["field"].drop_nulls().unique(maintain_order=True).to_list()
    found = Finder(table, settings, given, dict(enumerate(names)), as_pair=is_judged).questions()
    asked = {names[index]: question for index, question in found.items()}
    return _joined(rows, "field", asked, settings, is_judged)


def _has_own_target(rows: pl.DataFrame) -> bool:
    """Whether the target has its own column, and the stimulus does not show the whole pair."""
    if "target" not in rows.columns:
        return False
    both = rows.drop_nulls(["stimulus", "target"])
    shows_target = pl.col("stimulus").str.contains(pl.col("target"), literal=True)
    return not both.select(shows_target.all()).item()


def _holds_whole_screens(table: Table, layout: Layout) -> bool:
    """Whether the stimulus is read from jsPsych's own column, and not from one such as `cue`."""
    headers = [table.names[place] for place in layout.places("stimulus")]
    return layout.format == JSPSYCH and headers == ["stimulus"]


def _questions_of_words(cells: list[str], given: Words | None) -> dict[str, Question]:
    """For cells that hold only the stimulus, perhaps inside HTML tags."""
    asked = {}
    for cell in cells:
        word = strip_html(cell).strip()
        is_wanted = not given or match_key(word) in given.stimuli
        if word not in ("", "null") and is_wanted:
            asked[cell] = Question(word)
    return asked


def _questions_on_screens(
    table: Table, settings: NormSettings, given: Words | None, screens: list[str], as_pair: bool
) -> dict[str, Question]:
    texts = dict(enumerate(_screen_texts(screens, as_pair)))
    if not given:
        texts = _without_personal_texts(table, texts)
    found = Finder(table, settings, given, texts, as_pair=as_pair, numbered=False).questions()
    return {screens[index]: question for index, question in found.items()}


def _screen_texts(screens: list[str], as_pair: bool) -> Iterator[str]:
    """Each screen's text on one line. It is empty for a picture, a sound or a video.

    `<p>Type a related word.</p><p>cat</p>` gives `Type a related word. 「cat」`: a word that
    stands alone in one of several paragraphs is marked as the likely stimulus. A screen should have
    one such word, or two for a pair. If it has more, a word that is on over half of the screens,
    such as `Next`, is a label and is not marked.
    """
    paragraphs_by_screen = [_paragraphs(screen) for screen in screens]
    screens_with = Counter(line for lines in paragraphs_by_screen for line in set(lines))
    expected_words = 2 if as_pair else 1
    for lines in paragraphs_by_screen:
        words = [line for line in lines if prompts.is_word(line) and not prompts.has_quotes(line)]
        if len(words) > expected_words:
            words = [word for word in words if screens_with[word] <= len(screens) / 2]
        if len(lines) > 1:
            lines = [prompts.with_marks(line) if line in words else line for line in lines]
        text = " ".join(lines)
        yield "" if _MEDIA.search(text) else text


def _paragraphs(html: str) -> list[str]:
    return [line.strip() for line in strip_html(html).splitlines() if line.strip()]


def _without_personal_texts(table: Table, texts: dict[int, str]) -> dict[int, str]:
    """Leaves out the screens that ask about the subject, such as お名前 (your name).

    A plain 名前 (name) may also be a stimulus. Only a list of the stimuli can decide that.
    """
    personal = {index: text for index, text in texts.items() if is_about_person(text)}
    for text in personal.values():
        if prompts.is_word(text) and not _ADDRESSES_SUBJECT.match(text):
            raise KotokuraError(
                f"{table.path}: a trial shows {text}, which may be a stimulus or ask for the"
                f" subject's own. List the stimuli in {option(stimuli=FILE)}."
            )
    return {index: text for index, text in texts.items() if index not in personal}


def _only_response_fields(table: Table, rows: pl.DataFrame, kept: Sequence[str]) -> pl.DataFrame:
    """If a screen has several fields, keeps the numbered ones, such as Q0, and those in `kept`."""
    field = pl.col("field")
    is_only_field = pl.len().over("line") == 1
    is_response = field.str.contains(_NUMBERED_FIELD) | field.is_in(list(kept)) | is_only_field
    rows = rows.with_columns(is_response=is_response.fill_null(True))
    others = rows.filter(~pl.col("is_response"))["field"].unique(maintain_order=True).to_list()
    if others and not rows["is_response"].any():
        raise KotokuraError(
            f"{table.path}: a trial has several fields. Name each that holds a response, as in"
            f" {option(keep_column=others[:_MOST_FIELDS_SUGGESTED])}"
        )
    _note_unstored_fields(table, others)
    return rows.filter("is_response").drop("is_response")


def _without_personal_fields(table: Table, rows: pl.DataFrame, kept: Sequence[str]) -> pl.DataFrame:
    """Leaves out fields such as `name` and `age`, unless `kept` says that they are stimuli.

    A screen with several fields that are all of that kind is always left out.
    """
    personal = list(filter(is_about_person, rows["field"].drop_nulls().unique().sort()))
    is_personal = pl.col("field").is_in(personal)
    is_personal_screen = is_personal.all().over("line") & (pl.len().over("line") > 1)
    unwanted = [name for name in personal if name not in kept]
    _note_unstored_fields(table, unwanted)
    return rows.filter(~pl.col("field").is_in(unwanted), ~is_personal_screen)


def _note_unstored_fields(table: Table, names: Sequence[str]) -> None:
    if names:
        table.notes.append(
            f"Fields that are not stored without {option_name('keep_column')}: {listed(names)}."
        )


def _joined(
    rows: pl.DataFrame, by: str, asked: dict[str, Question], settings: NormSettings, as_pair: bool
) -> pl.DataFrame:
    """Keeps the rows whose column `by` has a text in `asked`, and gives them its question."""
    questions = pl.DataFrame(
        [(text, each.stimulus, each.target, each.relation) for text, each in asked.items()],
        dict.fromkeys(["text", "asked_stimulus", "asked_target", "asked_relation"], pl.String),
        orient="row",
    )
    rows = rows.join(questions, left_on=by, right_on="text", maintain_order="left")
    # Written as patterns, ^relation$ and ^target$ select nothing if there is no such column.
    relation = pl.coalesce("asked_relation", "^relation$", pl.lit(settings.relation, pl.String))
    rows = rows.with_columns(stimulus="asked_stimulus", relation=relation)
    if as_pair:
        rows = rows.with_columns(target="asked_target")
    return rows.drop("^asked_.*$").drop_nulls("^target$")
