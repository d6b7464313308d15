"""Why one pair succeeds or fails, in words."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kotokura.cli.messages import note, printable
from kotokura.cli.printing import print_table, print_wrapped
from kotokura.warehouse import KotokuraError, Warehouse, catalogue
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.quoting import literal

Record = dict[str, Any]

_SHOWN = 5


def diagnosis(row: Record) -> str:
    """A row of `diagnoses` as a sentence with its evidence."""
    word, answer, kind = row["word"], row["answer"], row["diagnosis"]
    if kind == "unknown to the model":
        return f"Unknown to the model: it has no vector for {word} or for {answer}."
    if kind == "succeeds":
        return "Succeeds: it earns half of its points or more."
    if kind == "crowded out by a variant":
        return (
            f"Crowded out by a variant: {row['variant']}, or another form of it, comes first in"
            f" {row['variant_wins']} of {row['answered']} questions."
        )
    if kind == "too rare":
        count, rarer = min((row["answer_occurrences"], answer), (row["word_occurrences"], word))
        return f"Too rare: {rarer} occurs only {count} times."
    if kind == "used in other contexts":
        return (
            f"Used in other contexts: {word} and {answer} share only"
            f" {row['share_of_ceiling']:.0%} as much context as two samples of one word do."
        )
    return "None of the usual causes shows: not a rival spelling, rarity or other contexts."


def evidence(row: Record) -> Iterator[str]:
    if row["score_sum"] is not None:
        yield f"Score: {row['score_sum']:g} of {row['answered']} points."
    if row["ceiling"] is not None:
        yield (
            f"In equal samples of {row['sample_size']:,}, the intersection is"
            f" {row['matched_intersection']:.3f}, against a ceiling of {row['ceiling']:.3f}."
        )


def bigram(row: Record) -> str:
    return " ".join(filter(None, [row["first_word"] or "(start)", row["second_word"]]))


def print_explanation(warehouse: Warehouse, typed: str, filters: Filters) -> None:
    pair, run = _choose(warehouse, typed, filters)
    word, answer = literal(pair["word"]), literal(pair["answer"])
    print(printable(f"{pair['word']} → {pair['answer']} ({pair['pair_set']})"))
    if notice := catalogue.generated_notice(warehouse):
        print_wrapped(notice)
    chosen = f"WITH chosen AS (FROM word_pairs WHERE pair_id = {pair['pair_id']:d})"
    if run:
        where = f"WHERE model = {literal(run[0])} AND method = {literal(run[1])}"
        for row in warehouse.records(f"{chosen} FROM diagnoses_for('chosen') {where}"):
            print(printable(f"Model {run[0]}, by {run[1]}.\n"))
            for sentence in (diagnosis(row), *evidence(row)):
                print_wrapped(sentence)
        wrong = warehouse.records(
            f"{chosen} FROM wrong_answers_for('chosen') {where}"
            f" ORDER BY wins DESC, wrong_answer LIMIT {_SHOWN}"
        )
        _table("Wrong answers that come first", wrong, answer="wrong_answer", questions="wins")
    else:
        note("No model has been asked this pair. Run `kotokura run analogies`.")
    for counts in warehouse.records(
        f"{chosen} FROM pair_frequencies JOIN bigram_intersections('chosen') USING (word, answer)"
        f" WHERE pair_id = {pair['pair_id']:d}"
    ):
        sides = [
            {key: counts[side + key] for key in ("", "_occurrences", "_rank")}
            for side in ("word", "answer")
        ]
        _table("Frequency", sides, word="", occurrences="_occurrences", rank_in_set="_rank")
        print(f"\nHistogram intersection of all contexts: {counts['intersection']:.3f}.")
        _print_contexts(warehouse, chosen, pair)
        for each in (word, answer):
            lines = warehouse.records(f"FROM concordance({each}, width := 6, most := {_SHOWN})")
            _table("In the text", lines, before="left_context", word="word", after="right_context")


def _print_contexts(warehouse: Warehouse, chosen: str, pair: Record) -> None:
    word, answer = pair["word"], pair["answer"]
    contexts = warehouse.records(f"{chosen} FROM compared_contexts('chosen', most := {_SHOWN})")
    titles = {
        "shared": "Shared contexts",
        "word": f"Contexts of {word} alone",
        "answer": f"Contexts of {answer} alone",
    }
    for side, title in titles.items():
        rows = [row for row in contexts if row["side"] == side]
        print(printable(f"\n{title}") + ("" if rows else ": none"))
        shares = [
            (
                pair[each],
                [f"{row[f'{each}_occurrences']:,} ({row[f'{each}_share']:.1%})" for row in rows],
            )
            for each in ("word", "answer")
            if side in (each, "shared")
        ]
        if rows:
            print_table(
                [("bigram", list(map(bigram, rows))), *shares], right=[word, answer], indent="  "
            )


def _table(title: str, rows: list[Record], **columns: str) -> None:
    if rows:
        print(f"\n{title}")
        shown = [
            (name.replace("_", " "), [row[key] for row in rows]) for name, key in columns.items()
        ]
        print_table(shown, right=["before"], indent="  ")


def _choose(
    warehouse: Warehouse, typed: str, filters: Filters
) -> tuple[Record, tuple[str, str] | None]:
    """The pair, and the model and method if one has been asked it. Says what else there is."""
    spellings = [typed, *(unicodedata.normalize(form, typed.strip()) for form in ("NFC", "NFKC"))]
    sought = f"({', '.join(map(literal, spellings))})"
    rows = catalogue.select(warehouse, "word_pairs", replace(filters, model=None, method=None))
    pairs = [
        dict(zip(rows.columns, row, strict=True))
        for row in rows.filter(f"word IN {sought} OR answer IN {sought}").fetchall()
    ]
    if not pairs:
        near = (
            rows.project("unnest([word, answer]) AS each")
            .aggregate("each", "each")
            .order(f"jaro_winkler_similarity(each, {literal(spellings[-1])}) DESC, each")
            .limit(_SHOWN)
            .fetchall()
        )
        reasons = warehouse.column(
            "SELECT ' It was passed over for ' || pair_set || ': ' || reason || '.'"
            f" FROM passed_over WHERE word IN {sought} OR answer IN {sought} ORDER BY step_id"
        )
        nearest = f" The nearest are: {', '.join(row[0] for row in near)}." if near else ""
        raise KotokuraError(f"No pair has the word {typed}.{''.join(reasons[:1])}{nearest}")
    runs = (
        catalogue.select(warehouse, "analogy_runs", filters)
        .filter(f"pair_set IN ({', '.join(literal(pair['pair_set']) for pair in pairs)})")
        .order("method = 'neighbour', method <> '3cosadd', answered = 0, step_id")
        .project("model, method, pair_set")
        .fetchall()
    )
    pair = next(each for each in pairs if not runs or each["pair_set"] == runs[0][2])
    others = {
        "--model": [run[0] for run in runs],
        "--pair-set": [each["pair_set"] for each in pairs],
    }
    for option, names in others.items():
        if len(set(names)) > 1:
            note(f"{option} chooses among: {', '.join(dict.fromkeys(names))}.")
    return pair, runs[0][:2] if runs else None
