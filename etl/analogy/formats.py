"""Reads a file of word pairs: BATS, `questions-words.txt`, or a table of pairs or questions."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kotokura.etl.analogy.pair_sets import FileTally, PairSet, check_questions
from kotokura.etl.analogy.settings import PairFileSettings
from kotokura.etl.reading import files, limits
from kotokura.etl.reading.lines import Lines
from kotokura.etl.tables import roles
from kotokura.etl.tables.cells import read_cells
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.numbers import is_number
from kotokura.warehouse import KotokuraError, advice
from kotokura.warehouse.advice import FILE, NAME, Placeholder
from kotokura.warehouse.errors import counted, listed

_QUESTION: roles.Roles = {
    "word1": "source",
    "word2": "word2",
    "word3": "word3",
    "word4": "target|answer|答え?|正解",
    "pair_set": roles.PAIRS["pair_set"],
}
_FOUR_WORDS = ("word1", "word2", "word3", "word4")
_RATING = roles.RELEVANCY["weight"]
_HEADER = "|".join([*_QUESTION, *_QUESTION.values(), "word|pairset", *roles.PAIRS.values()])
_COMMENT = re.compile(r"\s*(# |//|```)")
# A table's header may stand below a title and notes.
_ROWS_SEARCHED_FOR_HEADER = 30

# A question's set and its four words.
_Question = tuple[str, Sequence[str]]


def read_pairs(path: Path, settings: PairFileSettings) -> tuple[list[PairSet], list[str]]:
    """The file's sets, and notes on how it was read."""
    name = files.plain_name(files.only_file(path).name)
    with files.content(path) as content:
        if content.kind == "plain":
            lines = Lines(content.stream, str(path), settings.encoding)
            if _has_a_question_per_line(lines.head, name.suffix, settings):
                notes: list[str] = []
                sets = _sets_of(_questions_in(lines, name.stem, notes), path, settings)
                return sets, lines.notes + notes
    if _has_four_word_columns(path, settings):
        table = Table(path, settings, _QUESTION)
        questions = (
            ((row.get("pair_set") or name.stem).strip(), [row[role] for role in _FOUR_WORDS])
            for row in table.filled(*_FOUR_WORDS).iter_rows(named=True)
        )
        return _sets_of(questions, path, settings), table.notes
    # Only BATS's text files are read by column position. In a CSV file, a header that we do not
    # know would be read as a pair.
    is_bats = name.suffix.lower() in (".txt", ".tsv", "")
    table = Table(path, settings, roles.PAIRS, ("word", "answer") if is_bats else ())
    _check_columns(table, settings)
    return _pairs_in(table, name.stem, settings), table.notes


def _check_columns(table: Table, settings: PairFileSettings) -> None:
    """Refuses a table that does not hold pairs, and notes the columns that are not read."""
    if table.width == 1:
        raise KotokuraError(f"{table.path} has one column. Put a tab between word and answer.")
    if table.width == len(_FOUR_WORDS) and not table.places:
        columns = {role: number for number, role in enumerate(_FOUR_WORDS, 1)}
        raise KotokuraError(
            f"{table.lacks('word')} If each row is a question, add {advice.option(column=columns)},"
            f" and {advice.option(header=True)} if line {table.header_line} is a header."
        )
    unread = [name for at, name in enumerate(table.header) if at not in table.places.values()]
    ratings = [name for name in unread if re.fullmatch(_RATING, roles.header_key(name))]
    if ratings and "word1" in table.keys and not settings.columns:
        load_ratings = advice.command(
            "load relevancy", FILE, study=NAME, relation=NAME, out_of=Placeholder("TOP_OF_SCALE")
        )
        raise KotokuraError(
            f"{table.path} has the column {ratings[0]}, so it holds ratings: load it with"
            f" {load_ratings}. To ask its pairs as analogies, add"
            f" {advice.option(column={'word': 'word1'})}"
        )
    if any(unread):
        table.notes.append(f"Not read: {listed([name for name in unread if name])}.")


def _word(text: str, settings: PairFileSettings) -> str:
    """Case and width stay as written, because models tell them apart.

    NFC only joins a letter with its combining marks, so that が is always one character.
    """
    word = unicodedata.normalize("NFC", text.strip())
    # Not `casefold`, which would make one word of Maße and Masse.
    return word.lower() if settings.fold_case else word


