"""Reads the trials of jsPsych and PsychoPy by their layout."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from shlex import quote
from typing import Any

import polars as pl

from kotokura.etl.corpus.markup import strip_html
from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import prompts, subjects
from kotokura.etl.norms.batch import NoAnswersError, check_answers
from kotokura.etl.norms.layout import Layout, Question
from kotokura.etl.norms.personal import is_about_person
from kotokura.etl.norms.questions import Finder
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.norms.stimuli import Stimuli
from kotokura.etl.norms.trial_layout import JSPSYCH
from kotokura.etl.tables.columns import Table
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.errors import listed

# jsPsych's plugins in which nobody types a word.
_NO_TYPING = "keyboard|button|slider|choice|likert|select|instructions|fullscreen|preload"
_COUNTED = r"(?i)\d$|^(first|second|third|fourth|fifth)$"
_FIELD = pl.List(pl.Struct({"field": pl.String, "answer": pl.String}))
_SINGLE = ("relation", "stimulus", "trial_type", "trial_index", "run", "choices", "response_time")


def entries(table: Table, layout: Layout, settings: NormSettings, known: Stimuli) -> pl.DataFrame:
    """A row per answer of a trial that asks about a stimulus. Other trials are left out."""
    is_judged = bool(layout.places("judgment"))
    rows = _with_subjects(_trials(table, layout, is_judged))
    rows = _with_questions(table, layout, settings, known, _with_answers(table, layout, rows))
    if rows.is_empty():
        wanted = "pair" if is_judged else "stimulus"
        raise NoAnswersError(
            f"{table.path}: no trial has both an answer and a {wanted}."
            " If a column holds the word, name it with --column stimulus=HEADER. If the word stands"
            " in a sentence or in a question's name, list the stimuli in --stimuli FILE."
        )
    _refuse_other_tasks(table, rows)
    table.skip(~pl.col("line").is_in(rows["line"].implode()), "Instructions and other trials")
    stimuli = rows["stimulus"].unique(maintain_order=True).to_list()
    table.notes.append(f"Stimuli ({len(stimuli):,}): {listed(stimuli, 300)}.")
    if "response_time" in rows.columns:
        # A list, where all keys or clicks were kept, ends with the one that ended the trial.
        last = pl.col("response_time").str.replace(r"^\s*\[(?:.*,)?([^,]*)\]\s*$", "$1")
        rows = rows.with_columns(response_time=last)
    return rows.drop("field", "trial_type", "trial_index", "run", "choices", strict=False)


def _trials(table: Table, layout: Layout, is_judged: bool) -> pl.DataFrame:
    single = [*_SINGLE, "target"] if is_judged else _SINGLE
    columns = {role: table.cell(at) for role in single for at in layout.places(role)}
    columns.setdefault("stimulus", pl.lit(None, pl.String))
    cells = [table.cell(at) for at in layout.places("judgment" if is_judged else "target")]
    if layout.format == JSPSYCH:
        cells = [pl.coalesce(cells)]
    rows = table.rows
    if loops := [table.cell(at).is_not_null() for at in layout.places("loop")]:
        # A practice loop has stimuli too, but other components.
        is_answered = pl.any_horizontal(each.is_not_null() for each in cells)
        rows = rows.filter(is_answered.any().over(loops))
    identity = subjects.columns(table, layout)
    return rows.select("line", **columns, **identity, cells=pl.concat_list(cells))


def _with_subjects(rows: pl.DataFrame) -> pl.DataFrame:
    """One run is one person. An id may stand in only one of its trials."""
    run = pl.lit(0)
    if "run" in rows.columns:
        run = pl.col("run").fill_null("")
    elif "trial_index" in rows.columns:
        index = pl.col("trial_index").cast(pl.Float64, strict=False).forward_fill()
        run = (index < index.shift()).fill_null(False).cum_sum()
    rows = rows.with_columns(run=run)
    if "subject" in rows.columns:
        known = pl.when(pl.col("subject").is_not_null()).then(pl.col("subject", "known_by"))
        rows = rows.with_columns(known.forward_fill().backward_fill().over("run"))
    return subjects.settled(rows, pl.col("line").first().over("run"))


def _with_answers(table: Table, layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """A row per `answer`. `field` is the name that a survey gave it."""
    is_judged = bool(layout.places("judgment"))
    if "trial_type" in rows.columns and not is_judged:
        rows = rows.filter(~pl.col("trial_type").str.contains(_NO_TYPING).fill_null(False))
    rows = rows.explode("cells")
    cells = rows["cells"].drop_nulls().unique()
    if layout.format == JSPSYCH:
        broken = [each for each in cells if '":' in each and _decoded(each) is None]
        table.refuse(rows, pl.col("cells").is_in(broken), "the response is JSON, but not whole")
        fields = [[{"field": key, "answer": text} for key, text in _fields(each)] for each in cells]
    else:
        fields = [[{"field": None, "answer": _key(each) if is_judged else each}] for each in cells]
    read = pl.DataFrame([cells, pl.Series("fields", fields, _FIELD)])
    rows = rows.join(read, "cells", "left", maintain_order="left").drop("cells")
    check_answers(table, rows["fields"].list.len().sum())
    rows = rows.explode("fields", empty_as_null=True).unnest("fields")
    if "choices" in rows.columns:
        labels = map(_label, rows["answer"], rows["choices"])
        rows = rows.with_columns(answer=pl.Series(list(labels), dtype=pl.String))
    return rows


def _decoded(text: str | None) -> Any:
    try:
        return json.loads(text or "", parse_int=str, parse_float=str, strict=False)
    except (ValueError, RecursionError):
        return None


def _fields(cell: str) -> Iterator[tuple[str | None, str | None]]:
    """jsPsych writes a survey's answers as JSON, and no answer as null."""
    value = _decoded(cell) if cell.lstrip().startswith(("{", "[")) else None
    if isinstance(value, list):
        named = [(each.get("name"), each.get("value")) for each in value if isinstance(each, dict)]
        pairs = named or [(None, each) for each in value]
    else:
        plain = None if cell == "null" else cell
        pairs = list(value.items()) if isinstance(value, dict) else [(None, plain)]
    for name, answer in pairs:
        text = str(answer) if isinstance(answer, str | bool) else ""
        yield name and str(name), text if text.strip() else None


