"""Who gave each row of a file. That never depends on the other rows, or on their order.

An id such as S03 is stored as it is. A name or an address becomes a code such as P-3f9a0c51d2e7,
keyed by a secret of the study's. Someone whom nothing identifies gets a code made from their
answers, such as A-77b1e04c9a35.
"""

import hashlib
import hmac
import re
import secrets
import unicodedata
from collections.abc import Collection

import polars as pl

from kotokura.etl.keys import match_key
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.roles import header_key
from kotokura.warehouse import Warehouse

# What the column `known_by` says of a row's subject.
KNOWN_BY = pl.Enum(["id", "name", "answers"])

_DIGITS = 12
_PERSONAL = re.compile(f"P-[0-9a-f]{{{_DIGITS}}}")
_ANONYMOUS = re.compile(f"A-[0-9a-f]{{{_DIGITS}}}(-[0-9]+)?")
_ID = re.compile(r"[^@]*\d[^@]*|[A-Za-z]|")

# Headers of the columns that say who someone is, where there is no column for the subject.
_ADDRESS = re.compile(
    'e?mail(address)?|username|e?メール|ユーザー名|[^「『"]*(メールアドレス|youre?mail).*'
)
_STUDENT_NUMBER = re.compile('[^「『"]*学籍番号.*')
NAME = re.compile(
    "(full|first|given|last|family|sur|nick|participant|subject|student)?name|名前([(].*[)])?"
    '|[^「『"]*(お名前|氏名|your(full|first|last)?name).*'
)


def is_personal(subject: str) -> bool:
    return bool(_PERSONAL.fullmatch(subject))


def is_anonymous(subject: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(subject))


def columns(table: Table, among: Collection[int]) -> dict[str, pl.Expr]:
    """`subject` and `known_by` for each row; nothing if no column identifies people.

    The subject's own column decides. Else it is the first that is filled in of an address, a
    student number, a name and a form's running number, at the places `among`.
    """
    if "subject" in table.places:
        return {"subject": table.cell(table.places["subject"]), "known_by": pl.lit("id", KNOWN_BY)}

    def cells(header: re.Pattern[str]) -> list[pl.Expr]:
        return [table.cell(at) for at in among if header.fullmatch(header_key(table.header[at]))]

    # Microsoft Forms writes "anonymous" for a missing address.
    private: list[pl.Expr] = [
        pl.when(cell.str.contains("[@＠]")).then(cell) for cell in cells(_ADDRESS)
    ]
    private += cells(_STUDENT_NUMBER)
    if parts := cells(NAME):
        private.append(pl.concat_str(parts, separator=" ", ignore_nulls=True).replace("", None))
    numbers = cells(re.compile("id"))[:1]
    # A longer ID may be a student number or the like.
    private += [pl.when(~cell.str.contains(r"^\s*\d{1,5}\s*$")).then(cell) for cell in numbers]
    if not private:
        return {}
    is_named = pl.coalesce(private).is_not_null()
    known_by = pl.when(is_named).then(pl.lit("name", KNOWN_BY)).otherwise(pl.lit("id", KNOWN_BY))
    return {"subject": pl.coalesce(*private, *numbers), "known_by": known_by}


def settled(rows: pl.DataFrame) -> pl.DataFrame:
    """With one spelling for each subject. A row without one is a subject of its own."""
    if "subject" not in rows.columns:
        rows = rows.with_columns(subject=pl.lit(None, pl.String), known_by=pl.lit("id", KNOWN_BY))
    found = rows.select("subject", "known_by").drop_nulls().unique().rows()
    names = {each for each, known_by in found if known_by == "name" or _is_name(_trimmed(each))}
    spellings = {each: _spelling(each) if each in names else _trimmed(each) for each, _ in found}
    subject = pl.col("subject")
    known_by = (
        pl.when(subject.is_null())
        .then(pl.lit("answers", KNOWN_BY))
        .when(subject.is_in(list(names)))
        .then(pl.lit("name", KNOWN_BY))
        .otherwise("known_by")
    )
    spelled = subject.replace(spellings).fill_null(pl.format("line {}", "line"))
    return rows.with_columns(subject=spelled, known_by=known_by)


def _trimmed(subject: str) -> str:
    return unicodedata.normalize("NFKC", subject).strip()


def _is_name(subject: str) -> bool:
    """An id has a digit and no @, or is one letter."""
    return not (_ID.fullmatch(subject) or is_personal(subject) or is_anonymous(subject))


def _spelling(name: str) -> str:
    """山田 太郎 is 山田太郎, and Ann  Lee is ann lee."""
    return re.sub(r"(?<![ -~]) | (?![ -~])", "", " ".join(match_key(name).split()))


class Codes:
    """The codes of one study. Its secret is made when the first name is stored."""

    def __init__(self, warehouse: Warehouse, study_id: int) -> None:
        self._warehouse, self._study_id = warehouse, study_id
        self._secret: str | None = warehouse.value(
            "SELECT secret FROM study_secrets WHERE step_id = ?", [study_id]
        )

    def of(self, name: str) -> str:
        if self._secret is None:
            self._secret = secrets.token_hex(32)
            row = pl.DataFrame({"secret": [self._secret]})
            self._warehouse.insert("study_secrets", self._study_id, row)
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
        names = rows.select(pl.col("subject").filter(known_by == "name").unique()).to_series()
        named = pl.col("subject").replace({name: self.of(name) for name in names})
        anonymous = pl.col("subject").replace(
            *_codes_from_answers(rows.filter(known_by == "answers"), answer)
        )
        subject = (
            pl.when(known_by == "name")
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
