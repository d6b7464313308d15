"""The layout of a table with a row per answer or per pair, in which a header names a role."""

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
    if not headed or not (has_other or _numbered_targets(table) or _subject_columns(table)):
        return False
    named = {at for role in table.roles for at in table.headed(role)}
    if _numbered_targets(table) or _subject_columns(table) or 2 * len(named) > len(table.header):
        return True
    # A form may ask about the word 刺激 too, but then also about most other stimuli.
    asked = set(map(match_key, table.header)) & known().stimuli.keys()
    return table.keys[headed[0]] not in asked or 2 * len(asked) <= len(known().stimuli)


def layout_of(table: Table, kind: WeightKind) -> Layout:
    if strengths := _swow_strengths(table, kind):
        return strengths
    design = [role for role in DESIGN if role in table.roles]
    if _has_weights(table, kind):
        places = table.assign(["stimulus", "target", "relation", "weight", "out_of", *design])
        return _layout(table, "table", "pair", _by_place(places))
    judged = ["target", "judgment"] if kind == "relevancy" else []
    roles = _by_place(table.assign(["stimulus", *judged, "relation", "subject", *design]))
    roles |= {at: role for role, at in table.chosen if role == "subject"}
    if kind == "recollection":
        roles |= dict.fromkeys(_targets(table, roles), "target")
    is_answered = {"judgment" if judged else "target", "subject"} & set(roles.values())
    if not is_answered and (columns := _subject_columns(table)):
        return _layout(table, "table", "question", dict.fromkeys(columns, "answers") | roles)
    roles |= subjects.telling(roles, personal.identities(dict(enumerate(table.header))))
    roles |= _optional_roles(table, roles)
    _refuse_hidden_groups(table, roles)
    is_swow = {"participantid", "cue"} <= set(table.keys) and len(_numbered_targets(table)) == 3
    return _layout(table, "SWOW" if is_swow else "table", "answer", roles)


def _has_weights(table: Table, kind: WeightKind) -> bool:
    """A file that also has raw answers is read as those, unless the user points at its weights."""
    chosen = dict(table.chosen)
    if "weight" in chosen or not table.headed("weight"):
        return "weight" in chosen
    if kind == "relevancy":
        return "judgment" not in table.assign(["stimulus", "target", "judgment"])
    has_workers = "worker" in personal.identities(dict(enumerate(table.header))).values()
    return not ("subject" in chosen or table.headed("subject") or has_workers)


def _by_place(places: dict[str, int]) -> dict[int, str]:
    return {place: role for role, place in places.items()}


def _layout(table: Table, form: str, shape: Shape, roles: dict[int, str]) -> Layout:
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
    times = [header_key(each.header) for each in columns if each.role == "response_time"]
    header_line = table.header_line if table.header else None
    return Layout(form, shape, header_line, columns, _time_unit(times[0]) if times else None)


def _time_unit(key: str) -> str | None:
    if re.search(r"(ms|msec|ミリ秒)\W?$", key):
        return "ms"
    return "s" if re.search(r"(sec|秒|[(\[]s)\W?$", key) else None


def _swow_strengths(table: Table, kind: WeightKind) -> Layout | None:
    """There R1 or R123 is the count, and N is a number of responses, not of subjects."""
    counts = [at for at, key in enumerate(table.keys) if key in ("r1", "r123")]
    if kind == "relevancy" or not counts or not {"cue", "response", "n"} <= set(table.keys):
        return None
    places = {"weight": counts[-1], "responses": table.keys.index("n")}
    places |= table.assign(["stimulus", "target", "relation", "out_of"]) | dict(table.chosen)
    return _layout(table, "SWOW", "pair", _by_place(places))


def _numbered_targets(table: Table) -> list[int]:
    return [at for at, key in enumerate(table.keys) if NUMBERED_TARGET.fullmatch(key)]


def _subject_columns(table: Table) -> list[int]:
    """S1, S2 and so on, where a row is a question and each subject has a column."""
    found = [at for at, key in enumerate(table.keys) if _ONE_SUBJECT.fullmatch(key)]
    return found if len(found) > 1 else []


def _refuse_hidden_groups(table: Table, roles: dict[int, str]) -> None:
    """One id answers one question under two lists or tasks: two people, or two relations."""
    groupings = [
        at for at, key in enumerate(table.keys) if _GROUPING.fullmatch(key) and at not in roles
    ]
    whose = [at for at, role in roles.items() if role == "subject"]
    if not whose:
        return
    asked = ["subject", "relation", "stimulus"]
    if "judgment" in table.roles:
        asked.append("target")
    question = [table.label(at) for at, role in roles.items() if role in asked]
    for at in groupings:
        values = table.cell(at).drop_nulls().n_unique().over(question)
        if table.rows.select(values.max()).item() > 1:
            raise table.error(
                table.header_line,
                f"a subject has the same question under several values of {table.header[at]}. Add"
                f" --column relation={at + 1} if those are different tasks, --column"
                f" subject={at + 1} --column subject={whose[0] + 1} if they are different people,"
                f" or --ignore-column {at + 1} to pool them",
            )


def _targets(table: Table, taken: Collection[int]) -> list[int]:
    """Those that the user names; else the one so headed, and R1, R2 and so on."""
    numbered = [at for at in _numbered_targets(table) if at not in taken]
    places = [at for role, at in table.chosen if role == "target"]
    if not places:
        headed = [at for at in table.headed("target") if at not in taken]
        # Columns of one header all hold responses. But beside response, target may be expected.
        if len({table.keys[at] for at in headed}) > 1:
            table.only("target", headed)
        places = [*headed, *numbered]
    # People go on writing to the right of the last column.
    last = max(places, default=table.width)
    for at in range(last + 1, min(len(table.header), table.rows.select(pl.max("width")).item())):
        if table.header[at] or at in taken:
            break
        places.append(at)
    return places


def _optional_roles(table: Table, taken: Collection[int]) -> dict[int, str]:
    """The order and the times of answers. They are kept only if it is plain where they stand."""
    roles = {}
    for role in ("position", "response_time"):
        headed = [at for at in table.headed(role) if at not in taken]
        own = [at for at in headed if table.keys[at] == role.replace("_", "")]
        found = [at for each, at in table.chosen if each == role] or own or headed
        if len(found) == 1 and _has_numbers(table, found[0]):
            roles[found[0]] = role
    times = [at for at, key in enumerate(table.keys) if _NUMBERED_TIME.fullmatch(key)]
    if "response_time" not in roles.values() and len(times) == len(_numbered_targets(table)):
        roles |= dict.fromkeys(times, "response_time")
    return roles


def _has_numbers(table: Table, place: int) -> bool:
    texts = table.rows.select(table.cell(place)).to_series()
    return bool(table.parsed(texts).is_not_null().any())
