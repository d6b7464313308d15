"""Who gave each row of a file. That never depends on the other rows, or on their order.

An id such as S03 is stored as it is. A name, an address or a worker id becomes a code such as
P-3f9a0c51d2e7, keyed by a secret of the study's. Someone whom nothing identifies gets a code made
from their answers, such as A-77b1e04c9a35.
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

# What the column `known_by` says of a row's subject. An account is a worker id or an address.
KNOWN_BY = pl.Enum(["id", "name", "account", "answers"])
# The roles of the columns that tell people apart, where there is none for the subject.
ROLES = ("worker", "address", "student_number", "name", "response_id", "number")

_DIGITS = 12
_PERSONAL = re.compile(f"P-[0-9a-f]{{{_DIGITS}}}")
_ANONYMOUS = re.compile(f"A-[0-9a-f]{{{_DIGITS}}}(-[0-9]+)?")
_ID = re.compile(r"[^@]*\d[^@]*|[A-Za-z]|")
# An address, or an id as Mechanical Turk, Prolific, Qualtrics or a UUID has it.
_ACCOUNT = re.compile(
    r".+@.+|A(?=.*\d[A-Z])[A-Z0-9]{8,}|(?=.*[a-fA-F])[0-9a-fA-F]{24,}|R_\w{12,}"
    r"|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)
_SERIAL = r"^\s*\d{1,4}\s*$"
# What stands in for an id or a name that nobody gave, as in a preview.
_PLACEHOLDER = (
    r"(?i)^\s*(null|none|undefined|n/?a|anonymous|匿名(希望)?|なし|同上|[-ー]+|-99+|\$?\{.*\})\s*$"
)


def is_personal(subject: str) -> bool:
    return bool(_PERSONAL.fullmatch(subject))


def is_anonymous(subject: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(subject))


def telling(roles: Mapping[int, str], people: Mapping[int, str]) -> dict[int, str]:
    """The columns about `people` that are used: beside the subject's own, only a worker id."""
    has_subject = "subject" in roles.values()
    return {
        at: role
        for at, role in people.items()
        if at not in roles and (role == "worker" or not has_subject)
    }


def columns(table: Table, layout: Layout) -> dict[str, pl.Expr]:
    """`subject` and `known_by` for each row, from the most telling column that is filled in."""

    def cells(role: str) -> list[pl.Expr]:
        found = map(table.label, layout.places(role))
        return [pl.when(~cell.str.contains(_PLACEHOLDER)).then(cell) for cell in found]

    def unless_serial(role: str) -> list[pl.Expr]:
        return [pl.when(~cell.str.contains(_SERIAL)).then(cell) for cell in cells(role)]

    addresses = [pl.when(cell.str.contains("[@＠]")).then(cell) for cell in cells("address")]
    numbers = [pl.when(cell.str.contains(r"\d")).then(cell) for cell in cells("student_number")]
    own = [table.label(at) for at in layout.places("subject")]
    if table.has_missing:
        missing = map(table.is_missing, layout.places("subject"))
        own = [pl.when(~is_na).then(cell) for cell, is_na in zip(own, missing, strict=True)]
    names = []
    if parts := cells("name"):
        names = [pl.concat_str(parts, separator=" ", ignore_nulls=True).replace("", None)]
    ranked = [
        (found, known_by)
        for group, known_by in (
            (unless_serial("worker"), "account"),
            ([pl.concat_str(own, separator="-")] if own else [], "id"),
            (addresses + numbers, "account"),
            (names, "name"),
            # A long ID may be a student number or the like.
            (unless_serial("number") + cells("response_id"), "name"),
            (cells("worker") + cells("number"), "id"),
        )
        for found in group
    ]
    if not ranked:
        return {}
    kinds = [pl.when(found.is_not_null()).then(pl.lit(each, KNOWN_BY)) for found, each in ranked]
    return {"subject": pl.coalesce(found for found, _ in ranked), "known_by": pl.coalesce(kinds)}


def required(table: Table, layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """Where a row is one answer, either every row says whose it is, or none does."""
    if "subject" not in rows.columns:
        return rows
    if rows["subject"].null_count() == len(rows) and not layout.places("subject"):
        return rows.drop("subject", "known_by")
    table.refuse_blanks(rows, "subject")
    table.refuse(rows, pl.col("subject") == "同上", "the subject is 同上. Write the id, or 〃")
    return settled(rows)


def settled(rows: pl.DataFrame, first_line: pl.Expr | str = "line") -> pl.DataFrame:
    """With one spelling for each subject. Rows without one are a subject for each `first_line`."""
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
    """An id has a digit or is one letter, and is no account."""
    if is_personal(subject) or is_anonymous(subject):
        return False
    return bool(_ACCOUNT.fullmatch(subject)) or not _ID.fullmatch(subject)


def _spelling(name: str) -> str:
    """山田 太郎 is 山田太郎, and Ann  Lee is ann lee."""
    return re.sub(r"(?<![ -~]) | (?![ -~])", "", " ".join(match_key(name).split()))


class Codes:
    """The codes of one study. Its secret is made when the first name is stored."""

    def __init__(self, secret: str | None, keep: Callable[[str], None] = lambda _: None) -> None:
        self._secret, self._keep = secret, keep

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
        """Older rules stored a name in the subject's column as it was."""
        return self.of(subject) if _is_name(subject) else subject

    def meant_by(self, typed: str) -> list[str]:
        """The subjects that a user may mean by an id, a code, a name or an address."""
        return [typed, _trimmed(typed), *([self.of(typed)] if self._secret else [])]

    def applied(self, rows: pl.DataFrame, answer: str) -> pl.DataFrame:
        """`settled` rows with their subjects as they are stored. `answer` is null for a blank."""
        if (rows["known_by"] == "id").all():
            return rows.drop("known_by")
        known_by = pl.col("known_by")
        is_named = known_by.is_in(["name", "account"])
        names = rows.select(pl.col("subject").filter(is_named).unique()).to_series()
        named = pl.col("subject").replace({name: self.of(name) for name in names})
        anonymous = pl.col("subject").replace(
            *_codes_from_answers(rows.filter(known_by == "answers"), answer)
        )
        subject = (
            pl.when(is_named)
            .then(named)
            .when(known_by == "answers")
            .then(anonymous)
            .otherwise("subject")
        )
        return rows.with_columns(subject=subject).drop("known_by")


def _codes_from_answers(rows: pl.DataFrame, answer: str) -> tuple[pl.Series, pl.Series]:
    """Subjects, and their codes. Those who answered alike are numbered."""
    parts = dict.fromkeys(["relation", "stimulus_key", "target_key", answer])
    is_answer = pl.col(answer).is_not_null()
    people = (
        rows.filter(is_answer | ~is_answer.any().over("subject"))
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