def _key(cell: str) -> str | None:
    """PsychoPy writes None for no key, and a list where it keeps all keys."""
    if cell.strip() in ("None", "[]"):
        return None
    return re.sub(r"""^\[u?["']([^"']*)["']\]$""", r"\1", cell)


def _label(answer: str | None, choices: str | None) -> str | None:
    """The text on a button, where the experiment saved it."""
    labels = _decoded(choices)
    if not isinstance(labels, list) or answer in labels:
        return answer
    by_index = {str(at): strip_html(str(label)).strip() for at, label in enumerate(labels)}
    return by_index.get(answer or "", answer)


def _with_questions(
    table: Table, layout: Layout, settings: NormSettings, known: Stimuli, rows: pl.DataFrame
) -> pl.DataFrame:
    """Only the rows that ask about a stimulus, with its word in place of the screen's text."""
    is_judged = bool(layout.places("judgment"))
    as_pair = is_judged and not _has_own_target(rows)
    given = known() if settings.stimuli else None
    on_screens = _with_fields_of_words(table, rows.drop_nulls("stimulus"), settings.keep_columns)
    screens = on_screens["stimulus"].unique(maintain_order=True).to_list()
    headers = [table.names[at] for at in layout.places("stimulus")]
    if as_pair or (layout.format == JSPSYCH and headers == ["stimulus"]):
        texts = dict(enumerate(_texts(screens, as_pair)))
        if not given:
            texts = _impersonal(table, texts)
        found = Finder(table, settings, given, texts, as_pair=as_pair, numbered=False).questions()
        asked = {screens[at]: question for at, question in found.items()}
    else:
        words = {each: strip_html(each).strip() for each in screens}
        asked = {
            each: Question(word)
            for each, word in words.items()
            if word not in ("", "null") and (not given or match_key(word) in given.stimuli)
        }
    if asked or not given:
        return _as_asked(on_screens, "stimulus", asked, settings, as_pair)
    # Then it is a form, and each question's name is a header.
    rows = _without_personal_fields(table, rows, settings.keep_columns)
    names = rows["field"].drop_nulls().unique(maintain_order=True).to_list()
    found = Finder(table, settings, given, dict(enumerate(names)), as_pair=is_judged).questions()
    return _as_asked(rows, "field", {names[at]: found[at] for at in found}, settings, is_judged)


