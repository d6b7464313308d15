"""The layouts of jsPsych and PsychoPy, which write a row per trial, instructions included."""

import re
from collections.abc import Collection

import polars as pl

from kotokura.etl.norms import personal, subjects
from kotokura.etl.norms.batch import NoAnswersError
from kotokura.etl.norms.layout import Layout, columns_of
from kotokura.etl.tables.columns import Table
from kotokura.warehouse.advice import option

JSPSYCH = "jsPsych"
PSYCHOPY = "PsychoPy"

_JSPSYCH_ROLES = {"trial_type": "trial_type", "trial_index": "trial_index", "run_id": "run"}
# Version 6.0 has a column for each kind of answer, and later ones only the first.
_JSPSYCH_ANSWERS = {
    "target": ("response", "responses"),
    "judgment": ("response", "responses", "button_pressed", "key_press"),
}
_PSYCHOPY_ANSWERS = {"target": (".text",), "judgment": (".keys", ".response", ".clicked_name")}
_JSPSYCH_SIGNS = {"trial_type": "^survey-|^html-.+-response$", "response": r'^\{\s*"Q0"\s*:'}
_PSYCHOPY_LOOP = re.compile(r"(.+\.)?this(trial|rep)?n")


def format_of(table: Table) -> str | None:
    """The program that wrote the table, or None if it is neither of these."""
    names = set(table.names)
    if "trial_type" in names and names & {"trial_index", "time_elapsed", "internal_node_id"}:
        return JSPSYCH
    if names & {"psychopyversion", "expname"} or any(map(_PSYCHOPY_LOOP.fullmatch, names)):
        return PSYCHOPY
    # People delete some of jsPsych's own columns, but the values of others still show it.
    for name, sign in _JSPSYCH_SIGNS.items():
        if any(table.shares(_named(table, name), sign).values()):
            return JSPSYCH
    return None


def layout_of(table: Table, program: str) -> Layout:
    answer_role = "judgment" if "judgment" in table.roles else "target"
    roles = {place: role for role, place in table.chosen}
    roles |= _word_roles(table, roles, answer_role)
    if answer_role not in roles.values():
        if program == JSPSYCH:
            answers = _jspsych_answers(table, roles, answer_role)
        else:
            answers = _psychopy_answers(table, roles, answer_role)
        roles |= dict.fromkeys(answers, answer_role)
    is_subject_chosen = "subject" in roles.values()
    assigned = table.assign(["subject", "relation"], taken=roles)
    roles |= {place: role for role, place in assigned.items()}
    if not is_subject_chosen:
        roles |= subjects.telling(roles, _identities(table, roles))
    if "response_time" not in roles.values():
        if program == JSPSYCH:
            times = _named(table, "rt")
        else:
            times = _psychopy_times(table, _having(roles, answer_role)[0])
        roles |= dict.fromkeys(times, "response_time")
    roles = _program_roles(table, program, answer_role) | roles
    time_unit = "ms" if program == JSPSYCH else "s"
    return Layout(program, "trial", table.header_line, columns_of(table.header, roles), time_unit)


def _named(table: Table, *names: str) -> list[int]:
    return [place for place, name in enumerate(table.names) if name in names]


def _ending_in(table: Table, *endings: str) -> list[int]:
    return [place for place, name in enumerate(table.names) if name.endswith(endings)]


def _having(roles: dict[int, str], role: str) -> list[int]:
    return [place for place in roles if roles[place] == role]


def _count_filled(table: Table, rows: pl.DataFrame, place: int) -> int:
    return int(rows.select(table.cell(place).count()).item())


def _identities(table: Table, taken: Collection[int]) -> dict[int, str]:
    """The columns that tell people apart. A name with a dot belongs to a component or a loop."""
    names = enumerate(table.names)
    return personal.identities(
        {place: name for place, name in names if place not in taken and "." not in name}
    )