def _has_a_question_per_line(head: str, suffix: str, settings: PairFileSettings) -> bool:
    """Whether the file is laid out as `questions-words.txt` is, judging by its first two lines."""
    stripped = (line.strip() for line in head.split("\n"))
    lines = [line for line in stripped if line and not _COMMENT.match(line)][:2]
    if not lines:
        return False
    if lines[0].startswith(":"):
        return True
    words = _words_in(lines[0])
    if len(words) != 4 or suffix != ".txt" or settings.columns or settings.header:
        return False
    column_names = [word for word in words if re.fullmatch(_HEADER, roles.header_key(word))]
    has_header = len(column_names) > 1
    has_number_column = "\t" in lines[-1] and any(map(is_number, _words_in(lines[-1])))
    return not has_header and not has_number_column


def _words_in(line: str) -> list[str]:
    """Splits at tabs if the line has any, so that a word may hold spaces. Otherwise at spaces."""
    words = line.split("\t" if "\t" in line.strip() else None)
    return [word for word in words if word.strip()]


def _has_four_word_columns(path: Path, settings: PairFileSettings) -> bool:
    named = {role for role, _ in settings.columns}
    if named - {"pair_set"}:
        return not named.isdisjoint(_FOUR_WORDS)
    grid, _ = read_cells(path, settings, by_spaces=True)
    return any(
        {"word2", "word3"} <= set(map(roles.header_key, row)) and len(row) >= 4
        for row in grid.cells(grid.rows.head(_ROWS_SEARCHED_FOR_HEADER))
    )


def _questions_in(lines: Lines, section: str, notes: list[str]) -> Iterator[_Question]:
    comments = 0
    for line in lines:
        if len(line) > limits.LABEL:
            raise lines.error(f"a question is over the limit of {limits.LABEL:,} characters")
        if line.lstrip().startswith(":"):
            section = line.strip().lstrip(": ")
        elif _COMMENT.match(line):
            comments += 1
        elif words := line.replace("\0", "").split():
            if line.strip().count("\t") == 3:
                words = _words_in(line)
            if len(words) != 4:
                raise lines.error(f"a question has four words, and this has {len(words)}")
            yield section, words
    if comments:
        notes.append(
            f"Skipped as comments in {Path(lines.name).name}: {counted(comments, 'line')}."
        )


def _sets_of(asked: Iterable[_Question], path: Path, settings: PairFileSettings) -> list[PairSet]:
    # For each set: the index of each pair, and the questions as two such indexes.
    sets: dict[str, tuple[dict[tuple[str, str], int], list[tuple[int, int]]]] = {}
    tally = FileTally(str(path))
    for section, written in asked:
        if section not in sets:
            tally.add_set(section)
            sets[section] = ({}, [])
        pairs, questions = sets[section]
        a, b, c, d = (_word(word, settings) for word in written)
        for pair in ((a, b), (c, d)):
            if pair not in pairs:
                tally.add_pairs(1, len(pair[0]) + len(pair[1]))
                pairs[pair] = len(pairs)
        tally.add_question()
        questions.append((pairs[a, b], pairs[c, d]))
    if not sets:
        raise KotokuraError(f"{path} holds no questions.")
    return [
        PairSet(name, [(word, [answer]) for word, answer in pairs], questions)
        for name, (pairs, questions) in sets.items()
    ]


def _pairs_in(table: Table, stem: str, settings: PairFileSettings) -> list[PairSet]:
    """A word has several accepted answers if it is on several rows, or if they are `like/this`."""
    # For each set and word, its answers. They are the keys of a dict, which keeps them in order.
    sets: dict[str, dict[str, dict[str, None]]] = {}
    tally = FileTally(str(table.path))
    for row in table.filled("word", "answer").iter_rows(named=True):
        tally.add_pairs(1 + row["answer"].count("/"), len(row["word"]) + len(row["answer"]))
        name = (row.get("pair_set") or stem).strip()
        if name not in sets:
            tally.add_set(name)
            sets[name] = {}
        answers = [_word(each, settings) for each in row["answer"].split("/") if each.strip()]
        if not answers:  # The cell holds only a slash, so that is the answer.
            answers = ["/"]
        accepted = sets[name].setdefault(_word(row["word"], settings), {})
        accepted.update(dict.fromkeys(answers))
    for name, pairs in sets.items():
        check_questions(f"{name} in {table.path}", len(pairs), len(pairs) * (len(pairs) - 1))
    return [
        PairSet(name, [(word, list(answers)) for word, answers in pairs.items()])
        for name, pairs in sets.items()
    ]
