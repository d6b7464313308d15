"""Tables as online forms save them: one row per subject, one column per question."""

import re

import polars as pl

from kotokura.etl.norms import subjects
from kotokura.etl.norms.batch import check_answers
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.roles import NUMBERED_TARGET, header_key
from kotokura.warehouse import KotokuraError

# About the form or the person. They are never stored, unless `--keep-column` says it is a stimulus.
_NOT_A_QUESTION = re.compile(
    "timestamp|(?:start|completion|lastmodified|end)(?:time|date)|submitted(?:at)?|e?mail(?:address)?"
    f"|{subjects.NAME.pattern}|ふりがな|フリガナ|(?:tele)?phonenumber|dateofbirth|生年月日|携帯番号"
    "|username|id|ipaddress|(?:total)?score|totalpoints|age|gender|sex"
    "|タイムスタンプ|(?:開始|完了|最終変更)時刻|(?:回答|送信)日時|e?メール(?:アドレス)?|ユーザー名"
    "|スコア|合計点数?"
    '|[^「『"]*(?:年齢|性別|メールアドレス|学籍番号|電話番号|your(?:age|e?mail)|howold).*'
)
_EMAIL = r"^\s*[\w.+-]+@[\w-]+\.[\w.-]+\s*$"
_NUMBERING = re.compile(r"^\s*(?:(?:Q|問)\d+[.:：．)）\s]|\d+(?:[.:)]\s|[．：）]))\s*(?=\S)")
_QUOTED = re.compile(r"[「『“\"\[]([^「『“\"\[\]」』”]+)[」』”\"\]]")
_BETWEEN = re.compile(r"\s+[-–—/:]\s+|\s*(?:->|[→⇔↔―−－–—：／|、,・\t])\s*|\s*[-/:]\s*|\s+")


def is_form(table: Table, settings: NormSettings) -> bool:
    """Unknown headers alone prove nothing: they may be a table of counts under other names."""
    keys = [header_key(name) for name in table.header]
    has_signs = settings.ignore_columns or "subject" in table.places
    has_signs = has_signs or any(map(_NOT_A_QUESTION.fullmatch, keys))
    # 刺激 can be a stimulus too, so that header proves nothing without one for the answers.
    has_answers = table.places.keys() & {"target", "judgment"} or any(
        map(NUMBERED_TARGET.fullmatch, keys)
    )
    is_long = "stimulus" in table.places and (has_answers or "subject" in table.places)
    return settings.wide or bool(has_signs and not is_long)


def answers_by_column(table: Table, settings: NormSettings) -> pl.DataFrame:
    """`line`, `subject`, `known_by`, `stimulus` (the column's header) and `answer`."""
    if not table.header:
        raise table.error(table.header_line, "one row per subject needs a header of questions")
    if "responseid" in map(header_key, table.header):
        raise table.error(
            table.header_line,
            "this is Qualtrics' export, with several header rows. Keep the columns of the"
            " questions, under one header that names their words, and add --wide",
        )
    kept = set(map(header_key, settings.keep_columns))
    table.places = {
        r: at for r, at in table.places.items() if header_key(table.header[at]) not in kept
    }
    questions = _questions(table, settings)
    check_answers(table, len(table.rows) * len(questions))
    ignored = set(map(header_key, settings.ignore_columns))
    about_people = [
        at
        for at, name in enumerate(table.header)
        if at not in questions and header_key(name) not in ignored
    ]
    relation = (
        {"relation": table.cell(table.places["relation"])} if "relation" in table.places else {}
    )
    rows = table.rows.select(
        "line",
        **subjects.columns(table, about_people),
        **relation,
        answer=pl.concat_list(map(table.cell, questions)),
    )
    if "subject" in table.places:
        table.refuse(rows, pl.col("subject").is_null(), "the subject is blank")
    rows = subjects.settled(rows)
    table.refuse(
        rows.with_columns(first=pl.col("line").first().over("subject", *relation)),
        pl.col("first") != pl.col("line"),
        "the subject {subject} comes again, after line {first}. Give each of the rows a name of its"
        " own, and `kotokura exclude` one that should not count. Or if a row is one answer, name"
        " the columns with --column stimulus=HEADER and --column target=HEADER",
    )
    names = [_NUMBERING.sub("", table.header[at]) for at in questions]
    if "judgment" not in table.roles:
        names = _stimuli(table, names)
    table.notes.append(
        f"One row per subject, with {len(names)} questions from {names[0]} to {names[-1]}."
    )
    return rows.with_columns(stimulus=pl.lit(names)).explode("stimulus", "answer")


def _stimuli(table: Table, headers: list[str]) -> list[str]:
    """The word in 「猫」から連想する語, or in 猫1 and 猫2."""
    quoted = [_QUOTED.findall(header) for header in headers]
    if any(quoted):
        for header, words in zip(headers, quoted, strict=True):
            if len(words) != 1:
                raise table.error(
                    table.header_line,
                    f"other headers quote one stimulus, but {header} does not. Leave it out with"
                    " --ignore-column",
                )
        return [words[0] for words in quoted]
    stems = [re.sub(r"(?<=\D)[ _(（]*\d[)）]?\s*$", "", header) for header in headers]
    is_numbered = min(map(stems.count, stems)) > 1 and not "".join(stems).isascii()
    return stems if is_numbered else headers


def _questions(table: Table, settings: NormSettings) -> list[int]:
    keys = [header_key(name) for name in table.header]
    ignored, kept = (
        {*map(header_key, each)} for each in (settings.ignore_columns, settings.keep_columns)
    )
    for name in (*settings.ignore_columns, *settings.keep_columns):
        if header_key(name) not in keys:
            raise KotokuraError.unknown(f"column in {table.path} named", name, table.header)
    questions, left_out = [], []
    for at, key in enumerate(keys):
        if at in (table.places.get("subject"), table.places.get("relation")):
            continue
        cells = table.rows.select(table.cell(at).drop_nulls()).to_series()
        is_private = _NOT_A_QUESTION.fullmatch(key) or cells.str.contains(_EMAIL).any()
        if key in ignored or (is_private and key not in kept):
            left_out.append(table.header[at])
        elif key:
            questions.append(at)
        elif len(cells):
            raise table.error(table.header_line, f"column {at + 1} has answers, but no header")
    if not questions:
        raise table.error(table.header_line, "no column is left that could be a stimulus")
    if left_out:
        table.notes.append(
            f"Not stored: {', '.join(left_out)}. --keep-column makes one a stimulus."
        )
    return questions


def with_pairs(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """Reads each header as a pair: 猫 - 犬, 「猫」と「犬」, or a grid's 猫 [犬]."""
    pairs = {}
    for header in rows["stimulus"].unique(maintain_order=True):
        words = _QUOTED.findall(header)
        if len(words) == 1:
            before = header.partition("[")[0]
            words = _BETWEEN.split(words[0]) if _BETWEEN.search(words[0]) else [before, *words]
        words = words or re.split(r"\s+[-–—/:→]\s+", header.strip())
        words = words if len(words) == 2 else _BETWEEN.split(header.strip())
        if len(words) != 2 or not all(map(str.strip, words)):
            raise table.error(
                table.header_line,
                f"the header {header} is not a pair such as 猫 - 犬. Leave it out with"
                " --ignore-column, or name the columns with --column",
            )
        pairs[header] = words
    pair = pl.col("stimulus").replace_strict(pairs, return_dtype=pl.List(pl.String))
    return rows.with_columns(stimulus=pair.list[0], target=pair.list[1]).rename(
        {"answer": "judgment"}
    )
