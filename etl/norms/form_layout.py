"""The layout of a form: a row per subject, and a column per question.

Only the columns that ask about known stimuli are stored. With the setting `wide`, every column that
is not about the subject is taken for a stimulus instead.
"""

import re
from collections.abc import Collection, Sequence
from itertools import groupby

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import namesakes, numbering, personal, prompts, subjects
from kotokura.etl.norms.layout import Layout, Question, columns_of
from kotokura.etl.norms.platforms import Headers
from kotokura.etl.norms.questions import Finder
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.norms.stimuli import Words
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.roles import header_key
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import FILE, HEADER, option
from kotokura.warehouse.errors import listed

_EMAIL = r"^\s*[\w.+-]+@[\w-]+\.[\w.-]+\s*$"
# A header such as Q12, which numbers a question but does not name its stimulus.
_QUESTION_CODE = re.compile(r"(?i)(Q|QID|V|問|質問|item|question)[ _]?\d[\d_.#]*")
# Headers that name a subject's column, and are ordinary words as well.
_ALSO_WORDS = re.compile("subject|participant|rater|respondent|worker|被験者|参加者|回答者|評定者")


def layout_of(table: Table, headers: Headers, settings: NormSettings, known: Words) -> Layout:
    if not table.header:
        raise table.header_error("one row per subject needs a header of questions")
    return _Form(table, headers, settings, known).layout()