def _impersonal(table: Table, texts: dict[int, str]) -> dict[int, str]:
    """お名前 asks for the subject's own. With a plain 名前, only a list of stimuli can tell."""
    personal = {at: text for at, text in texts.items() if is_about_person(text)}
    for text in personal.values():
        if prompts.is_word(text) and not re.match("(?i)お|ご|あなた|your ", text):
            raise KotokuraError(
                f"{table.path}: a trial shows {text}, which may be a stimulus or ask for the"
                " subject's own. List the stimuli in --stimuli FILE."
            )
    return {at: text for at, text in texts.items() if at not in personal}


def _has_own_target(rows: pl.DataFrame) -> bool:
    """Whether a column has the target, and the stimulus's does not show the whole pair."""
    if "target" not in rows.columns:
        return False
    both = rows.drop_nulls(["stimulus", "target"])
    shows_target = pl.col("stimulus").str.contains(pl.col("target"), literal=True)
    return not both.select(shows_target.all()).item()


def _with_fields_of_words(table: Table, rows: pl.DataFrame, kept: Sequence[str]) -> pl.DataFrame:
    """Of several fields on one screen, the responses are those named Q0, Q1 or the like."""
    field = pl.col("field")
    is_response = (
        field.str.contains(_COUNTED) | field.is_in(list(kept)) | (pl.len().over("line") == 1)
    )
    rows = rows.with_columns(is_response=is_response.fill_null(True))
    if others := rows.filter(~pl.col("is_response"))["field"].unique(maintain_order=True).to_list():
        options = " ".join(f"--keep-column {quote(each)}" for each in others[:10])
        if not rows["is_response"].any():
            raise KotokuraError(
                f"{table.path}: a trial has several fields. Name each that holds a response, as in"
                f" {options}"
            )
        table.notes.append(f"Fields that are not stored without --keep-column: {listed(others)}.")
    return rows.filter("is_response").drop("is_response")


def _without_personal_fields(table: Table, rows: pl.DataFrame, kept: Sequence[str]) -> pl.DataFrame:
    """A field called name may be a stimulus. Never so on a screen of only such fields."""
    names = [each for each in rows["field"].drop_nulls().unique().sort() if is_about_person(each)]
    is_personal = pl.col("field").is_in(names)
    is_about_subject = is_personal.all().over("line") & (pl.len().over("line") > 1)
    if others := [each for each in names if each not in kept]:
        table.notes.append(f"Fields that are not stored without --keep-column: {listed(others)}.")
    return rows.filter(~pl.col("field").is_in(others), ~is_about_subject)


def _texts(screens: list[str], as_pair: bool) -> Iterator[str]:
    """Each screen's text. A word with a paragraph to itself is set off, unless it is a label."""
    paragraphs = [
        [line.strip() for line in strip_html(each).splitlines() if line.strip()] for each in screens
    ]
    uses = Counter(line for lines in paragraphs for line in set(lines))
    for lines in paragraphs:
        words = [line for line in lines if prompts.is_word(line) and not prompts.has_quotes(line)]
        if len(words) > (2 if as_pair else 1):
            words = [word for word in words if 2 * uses[word] <= len(screens)]
        if len(lines) > 1:
            lines = [prompts.with_marks(line) if line in words else line for line in lines]
        text = " ".join(lines)
        # A picture is no word.
        yield "" if re.search(r"(?i)<img|\.(png|jpe?g|gif|svg|mp3|wav|mp4)$", text) else text


def _as_asked(
    rows: pl.DataFrame, by: str, asked: dict[str, Question], settings: NormSettings, as_pair: bool
) -> pl.DataFrame:
    names = ["text", "asked_stimulus", "asked_target", "asked_relation"]
    questions = pl.DataFrame(
        [(text, *question[:3]) for text, question in asked.items()],
        dict.fromkeys(names, pl.String),
        orient="row",
    )
    rows = rows.join(questions, left_on=by, right_on="text", maintain_order="left")
    given = pl.lit(settings.relation, pl.String)
    rows = rows.with_columns(
        stimulus="asked_stimulus", relation=pl.coalesce("asked_relation", "^relation$", given)
    )
    if as_pair:
        rows = rows.with_columns(target="asked_target")
    return rows.drop("^asked_.*$").drop_nulls("^target$")


def _refuse_other_tasks(table: Table, rows: pl.DataFrame) -> None:
    if "trial_type" not in rows.columns:
        return
    kinds = rows.drop_nulls("answer")["trial_type"].drop_nulls().unique(maintain_order=True)
    if len(kinds) > 1:
        options = " or ".join(f"--where {quote(f'trial_type={kind}')}" for kind in kinds)
        raise table.error(
            table.header_line, f"several kinds of trial ask about the stimuli. Add {options}"
        )
