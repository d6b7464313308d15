"""Columns that are headed like a stimulus, but may ask about the subject.

If 名前 (name) is a stimulus, a column headed 名前 may hold responses to that word, or it may hold
the subject's own name. If the form does not show which, the load stops and asks the user.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from kotokura.etl.norms.layout import Question
from kotokura.etl.norms.personal import is_about_person
from kotokura.etl.tables.columns import Table
from kotokura.warehouse.advice import option


def refuse_outer(
    table: Table, headers: Sequence[str], questions: Collection[int], kept: Collection[int]
) -> None:
    """Refuses a column such as 名前 that comes before or after all the other questions.

    That is where a form asks about the subject. It does not do so in the middle of the task.
    """
    task = [place for place in questions if not is_about_person(headers[place])]
    task_places = range(min(task), max(task) + 1) if task else range(0)
    for place in sorted(questions):
        if place not in task_places and place not in kept:
            position = str(place + 1)
            raise table.header_error(
                f"{headers[place]} is a stimulus, but column {position} may ask for the subject's"
                f" own. Add {option(ignore_column=[position])}, or"
                f" {option(keep_column=[position])} to store it"
            )


def refuse_extra(
    table: Table, headers: Sequence[str], questions: Mapping[int, Question], kept: Collection[int]
) -> None:
    """Refuses a stimulus with more columns than usual, unless they are a series of answers."""
    places_of = defaultdict(list)
    for place, question in sorted(questions.items()):
        if place not in kept:
            places_of[question.without_number()].append(place)
    if not places_of:
        return
    # The counts are sorted so that the smaller one wins a tie.
    [(usual_count, _)] = Counter(sorted(map(len, places_of.values()))).most_common(1)
    for question, places in places_of.items():
        if len(places) > usual_count and not _is_series(places, headers, questions):
            positions = [str(place + 1) for place in places]
            raise table.header_error(
                f"the columns {' and '.join(positions)} are all headed {question}, but other"
                " stimuli have fewer. Leave out one that is about the subject, as in"
                f" {option(ignore_column=positions[:1])}, or add"
                f" {option(keep_column=positions[:1])}"
            )


def _is_series(
    places: Sequence[int], headers: Sequence[str], questions: Mapping[int, Question]
) -> bool:
    """Whether the columns have different headers, and are either adjacent or all numbered."""
    have_different_headers = len({headers[place] for place in places}) == len(places)
    are_adjacent = places[-1] - places[0] + 1 == len(places)
    are_numbered = all(questions[place].number for place in places)
    return have_different_headers and (are_adjacent or are_numbered)