class _Form:
    """Works out the layout of one form.

    The candidates are the columns that may be questions. They are those that neither the user nor
    the platform has given another purpose, and those that the user wants kept.
    """

    def __init__(self, table: Table, headers: Headers, settings: NormSettings, known: Words):
        self._table = table
        self._headers = headers
        self._settings = settings
        self._known = known
        self._is_wide = settings.wide and not settings.stimuli
        self._as_pair = "judgment" in table.roles
        self._chosen = {place: role for role, place in table.chosen}
        self._is_subject_chosen = "subject" in self._chosen.values()
        self._kept = self._named(settings.keep_columns)
        self._ignored = self._named(settings.ignore_columns)
        taken = {*self._chosen, *self._ignored, *headers.fixed} - self._kept
        self._candidates = {
            place: text for place, text in enumerate(headers.texts) if place not in taken
        }

    def _named(self, names: Collection[str]) -> set[int]:
        """The columns that a user means, by a position, a question's text or a Qualtrics tag."""
        places: set[int] = set()
        for name in names:
            texts = enumerate(self._headers.texts)
            found = [place for place, text in texts if header_key(text) == header_key(name)]
            if name.isdecimal() or not found:
                found = self._table.named(name)
            places.update(found)
        return places

    def layout(self) -> Layout:
        table, headers = self._table, self._headers
        if set(self._chosen.values()) - {"subject", "relation"}:
            raise table.lacks("stimulus")
        questions = self._wide_questions() if self._is_wide else self._known_questions()
        if not questions:
            raise self._no_questions_error()
        if not self._settings.questions:
            namesakes.refuse_extra(table, headers.texts, questions, self._kept)
        roles = self._other_roles(questions) | dict.fromkeys(questions, "answer")
        times = _timed_questions(questions, headers.times)
        roles |= dict.fromkeys(times, "response_time")
        columns = columns_of(headers.texts, roles, times | questions)
        time_unit = "s" if times else None
        return Layout(headers.format, "subject", table.header_line, columns, time_unit)

    def _find(self, places: Collection[int], known: Words | None) -> dict[int, Question]:
        texts = {place: self._question_text(place) for place in places}
        return Finder(self._table, self._settings, known, texts, as_pair=self._as_pair).questions()

    def _question_text(self, place: int) -> str:
        """The header, or its Qualtrics tag if that is a stimulus and the header quotes no word."""
        text = self._candidates[place]
        if not self._headers.tags or prompts.has_quotes(text):
            return text
        tag = self._headers.tags[place]
        is_stimulus = match_key(numbering.split(tag).text) in self._known.stimuli
        return tag if is_stimulus and not personal.is_about_person(tag) else text

    def _known_questions(self) -> dict[int, Question]:
        """The columns that ask about a known stimulus, and those that the user wants kept."""
        table, known = self._table, self._known
        if not known.stimuli:
            return self._find(self._candidates, None) if self._settings.questions else {}
        email_shares = table.shares(self._candidates, _EMAIL)
        places = [place for place, share in email_shares.items() if share <= 0.5]
        questions = self._find(places, known)
        asked = {question.stimulus for question in questions.values()}
        if absent := [word for word in known.stimuli.values() if word not in asked]:
            # The list was not made for this form, so a column such as 名前 may be personal.
            namesakes.refuse_outer(table, self._headers.texts, questions, self._kept)
            if questions and self._settings.stimuli:
                table.notes.append(f"Stimuli that no column asks about: {listed(absent)}.")
        if self._kept:
            questions = self._find(self._kept, None) | questions
        return questions

    def _wide_questions(self) -> dict[int, Question]:
        """With `wide`, every column is a question unless it is about the subject."""
        self._refuse_row_per_stimulus()
        left_out = self._non_questions() - self._kept
        places = self._candidates.keys() - left_out
        first_question = min(places, default=self._table.width)
        places |= self._stimuli_among(left_out, first_question)
        questions = self._find(places, None)
        if not self._settings.questions:
            self._refuse_unclear(places, questions)
        return questions

    def _refuse_row_per_stimulus(self) -> None:
        table = self._table
        if table.keys[0] in ("stimulus", "cue", "刺激語") and 0 not in self._kept:
            raise table.header_error(
                f"the first column is headed {table.header[0]}, so a row is no subject. Leave out"
                f" {option(wide=True)}; if each further column is a subject, head them S1, S2 and"
                f" so on. If that word is a stimulus, add {option(keep_column=['1'])}"
            )

    def _non_questions(self) -> set[int]:
        """The candidates that seem to be about the subject, or to hold the relation."""
        email_shares = self._table.shares(self._candidates, _EMAIL)
        subject_places = self._table.headed("subject")
        places = {
            place
            for place, text in self._candidates.items()
            if email_shares[place] > 0 or personal.is_about_person(text) or place in subject_places
        }
        return places.union(self._relation_columns(self._candidates))

    def _refuse_unclear(self, places: Collection[int], questions: Collection[int]) -> None:
        """With `wide`, each of these columns must name its stimulus, or be entirely blank."""
        table = self._table
        for place in sorted(places):
            text = self._candidates[place]
            if not text:
                if table.rows.select(table.cell(place).is_not_null().any()).item():
                    raise table.header_error(f"column {place + 1} has answers, but no header")
            elif place not in questions or _QUESTION_CODE.fullmatch(text.strip()):
                raise self._unclear_header_error(place, questions)

    def _unclear_header_error(self, place: int, questions: Collection[int]) -> KotokuraError:
        wanted = "a pair, such as 猫 - 犬" if self._as_pair else "a stimulus"
        advice = f"List the stimuli in {option(stimuli=FILE)}"
        if set(questions) - {place}:
            advice += f", or leave the column out with {option(ignore_column=[str(place + 1)])}"
        return self._table.header_error(
            f"the header {self._candidates[place]} does not plainly name {wanted}. {advice}"
        )

    def _stimuli_among(self, left_out: set[int], first_question: int) -> set[int]:
        """The columns of `left_out` that are stimuli after all, in a form read with `wide`.

        A column headed `participant` may say who answered, or hold responses to that word.

        - If the user chose another column as the subject's, `participant` is a stimulus.
        - In `participant,cat,dog`, it says who answered, so it is not returned.
        - In `cat,participant,dog`, or if the form also has a column such as `id` or `rater`, it
          could be either. The error asks the user to decide.
        """
        table = self._table
        ambiguous = self._ambiguous_columns(left_out, first_question)
        if self._is_subject_chosen:
            return set(ambiguous)
        could_be_another_column = len(ambiguous) > 1 or "id" in table.keys
        for place in ambiguous:
            if place > first_question or could_be_another_column:
                header = table.header[place]
                raise table.header_error(
                    f"{header} could be the subject or a stimulus. Add"
                    f" {option(column={'subject': place + 1})} or {option(keep_column=[header])}"
                )
        return set()

    def _ambiguous_columns(self, among: set[int], first_question: int) -> list[int]:
        """The columns whose header may name the subject or a word, and that do not hold ids."""
        ambiguous = []
        for place in sorted(among):
            key = self._table.keys[place]
            is_late_name = key in ("name", "名前") and place > first_question
            if is_late_name or _ALSO_WORDS.fullmatch(key):
                ambiguous.append(place)
        id_shares = self._table.shares(ambiguous, r"[\d@]")
        return [place for place in ambiguous if id_shares[place] <= 0.5]

    def _relation_columns(self, among: Collection[int]) -> list[int]:
        """The columns that hold the relation.

        If the user gave a relation, a column 関係 with other values holds responses to that word.
        """
        table = self._table
        found = [place for place in table.headed("relation") if place in among]
        if not self._settings.relation:
            return found
        given = {match_key(self._settings.relation)}
        return [place for place in found if set(map(match_key, table.values(place))) == given]

    def _no_questions_error(self) -> KotokuraError:
        cause = "nothing says which columns are stimuli"
        advice = (
            f"If a row is one subject, list the stimuli in {option(stimuli=FILE)}, or add"
            f" {option(wide=True)} if every column that is not about the subject is one."
        )
        if self._is_wide or self._settings.stimuli:
            asked = "one pair, as 猫 - 犬 does" if self._as_pair else "one stimulus"
            cause = f"no column asks about a stimulus of {self._settings.stimuli or 'any kind'}"
            advice = f"A form needs a single header row, in which each question names {asked}."
        elif self._known.stimuli:
            cause = "no column asks about a stimulus of the study"
        if self._headers.format == "table":
            advice += (
                " If a row is one answer, name its columns with"
                f" {option(column={'stimulus': HEADER})} and {option(column={'target': HEADER})}."
            )
        columns = self._table.columns(list(self._candidates.values()))
        return KotokuraError(f"{self._table.path}: {cause}. {columns} {advice}")

    def _other_roles(self, questions: Collection[int]) -> dict[int, str]:
        """The roles of the columns that are not questions."""
        table, headers = self._table, self._headers
        fixed = {place: role for place, role in headers.fixed.items() if place not in self._ignored}
        unread = {place: text for place, text in self._candidates.items() if place not in questions}
        unread |= {place: headers.texts[place] for place in fixed if fixed[place] == "embedded"}
        roles = dict(self._chosen)
        headed = {
            "subject": [place for place in table.headed("subject") if place in unread],
            "relation": self._relation_columns(unread),
        }
        for role, places in headed.items():
            if places and role not in roles.values():
                roles[table.only(role, places)] = role
        roles |= {place: role for place, role in fixed.items() if role in ("status", "finished")}
        if not self._is_subject_chosen:
            roles |= subjects.telling(roles, self._identities(unread, fixed))
        return roles

    def _identities(self, unread: dict[int, str], fixed: dict[int, str | None]) -> dict[int, str]:
        """The roles of the columns that tell people apart. Each line overrides those above it."""
        table = self._table
        roles = {place: "number" for place in unread if table.keys[place] == "id"}
        roles |= personal.identities({place: table.header[place] for place in unread})
        roles |= personal.identities(unread)
        roles |= {place: role for place, role in fixed.items() if role in subjects.ROLES}
        return roles


def _timed_questions(
    questions: dict[int, Question], time_places: Sequence[int]
) -> dict[int, Question]:
    """The question that each column of page times belongs to.

    A page's time is the time of one question only if questions and times alternate all through the
    form. Each time may come after its question, or each before it.
    """
    asked = {place: question.without_number() for place, question in questions.items()}
    first, last = min(asked), max(asked)
    before = [place for place in time_places if place < first]
    between = [place for place in time_places if first < place < last]
    after = [place for place in time_places if place > last]
    for times in (between + after[:1], before[-1:] + between):
        # Adjacent columns of one question form a run. A run of times has None for its question.
        runs = [question for question, _ in groupby(sorted([*asked, *times]), asked.get)]
        pages = [question for question in runs if question is not None]
        do_alternate = len(pages) == len(times) and len(runs) == len(pages) + len(times)
        if do_alternate:
            return dict(zip(times, pages, strict=True))
    return {}
