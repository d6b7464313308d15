"""The layout of a table whose headers name roles. A row is an answer, a question or a pair."""

import re
from collections.abc import Collection

import polars as pl

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import personal, subjects
from kotokura.etl.norms.layout import Layout, Shape, columns_of
from kotokura.etl.norms.settings import WeightKind
from kotokura.etl.norms.stimuli import Stimuli
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.roles import NUMBERED_TARGET, header_key
from kotokura.warehouse.advice import option

# The roles that say how a judged pair was sampled.
DESIGN = ("stratum", "inclusion_probability")
_NUMBERED_TIME = re.compile("(?:rt|responsetime|反応時間)[0-9]+")
_ONE_SUBJECT = re.compile(
    "(?:subject|subj?|participant|rater|judge|[spj]|被験者|参加者|評定者)[0-9]+"
)
_GROUPING = re.compile(
    "list|group|task|condition|instruction|wave|リスト|グループ|群|課題|条件|教示"
)


def has_roles(table: Table, known: Stimuli) -> bool:
    """Whether the table has a column for the stimulus, and one for the answer or the subject."""
    chosen = dict(table.chosen)
    if "stimulus" in chosen:
        return True
    headed = table.headed("stimulus")
    others = [role for role in ("target", "judgment", "weight", "subject") if role in table.roles]
    has_other = any(role in chosen or table.headed(role) for role in others)
    if not headed:
        return False
    if _numbered_targets(table) or _subject_columns(table):
        return True
    if not has_other:
        return False
    with_roles = {place for role in table.roles for place in table.headed(role)}
    if len(with_roles) > len(table.header) / 2:
        return True
    return not _is_form_asking_about(table, headed[0], known)


def _is_form_asking_about(table: Table, place: int, known: Stimuli) -> bool:
    """A form may ask about the word 刺激 (stimulus), but then also about most other stimuli."""
    stimuli = known().stimuli
    asked = set(map(match_key, table.header)) & stimuli.keys()
    return table.keys[place] in asked and len(asked) > len(stimuli) / 2


def layout_of(table: Table, kind: WeightKind) -> Layout:
    if strengths := _swow_strengths(table, kind):
        return strengths
    design = [role for role in DESIGN if role in table.roles]
    if _has_weights(table, kind):
        places = table.assign(["stimulus", "target", "relation", "weight", "out_of", *design])
        return _layout(table, "table", "pair", _by_place(places))
    return _raw_layout(table, kind, design)


def _raw_layout(table: Table, kind: WeightKind, design: list[str]) -> Layout:
    """The layout of a table of single answers, and not of weights."""
    judged = ["target", "judgment"] if kind == "relevancy" else []
    roles = _by_place(table.assign(["stimulus", *judged, "relation", "subject", *design]))
    roles |= dict.fromkeys(_chosen_as(table, "subject"), "subject")
    if kind == "recollection":
        roles |= dict.fromkeys(_targets(table, roles), "target")
    answer_role = "judgment" if judged else "target"
    has_row_per_answer = answer_role in roles.values() or "subject" in roles.values()
    subject_columns = _subject_columns(table)
    if subject_columns and not has_row_per_answer:
        roles = dict.fromkeys(subject_columns, "answers") | roles
        return _layout(table, "table", "question", roles)
    roles |= subjects.telling(roles, _identities(table))
    roles |= _optional_roles(table, roles)
    _refuse_hidden_groups(table, roles)
    is_swow = {"participantid", "cue"} <= set(table.keys) and len(_numbered_targets(table)) == 3
    return _layout(table, "SWOW" if is_swow else "table", "answer", roles)


def _has_weights(table: Table, kind: WeightKind) -> bool:
    """If a file has both weights and raw answers, the weights are read only at the user's wish."""
    if _chosen_as(table, "weight"):
        return True
    if not table.headed("weight"):
        return False
    if kind == "relevancy":
        return "judgment" not in table.assign(["stimulus", "target", "judgment"])
    has_subjects = _chosen_as(table, "subject") or table.headed("subject")
    has_workers = "worker" in _identities(table).values()
    return not has_subjects and not has_workers


def _chosen_as(table: Table, role: str) -> list[int]:
    return [place for chosen_role, place in table.chosen if chosen_role == role]


def _identities(table: Table) -> dict[int, str]:
    return personal.identities(dict(enumerate(table.header)))


def _by_place(places: dict[str, int]) -> dict[int, str]:
    return {place: role for role, place in places.items()}