def _program_roles(table: Table, program: str, answer_role: str) -> dict[int, str]:
    """The program's own columns that are needed to read its trials."""
    if program == PSYCHOPY:
        return dict.fromkeys(_ending_in(table, ".thisn"), "loop")
    role_of = dict(_JSPSYCH_ROLES)
    if answer_role == "judgment":
        role_of["choices"] = "choices"
    return {place: role_of[name] for place, name in enumerate(table.names) if name in role_of}


def _word_roles(table: Table, roles: dict[int, str], answer_role: str) -> dict[int, str]:
    """The columns of the stimulus and of a judged target, unless the user has chosen them."""
    found: dict[int, str] = {}
    stimuli = _stimulus_columns(table, roles)
    if stimuli and "stimulus" not in roles.values():
        found[table.only("stimulus", stimuli)] = "stimulus"
    targets = [place for place in table.headed("target") if table.names[place] != "response"]
    if targets and answer_role == "judgment" and "target" not in roles.values():
        found[table.only("target", targets)] = "target"
    return found


def _stimulus_columns(table: Table, taken: Collection[int]) -> list[int]:
    """A column that the experimenter added, such as `cue` or `word`, is preferred to `stimulus`.

    That is because `stimulus` may hold all the text on the screen.
    """
    headed = [place for place in table.headed("stimulus") if place not in taken]
    screens = [place for place in headed if table.names[place] == "stimulus"]
    added = [place for place in headed if place not in screens]
    return added or table.matching("word|stim|単語") or screens


def _jspsych_answers(table: Table, taken: Collection[int], answer_role: str) -> list[int]:
    found = [place for place in _named(table, *_JSPSYCH_ANSWERS[answer_role]) if place not in taken]
    if not found:
        raise NoAnswersError(str(table.lacks(answer_role)))
    return found


def _psychopy_answers(table: Table, roles: dict[int, str], answer_role: str) -> list[int]:
    found = _answered_components(table, roles, answer_role)
    if not found:
        headed = [place for place in table.headed(answer_role) if place not in roles]
        if not headed:
            raise NoAnswersError(str(table.lacks(answer_role)))
        return [table.only(answer_role, headed)]
    if answer_role == "judgment":
        return [table.only(answer_role, found)]
    # Text boxes such as box1.text and box2.text all hold responses.
    stems = {re.sub(r"\d\.text$", "", table.names[place]) for place in found}
    if len(stems) > 1:
        names = ", ".join(table.header[place] for place in found)
        example = option(column={"target": [place + 1 for place in found]})
        raise table.header_error(
            f"several columns could hold the responses: {names}. Name each that does, as in"
            f" {example}"
        )
    return found


def _answered_components(table: Table, roles: dict[int, str], answer_role: str) -> list[int]:
    """The columns of PsychoPy's components that took an answer in a trial with a stimulus."""
    stimuli = _having(roles, "stimulus")
    if not stimuli:
        raise NoAnswersError(str(table.lacks("stimulus")))
    trials = table.rows.filter(table.cell(stimuli[0]).is_not_null())
    components = _ending_in(table, *_PSYCHOPY_ANSWERS[answer_role])
    answer_counts = {place: _count_filled(table, trials, place) for place in components}
    found = [place for place in components if answer_counts[place] and place not in roles]
    if answer_role == "judgment":
        # The key that ends the instructions may be on the row of the first trial.
        used_again = [place for place in found if answer_counts[place] > 1]
        return used_again or found
    return found


def _psychopy_times(table: Table, answer_place: int) -> list[int]:
    """The column of response times, if there is a clear one.

    A text box has no time of its own. It gets that of the one key or click that ends its routine.
    """
    component, _, _ = table.names[answer_place].rpartition(".")
    if own := _named(table, f"{component}.rt"):
        return own[:1]
    answered = table.rows.filter(table.cell(answer_place).is_not_null())
    found = [
        place
        for place in _ending_in(table, ".rt", ".time")
        if _count_filled(table, answered, place) > len(answered) / 2
    ]
    return found if len(found) == 1 else []
