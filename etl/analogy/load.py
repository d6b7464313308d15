"""Loads word pairs: BATS files, `questions-words.txt`, or a table."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from kotokura.etl import files, limits, rules
from kotokura.etl.analogy.pair_sets import FileTally, PairSet, check_questions, store_pair_set
from kotokura.etl.lines import Lines
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse


def load_pairs(
    warehouse: Warehouse,
    paths: Sequence[Path],
    settings: TableSettings = TableSettings(),
    *,
    name: str | None = None,
    replace: bool = False,
) -> list[Outcome]:
    """`name` names a single set, and goes before the names of several."""
    found = [
        (path, pair_set)
        for path in files.files_in(paths)
        if path in map(Path, paths) or not re.match(r"(?i)readme|licen[cs]e|metadata", path.name)
        for pair_set in _read(path, settings)
    ]
    origins: dict[str, Path] = {}
    outcomes = []
    with warehouse.transaction():
        for path, read in found:
            title = read.name if not name else name if len(found) == 1 else f"{name}-{read.name}"
            if origins.setdefault(title, path) != path:
                raise KotokuraError(
                    f"{origins[title]} and {path} both hold a set {title}. Load them one by one,"
                    " with --name."
                )
            step = Step(
                "pair-set", title, (Source.of(path),), settings, rules=rules.loading("pair-set")
            )
            work = partial(_store, warehouse, PairSet(title, read.pairs, read.questions))
            outcomes.append(warehouse.run(step, work, replace=replace))
    return outcomes


def _store(warehouse: Warehouse, pair_set: PairSet, step_id: int) -> Iterator[str]:
    store_pair_set(warehouse, step_id, pair_set)
    word, answers = pair_set.pairs[0]
    yield f"{len(pair_set.pairs):,} pairs, the first {word} → {answers[0]}."


def _word(text: str) -> str:
    """As written, since models tell case and width apart; but が is one character."""
    return unicodedata.normalize("NFC", text.strip())


def _read(path: Path, settings: TableSettings) -> list[PairSet]:
    name = files.plain_name(path.name)
    if name.suffix.lower() not in (".xlsx", ".xls", ".parquet"):
        with files.opened(path) as stream:
            lines = Lines(stream, str(path), settings.encoding)
            first = lines.head.lstrip().partition("\n")[0]
            if first.startswith(":") or (len(first.split(" ", 4)) == 4 and name.suffix == ".txt"):
                return _questions(lines, name.stem)
    return _table(path, name.stem, settings)


def _questions(lines: Lines, section: str) -> list[PairSet]:
    sets: dict[str, tuple[dict[tuple[str, str], int], list[tuple[int, int]]]] = {}
    tally = FileTally(lines.name)
    for line in lines:
        if len(line) > limits.LABEL:
            raise lines.error(f"a question is over the limit of {limits.LABEL:,} characters")
        if line.lstrip().startswith(":"):
            section = line.strip().lstrip(": ")
        elif words := [_word(word) for word in line.split()]:
            if len(words) != 4:
                raise lines.error(f"a question has four words, and this has {len(words)}")
            if section not in sets:
                tally.add_set(section)
                sets[section] = ({}, [])
            pairs, questions = sets[section]
            example, asked = (words[0], words[1]), (words[2], words[3])
            for pair in (example, asked):
                if pair not in pairs:
                    tally.add_pairs(1, len(pair[0]) + len(pair[1]))
                    pairs[pair] = len(pairs)
            tally.add_question()
            questions.append((pairs[example], pairs[asked]))
    if not sets:
        raise KotokuraError(f"{lines.name} holds no questions.")
    return [
        PairSet(name, [(word, [answer]) for word, answer in pairs], questions)
        for name, (pairs, questions) in sets.items()
    ]


def _table(path: Path, stem: str, settings: TableSettings) -> list[PairSet]:
    """A word that comes again in its set gains answers, as does one with slashes between them."""
    # Only BATS's text files go by position: a CSV's unknown header must not become a pair.
    is_bats = files.plain_name(path.name).suffix.lower() in (".txt", ".tsv", "")
    table = Table(path, settings, roles.PAIRS, ("word", "answer") if is_bats else ())
    sets: dict[str, dict[str, dict[str, None]]] = {}
    tally = FileTally(str(path))
    for row in table.filled("word", "answer").iter_rows(named=True):
        tally.add_pairs(1 + row["answer"].count("/"), len(row["word"]) + len(row["answer"]))
        name = (row.get("pair_set") or stem).strip()
        if name not in sets:
            tally.add_set(name)
        pairs = sets.setdefault(name, {})
        answers = filter(None, map(_word, row["answer"].split("/")))
        pairs.setdefault(_word(row["word"]), {}).update(dict.fromkeys([*answers] or ["/"]))
    for name, pairs in sets.items():
        check_questions(f"{name} in {path}", len(pairs), len(pairs) * (len(pairs) - 1))
    return [
        PairSet(name, [(word, list(answers)) for word, answers in pairs.items()])
        for name, pairs in sets.items()
    ]