def _layout(table: Table, file_format: str, shape: Shape, roles: dict[int, str]) -> Layout:
    is_judged = "judgment" in table.roles
    needed = {
        "pair": ["target", "weight"],
        "answer": ["target", "judgment"] if is_judged else ["target"],
        "question": ["target"] if is_judged else [],
    }
    for role in ("stimulus", *needed[shape]):
        if role not in roles.values():
            raise table.lacks(role)
    columns = columns_of(table.header or [""] * table.width, roles)
    time_headers = [column.header for column in columns if column.role == "response_time"]
    time_unit = _time_unit(time_headers[0]) if time_headers else None
    header_line = table.header_line if table.header else None
    return Layout(file_format, shape, header_line, columns, time_unit)


def _time_unit(header: str) -> str | None:
    key = header_key(header)
    if re.search(r"(ms|msec|ミリ秒)\W?$", key):
        return "ms"
    if re.search(r"(sec|秒|[(\[]s)\W?$", key):
        return "s"
    return None


def _swow_strengths(table: Table, kind: WeightKind) -> Layout | None:
    """The layout of a table of strengths from the Small World of Words, or None for other tables.

    There, R1 or R123 is the count, and N is a number of responses and not of subjects.
    """
    counts = table.matching("r1|r123")
    if kind == "relevancy" or not counts or not {"cue", "response", "n"} <= set(table.keys):
        return None
    places = {"weight": counts[-1], "responses": table.keys.index("n")}
    places |= table.assign(["stimulus", "target", "relation", "out_of"])
    places |= dict(table.chosen)
    return _layout(table, "SWOW", "pair", _by_place(places))


def _numbered_targets(table: Table) -> list[int]:
    return table.matching(NUMBERED_TARGET)


def _subject_columns(table: Table) -> list[int]:
    """S1, S2 and so on, where a row is a question and each subject has a column."""
    found = table.matching(_ONE_SUBJECT)
    return found if len(found) > 1 else []


def _refuse_hidden_groups(table: Table, roles: dict[int, str]) -> None:
    """Refuses a subject who answers the same question under two lists, groups or tasks.

    That may be two people with the same id, or two relations. The user must say which.
    """
    subject_places = [place for place, role in roles.items() if role == "subject"]
    if not subject_places:
        return
    question_roles = ["subject", "relation", "stimulus"]
    if "judgment" in table.roles:
        question_roles.append("target")
    question = [table.label(place) for place, role in roles.items() if role in question_roles]
    groupings = [place for place in table.matching(_GROUPING) if place not in roles]
    for place in groupings:
        groups_per_question = table.cell(place).drop_nulls().n_unique().over(question)
        if table.rows.select(groups_per_question.max()).item() > 1:
            position = place + 1
            as_relation = option(column={"relation": position})
            as_subject = option(column={"subject": [position, subject_places[0] + 1]})
            raise table.header_error(
                f"a subject has the same question under several values of {table.header[place]}."
                f" Add {as_relation} if those are different tasks, {as_subject} if they are"
                f" different people, or {option(ignore_column=[str(position)])} to pool them"
            )


def _targets(table: Table, taken: Collection[int]) -> list[int]:
    """The columns of responses: those that the user chose, or else those with a known header."""
    places = _chosen_as(table, "target") or _headed_targets(table, taken)
    if not places:
        return []
    # People who have more responses go on writing to the right, in columns that have no header.
    used_width = min(len(table.header), table.rows.select(pl.max("width")).item())
    for place in range(max(places) + 1, used_width):
        if table.header[place] or place in taken:
            break
        places.append(place)
    return places


def _headed_targets(table: Table, taken: Collection[int]) -> list[int]:
    """The columns with a header such as `response`, and then R1, R2 and so on."""
    headed = [place for place in table.headed("target") if place not in taken]
    # Columns with the same header all hold responses. But if there are both `response` and
    # `target`, the target may be the expected answer, so the user must choose.
    if len({table.keys[place] for place in headed}) > 1:
        headed = [table.only("target", headed)]
    return headed + [place for place in _numbered_targets(table) if place not in taken]


def _optional_roles(table: Table, taken: Collection[int]) -> dict[int, str]:
    """The columns for the order and the times of answers. If in doubt, they are not stored."""
    roles = {}
    for role in ("position", "response_time"):
        headed = [place for place in table.headed(role) if place not in taken]
        exact = [place for place in headed if table.keys[place] == header_key(role)]
        found = _chosen_as(table, role) or exact or headed
        if len(found) == 1 and _has_numbers(table, found[0]):
            roles[found[0]] = role
    times = table.matching(_NUMBERED_TIME)
    if "response_time" not in roles.values() and len(times) == len(_numbered_targets(table)):
        roles |= dict.fromkeys(times, "response_time")
    return roles


def _has_numbers(table: Table, place: int) -> bool:
    texts = table.rows.select(table.cell(place)).to_series()
    return bool(table.parsed(texts).is_not_null().any())
