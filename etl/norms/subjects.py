"""Decides who gave each row of a file. That never depends on the other rows, or on their order.

An id such as S03 is stored as it is. A name, an address or a worker id becomes a personal code such
as P-3f9a0c51d2e7, which is a hash keyed with the study's secret. A subject whom nothing identifies
gets an anonymous code made from their answers, such as A-77b1e04c9a35.
"""

import hashlib
import hmac
import re
import secrets
import unicodedata
from collections.abc import Callable, Mapping
from typing import Self

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms.layout import Layout
from kotokura.etl.tables.columns import Table
from kotokura.warehouse import Warehouse

# The values of the column `known_by`, which says what identifies a row's subject. An account is a
# worker id, an address or a student number.
KNOWN_BY = pl.Enum(["id", "name", "account", "answers"])
# The roles of the columns that can identify people in a file with no subject column.
ROLES = ("worker", "address", "student_number", "name", "response_id", "number")

_DIGITS = 12
_PERSONAL = re.compile(f"P-[0-9a-f]{{{_DIGITS}}}")
_ANONYMOUS = re.compile(f"A-[0-9a-f]{{{_DIGITS}}}(-[0-9]+)?")
# Anything with a digit and no @, a single letter, or nothing.
_ID = re.compile(r"[^@]*\d[^@]*|[A-Za-z]|")
# In this order: an address, an id from Mechanical Turk, Prolific or Qualtrics, or a UUID.
_ACCOUNT = re.compile(
    r".+@.+|A(?=.*\d[A-Z])[A-Z0-9]{8,}|(?=.*[a-fA-F])[0-9a-fA-F]{24,}|R_\w{12,}"
    r"|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
_SERIAL = r"^\s*\d{1,4}\s*$"
# What a cell holds when no id or name was given, for example in the preview of a survey.
_PLACEHOLDER = (
    r"(?i)^\s*(null|none|undefined|n/?a|anonymous|匿名(希望)?|なし|同上|[-ー]+|-99+|\$?\{.*\})\s*$"
)
_SPACE_BESIDE_NON_ASCII = re.compile(r"(?<![ -~]) | (?![ -~])")


def is_personal(subject: str) -> bool:
    return bool(_PERSONAL.fullmatch(subject))


def is_anonymous(subject: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(subject))


def telling(roles: Mapping[int, str], people: Mapping[int, str]) -> dict[int, str]:
    """Which of the columns about `people` help to identify subjects. Both map places to roles.

    If the file has a subject column, only a worker id is used besides it.
    """
    has_subject = "subject" in roles.values()
    return {
        place: role
        for place, role in people.items()
        if place not in roles and (role == "worker" or not has_subject)
    }


def columns(table: Table, layout: Layout) -> dict[str, pl.Expr]:
    """`subject` and `known_by` for each row, from the most reliable column that is filled in."""
    labels, kinds = [], []
    for group, known_by in _identifiers(table, layout):
        for label in group:
            labels.append(label)
            kinds.append(pl.when(label.is_not_null()).then(pl.lit(known_by, KNOWN_BY)))
    if not labels:
        return {}
    return {"subject": pl.coalesce(labels), "known_by": pl.coalesce(kinds)}


def _identifiers(table: Table, layout: Layout) -> list[tuple[list[pl.Expr], str]]:
    """Groups of cells that can identify a subject, best first, each with its `known_by`."""

    def cells(role: str) -> list[pl.Expr]:
        found = map(table.label, layout.places(role))
        return [pl.when(~cell.str.contains(_PLACEHOLDER)).then(cell) for cell in found]

    def unless_serial(role: str) -> list[pl.Expr]:
        return [pl.when(~cell.str.contains(_SERIAL)).then(cell) for cell in cells(role)]

    def containing(pattern: str, role: str) -> list[pl.Expr]:
        return [pl.when(cell.str.contains(pattern)).then(cell) for cell in cells(role)]

    ids, names = [], []
    if id_parts := _subject_cells(table, layout):
        ids = [pl.concat_str(id_parts, separator="-")]
    if name_parts := cells("name"):
        names = [pl.concat_str(name_parts, separator=" ", ignore_nulls=True).replace("", None)]
    return [
        (unless_serial("worker"), "account"),
        (ids, "id"),
        (containing("[@＠]", "address") + containing(r"\d", "student_number"), "account"),
        (names, "name"),
        # A long ID may be personal, such as a student number, so it is coded like a name.
        (unless_serial("number") + cells("response_id"), "name"),
        (cells("worker") + cells("number"), "id"),
    ]


def _subject_cells(table: Table, layout: Layout) -> list[pl.Expr]:
    places = layout.places("subject")
    if not table.has_missing:
        return [table.label(place) for place in places]
    return [pl.when(~table.is_missing(place)).then(table.label(place)) for place in places]


def required(table: Table, layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """`settled` rows of a table with one answer per row. Every row needs a subject, or none."""
    if "subject" not in rows.columns:
        return rows
    if rows["subject"].null_count() == len(rows) and not layout.places("subject"):
        return rows.drop("subject", "known_by")
    table.refuse_blanks(rows, "subject")
    table.refuse(rows, pl.col("subject") == "同上", "the subject is 同上. Write the id, or 〃")
    return settled(rows)


def settled(rows: pl.DataFrame, first_line: pl.Expr | str = "line") -> pl.DataFrame:
    """The rows with one spelling for each subject, and with its kind of label in `known_by`.

    `Ann  Lee` and `ann lee` both become `ann lee`. Even in a column of ids, that is known by
    "name", and `ann@example.org` by "account", so that both get a code later. `S03` stays an "id".

    A row with no subject is known by "answers", and is labelled with its `first_line`, as in
    `line 7`. Rows with the same label are one anonymous subject.
    """
    if "subject" not in rows.columns:
        rows = rows.with_columns(subject=pl.lit(None, pl.String), known_by=pl.lit("id", KNOWN_BY))
    found = rows.select("subject", "known_by").drop_nulls().unique().rows()
    accounts = [each for each, _ in found if _ACCOUNT.fullmatch(_trimmed(each))]
    names = {each for each, known_by in found if known_by != "id" or _is_name(_trimmed(each))}
    spellings = {each: _spelling(each) if each in names else _trimmed(each) for each, _ in found}
    subject = pl.col("subject")
    known_by = (
        pl.when(subject.is_null())
        .then(pl.lit("answers", KNOWN_BY))
        .when(subject.is_in(accounts))
        .then(pl.lit("account", KNOWN_BY))
        .when(subject.is_in(list(names)), pl.col("known_by") == "id")
        .then(pl.lit("name", KNOWN_BY))
        .otherwise("known_by")
    )
    spelled = subject.replace(spellings).fill_null(pl.format("line {}", first_line))
    return rows.with_columns(subject=spelled, known_by=known_by)


def _trimmed(subject: str) -> str:
    return unicodedata.normalize("NFKC", subject).strip()


def _is_name(subject: str) -> bool:
    """Whether a subject must be replaced by a code: it is an account, or unlike an id."""
    if is_personal(subject) or is_anonymous(subject):
        return False
    return bool(_ACCOUNT.fullmatch(subject)) or not _ID.fullmatch(subject)


def _spelling(name: str) -> str:
    """One form for each name: `山田 太郎` becomes `山田太郎`, and `Ann  Lee` becomes `ann lee`."""
    single_spaced = " ".join(match_key(name).split())
    return _SPACE_BESIDE_NON_ASCII.sub("", single_spaced)


class Codes:
    """Makes the codes of one study.

    A study has no secret until its first name needs a code. `keep` is then called to store it.
    """

    def __init__(self, secret: str | None, keep: Callable[[str], None] = lambda _: None) -> None:
        self._secret = secret
        self._keep = keep

    @classmethod
    def of_study(cls, warehouse: Warehouse, study_id: int) -> Self:
        def keep(secret: str) -> None:
            warehouse.insert("study_secrets", study_id, pl.DataFrame({"secret": [secret]}))

        secret = warehouse.value("SELECT secret FROM study_secrets WHERE step_id = ?", [study_id])
        return cls(secret, keep)

    def of(self, name: str) -> str:
        if self._secret is None:
            self._secret = secrets.token_hex(32)
            self._keep(self._secret)
        digest = hmac.digest(self._secret.encode(), _spelling(name).encode(), "sha256")
        return f"P-{digest.hex()[:_DIGITS]}"

    def as_stored_now(self, subject: str) -> str:
        """What the present rules would store for a subject. Older rules stored names uncoded."""
        return self.of(subject) if _is_name(subject) else subject

    def meant_by(self, typed: str) -> list[str]:
        """The subjects that a user may mean by an id, a code, a name or an address."""
        meant = [typed, _trimmed(typed)]
        if self._secret:
            meant.append(self.of(typed))
        return meant

    def applied(self, rows: pl.DataFrame, answer: str) -> pl.DataFrame:
        """Replaces the subjects of `settled` rows with their codes. Ids stay as they are.

        `answer` names the column that is null where a question was left blank.
        """
        if (rows["known_by"] == "id").all():
            return rows.drop("known_by")
        known_by = pl.col("known_by")
        is_named = known_by.is_in(["name", "account"])
        names = rows.select(pl.col("subject").filter(is_named).unique()).to_series()
        named = pl.col("subject").replace({name: self.of(name) for name in names})
        is_unnamed = known_by == "answers"
        unnamed, codes = _codes_from_answers(rows.filter(is_unnamed), answer)
        anonymous = pl.col("subject").replace(unnamed, codes)
        subject = (
            pl.when(is_named).then(named).when(is_unnamed).then(anonymous).otherwise("subject")
        )
        return rows.with_columns(subject=subject).drop("known_by")


def _codes_from_answers(rows: pl.DataFrame, answer: str) -> tuple[pl.Series, pl.Series]:
    """The subjects and their codes. If answers are identical, later codes end in -2, -3 and so on.

    Blanks do not affect a code, unless the subject gave no answer at all.
    """
    # `answer` may be target_key itself, which must not be taken twice.
    parts = dict.fromkeys(["relation", "stimulus_key", "target_key", answer])
    is_answer = pl.col(answer).is_not_null()
    gave_no_answer = ~is_answer.any().over("subject")
    people = (
        rows.filter(is_answer | gave_no_answer)
        .select("subject", text=pl.concat_str(*parts, separator="\t", ignore_nulls=True))
        .group_by("subject", maintain_order=True)
        .agg(pl.col("text").sort().str.join("\n"))
    )
    texts = people["text"].unique()
    digests = [f"A-{hashlib.sha256(text.encode()).hexdigest()[:_DIGITS]}" for text in texts]
    people = people.select(
        "subject", code=pl.col("text").replace(texts, pl.Series(digests, dtype=pl.String))
    ).with_columns(number=pl.int_range(1, pl.len() + 1).over("code"))
    code = pl.when(number=1).then("code").otherwise(pl.format("{}-{}", "code", "number"))
    return people["subject"], people.select(code).to_series()
