"""The layout of a form: a row per subject, and a column per question.

Only known stimuli are stored, unless `--wide` says that the other columns are stimuli.
"""

import re
from collections.abc import Collection
from itertools import groupby
from shlex import quote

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
from kotokura.warehouse.errors import listed

_EMAIL = r"^\s*[\w.+-]+@[\w-]+\.[\w.-]+\s*$"
_CODE = re.compile(r"(?i)(Q|QID|V|問|質問|item|question)[ _]?\d[\d_.#]*")
# Headers that name a subject's column, and are ordinary words as well.
_ALSO_WORDS = re.compile("subject|participant|rater|respondent|worker|被験者|参加者|回答者|評定者")


def layout_of(table: Table, headers: Headers, settings: NormSettings, known: Words) -> Layout:
    if not table.header:
        raise table.error(table.header_line, "one row per subject needs a header of questions")
    return _Form(table, headers, settings, known).layout()


class _Form:
    def __init__(self, table: Table, headers: Headers, settings: NormSettings, known: Words):
        self._table, self._headers, self._settings, self._known = table, headers, settings, known
        self._is_wide = settings.wide and not settings.stimuli
        self._as_pair = "judgment" in table.roles
        self._chosen = {at: role for role, at in table.chosen}
        self._kept = self._named(settings.keep_columns)
        self._ignored = self._named(settings.ignore_columns)
        closed = {*self._chosen, *self._ignored, *headers.fixed} - self._kept
        self._open = {at: text for at, text in enumerate(headers.texts) if at not in closed}

    def _named(self, names: Collection[str]) -> set[int]:
        places: set[int] = set()
        for name in names:
            texts = enumerate(self._headers.texts)
            found = [at for at, text in texts if header_key(text) == header_key(name)]
            places.update(found if found and not name.isdecimal() else self._table.named(name))
        return places

    def layout(self) -> Layout:
        table, headers = self._table, self._headers
        if set(self._chosen.values()) - {"subject", "relation"}:
            raise table.lacks("stimulus")
        questions = self._vouched_questions() if self._is_wide else self._known_questions()
        if not questions:
            raise self._no_questions()
        if not self._settings.questions:
            namesakes.refuse_extra(table, headers.texts, questions, self._kept)
        roles = self._other_roles(questions) | dict.fromkeys(questions, "answer")
        times = self._times(questions)
        roles |= dict.fromkeys(times, "response_time")
        columns = columns_of(headers.texts, roles, times | questions)
        return Layout(headers.format, "subject", table.header_line, columns, "s" if times else None)

    def _error(self, cause: str) -> KotokuraError:
        return self._table.error(self._table.header_line, cause)

    def _find(self, places: Collection[int], known: Words | None) -> dict[int, Question]:
        texts = {at: self._text(at) for at in places}
        return Finder(self._table, self._settings, known, texts, as_pair=self._as_pair).questions()

    def _text(self, at: int) -> str:
        """A Qualtrics tag stands for the question if it is the stimulus."""
        text = self._open[at]
        if not self._headers.tags or prompts.has_quotes(text):
            return text
        tag = self._headers.tags[at]
        is_stimulus = match_key(numbering.split(tag).text) in self._known.stimuli
        return tag if is_stimulus and not personal.is_about_person(tag) else text

    def _known_questions(self) -> dict[int, Question]:
        table, known = self._table, self._known
        if not known.stimuli:
            return self._find(self._open, None) if self._settings.questions else {}
        addresses = table.shares(self._open, _EMAIL)
        questions = self._find([at for at in self._open if addresses[at] <= 0.5], known)
        asked = {each.stimulus for each in questions.values()}
        if absent := [word for word in known.stimuli.values() if word not in asked]:
            # The list is not this form's own, so it does not vouch for a column such as 名前.
            namesakes.refuse_outer(table, self._headers.texts, questions, self._kept)
            if questions and self._settings.stimuli:
                table.notes.append(f"Stimuli that no column asks about: {listed(absent)}.")
        return self._find(self._kept, None) | questions if self._kept else questions

    def _vouched_questions(self) -> dict[int, Question]:
        table = self._table
        if table.keys[0] in ("stimulus", "cue", "刺激語") and 0 not in self._kept:
            raise self._error(
                f"the first column is headed {table.header[0]}, so a row is no subject. Leave out"
                " --wide; if each further column is a subject, head them S1, S2 and so on. If that"
                " word is a stimulus, add --keep-column 1"
            )
        addresses = table.shares(self._open, _EMAIL)
        others = {
            at
            for at, text in self._open.items()
            if addresses[at] or personal.is_about_person(text) or at in table.headed("subject")
        }
        others.update(self._relation_columns(self._open))
        places = self._open.keys() - (others - self._kept)
        places |= self._words_among(others - self._kept, min(places, default=table.width))
        questions = self._find(places, None)
        if not self._settings.questions:
            self._refuse_unclear(places, questions)
        return questions

    def _refuse_unclear(self, places: Collection[int], questions: Collection[int]) -> None:
        """Under `--wide`, each of these columns must name its stimulus."""
        table = self._table
        for at in sorted(places):
            text = self._open[at]
            if not text and table.rows.select(table.cell(at).is_not_null().any()).item():
                raise self._error(f"column {at + 1} has answers, but no header")
            if text and (at not in questions or _CODE.fullmatch(text.strip())):
                wanted = "a pair, such as 猫 - 犬" if self._as_pair else "a stimulus"
                advice = "List the stimuli in --stimuli FILE"
                if set(questions) - {at}:
                    advice += f", or leave the column out with --ignore-column {at + 1}"
                raise self._error(f"the header {text} does not plainly name {wanted}. {advice}")

    def _words_among(self, others: set[int], first_question: int) -> set[int]:
        """Under `--wide`, the columns headed like the subject's that are stimuli."""
        table = self._table
        doubtful = [
            at
            for at in sorted(others)
            if _ALSO_WORDS.fullmatch(table.keys[at])
            or (table.keys[at] in ("name", "名前") and at > first_question)
        ]
        ids = table.shares(doubtful, r"[\d@]")
        doubtful = [at for at in doubtful if ids[at] <= 0.5]
        if "subject" in self._chosen.values():
            return set(doubtful)
        for at in doubtful:
            if at > first_question or len(doubtful) > 1 or "id" in table.keys:
                raise self._error(
                    f"{table.header[at]} could be the subject or a stimulus. Add --column"
                    f" subject={at + 1} or --keep-column {quote(table.header[at])}"
                )
        return set()

    def _relation_columns(self, among: Collection[int]) -> list[int]:
        """With --relation, a column 関係 that says something else is about that word."""
        table, given = self._table, self._settings.relation
        found = [at for at in table.headed("relation") if at in among]
        if not given:
            return found
        return [at for at in found if set(map(match_key, table.values(at))) == {match_key(given)}]

    def _no_questions(self) -> KotokuraError:
        table, texts = self._table, self._headers.texts
        cause = "nothing says which columns are stimuli"
        advice = (
            "If a row is one subject, list the stimuli in --stimuli FILE, or add --wide if every"
            " column that is not about the subject is one."
        )
        asked = "one pair, as 猫 - 犬 does" if self._as_pair else "one stimulus"
        if self._is_wide or self._settings.stimuli:
            cause = f"no column asks about a stimulus of {self._settings.stimuli or 'any kind'}"
            advice = f"A form needs a single header row, in which each question names {asked}."
        elif self._known.stimuli:
            cause = "no column asks about a stimulus of the study"
        if self._headers.format == "table":
            advice += (
                " If a row is one answer, name its columns with --column stimulus=HEADER and"
                " --column target=HEADER."
            )
        shown = table.columns([text for at, text in enumerate(texts) if at in self._open])
        return KotokuraError(f"{table.path}: {cause}. {shown} {advice}")

    def _other_roles(self, questions: Collection[int]) -> dict[int, str]:
        table, headers = self._table, self._headers
        fixed = {at: role for at, role in headers.fixed.items() if at not in self._ignored}
        unread = {at: text for at, text in self._open.items() if at not in questions}
        unread |= {at: headers.texts[at] for at, role in fixed.items() if role == "embedded"}
        roles = dict(self._chosen)
        named = {"subject": table.headed("subject"), "relation": self._relation_columns(unread)}
        for role, places in named.items():
            found = [at for at in places if at in unread]
            if found and role not in roles.values():
                roles[table.only(role, found)] = role
        people = {at: "number" for at in unread if table.keys[at] == "id"}
        people |= personal.identities({at: table.header[at] for at in unread})
        people |= personal.identities(unread)
        people |= {at: role for at, role in fixed.items() if role in subjects.ROLES}
        roles |= {at: role for at, role in fixed.items() if role in ("status", "finished")}
        is_chosen = "subject" in self._chosen.values()
        return roles if is_chosen else roles | subjects.telling(roles, people)

    def _times(self, questions: dict[int, Question]) -> dict[int, Question]:
        """A page's time is a question's only where the two take turns all through the form."""
        asked = {at: question._replace(number=0) for at, question in questions.items()}
        first, last = min(asked), max(asked)
        before = [at for at in self._headers.times if at < first][-1:]
        after = [at for at in self._headers.times if at > last][:1]
        between = [at for at in self._headers.times if first < at < last]
        for times in ([*between, *after], [*before, *between]):
            runs = [list(run) for _, run in groupby(sorted([*asked, *times]), asked.get)]
            pages = [asked[run[0]] for run in runs if run[0] in asked]
            if len(runs) == 2 * len(times) == 2 * len(pages):
                return dict(zip(times, pages, strict=True))
        return {}
