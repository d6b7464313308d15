"""The columns that Qualtrics, Microsoft Forms and Google Forms add to a form's questions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from kotokura.etl.norms.prompts import with_marks
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.roles import header_key

QUALTRICS = "Qualtrics"

_MICROSOFT = re.compile(
    "id,(starttime|開始時刻),(completiontime|完了時刻),(email|メール),(name|名前)"
)
_MICROSOFT_ROLES = ("number", None, None, "address", "name")
_QUIZ = re.compile("totalscore|totalpoints|合計点数?")
_QUIZ_MARKS = re.compile(
    r"(?i)(points|feedback|点数|フィードバック) - .*|quiz feedback|クイズのフィードバック"
    r"|.* \[(score|feedback|スコア|フィードバック)\]",
    re.S,
)
_QUALTRICS_ROLES = {
    "status": "status",
    "responsetype": "status",
    "finished": "finished",
    "responseid": "response_id",
    "recipientemail": "address",
    "emailaddress": "address",
    "recipientfirstname": "name",
    "recipientlastname": "name",
}
_QUALTRICS_OTHERS = re.compile(
    "(start|end|recorded)date|ipaddress|progress|duration[(]inseconds[)]|external(data)?reference"
    "|location(latitude|longitude|accuracy)|distributionchannel|userlanguage|responseset"
)
# Timings, display orders and text analyses, which Qualtrics writes next to a question.
_ABOUT_QUESTION = re.compile(
    r"(?i)(first|last)[ _]click|click[ _]count|display order|_DO(_\d+)?$|Topics"
)
_PAGE_TIME = re.compile("(?i)page[ _]submit")
# A placeholder for text that Qualtrics fills in, such as [Field-1].
_PIPED = re.compile(r"\[(Field-\d+|QID[^\]]*)\]|\$\{[^}]*\}")
# With Loop & Merge, the tags of Q5 are 1_Q5, 2_Q5 and so on.
_LOOPED_TAG = re.compile(r"\d+_(?P<question>.+)")


@dataclass(frozen=True)
class Headers:
    """The headers of a form. `texts` has one for each column.

    `fixed` has the places of the platform's own columns, each with its role or None. `tags` are
    Qualtrics' short names for the columns, such as Q5. `times` are the places of the columns that
    hold the seconds spent on a page.
    """

    format: str
    texts: Sequence[str]
    fixed: dict[int, str | None] = field(default_factory=dict)
    tags: Sequence[str] = ()
    times: Sequence[int] = ()


def headers_of(table: Table) -> Headers:
    """Finds the form's headers. Qualtrics' extra header rows are removed from the table."""
    if qualtrics := _qualtrics(table):
        return qualtrics
    fixed: dict[int, str | None] = {}
    is_quiz = any(map(_QUIZ.fullmatch, table.keys))
    if is_quiz:
        marks = [place for place, text in enumerate(table.header) if _QUIZ_MARKS.fullmatch(text)]
        fixed = dict.fromkeys(marks, None)
    if _MICROSOFT.fullmatch(",".join(table.keys[: len(_MICROSOFT_ROLES)])):
        fixed.update(enumerate(_MICROSOFT_ROLES))
        return Headers("Microsoft Forms", table.header, fixed)
    return Headers("table", table.header, fixed)


def _has_import_ids(row: list[str]) -> bool:
    return any(re.match(r"""\{["']ImportId["']""", cell) for cell in row)


def _qualtrics(table: Table) -> Headers | None:
    """The headers of a Qualtrics export, or None for any other table.

    An export has three header rows: tags, question texts and import ids. People often delete one of
    the last two.
    """
    below = table.peek(2)
    keys = table.keys
    is_legacy_export = keys[:1] == ["v1"] and header_key(below[0][0]) == "responseid"
    if is_legacy_export:
        keys = list(map(header_key, below[0]))
    has_ids = any(map(_has_import_ids, below))
    if has_ids:
        has_texts = not _has_import_ids(below[0])
    elif {"responseid", "startdate"} <= set(keys):
        has_texts = not below[0][keys.index("responseid")].startswith("R_")
    else:
        return None
    tags = table.header
    texts = table.take_header() if has_texts else tags
    ids = table.take_header() if has_ids else []
    table.require_rows()
    names = [f"{text} {tag}" for text, tag in zip(texts, tags, strict=False)]
    times = [place for place, name in enumerate(names) if _PAGE_TIME.search(name)]
    fixed = _qualtrics_columns(keys, names, ids)
    return Headers(QUALTRICS, _with_loops_marked(tags, texts), fixed, tags, times)


def _qualtrics_columns(keys: list[str], names: list[str], ids: list[str]) -> dict[int, str | None]:
    """The columns that are not answers, each with its role or None. `ids` may be empty."""
    fixed: dict[int, str | None] = {}
    for place, (key, name) in enumerate(zip(keys, names, strict=True)):
        has_question_id = bool(ids) and "QID" in ids[place]
        if key in _QUALTRICS_ROLES and not has_question_id:
            fixed[place] = _QUALTRICS_ROLES[key]
        elif (
            _PAGE_TIME.search(name)
            or _ABOUT_QUESTION.search(name)
            or _QUALTRICS_OTHERS.fullmatch(key)
        ):
            fixed[place] = None
        elif ids and not has_question_id:
            fixed[place] = "embedded"
    return fixed


def _with_loops_marked(tags: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Puts quotation marks around the part of a looped question that changes.

    Loop & Merge leaves [Field-1] in a question's text, and adds the field's value between dashes.
    """
    shown = [_PIPED.sub("…", text) for text in texts]
    loops = defaultdict(list)
    for place, tag in enumerate(tags):
        if looped := _LOOPED_TAG.fullmatch(tag):
            loops[looped["question"]].append(place)
    for places in loops.values():
        split_texts = [shown[place].split(" - ") for place in places]
        shared = set(split_texts[0]).intersection(*split_texts[1:])
        for place, parts in zip(places, split_texts, strict=True):
            marked = [part if part in shared else with_marks(part) for part in parts]
            shown[place] = " - ".join(marked)
    return shown
