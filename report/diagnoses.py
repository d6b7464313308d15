"""Puts a row of the view `diagnoses` into words. The outcome and the flags are told apart."""

from collections.abc import Iterator, Mapping
from typing import Any

from kotokura.warehouse.errors import counted, listed

Record = dict[str, Any]

# The flags, and what each one looks for.
FLAGS = {
    "has_answer_variant": "a variant of the answer",
    "has_word_variant": "another spelling of the word",
    "is_rare": "rarity",
    "has_other_contexts": "other contexts",
}


def outcome(row: Record) -> str:
    candidates = counted(row["candidates"], "candidate")
    if row["outcome"] == "unknown to the model" and row["is_restricted"]:
        return f"Not asked: {row['word']} or {row['answer']} is not among the {candidates}."
    if row["outcome"] == "unknown to the model":
        return f"Unknown to the model: it has no vector for {row['word']} or for {row['answer']}."
    earned = f"it earns {row['score_sum']:g} of {counted(row['answered'], 'point')}"
    return f"{row['outcome'].capitalize()}: {earned}, among {candidates}."


def evidence(row: Record, outcomes: Mapping[str, Record]) -> Iterator[str]:
    """Each flag, whatever the outcome. `outcomes` has the run's `flag_outcomes` by flag."""
    if row["outcome"] == "unknown to the model":
        return
    for flag in FLAGS:
        if row[flag]:
            yield f"{_raised(flag, row)} {_record(outcomes[flag])}"
    if row["other_form_wins"]:
        yield f"Another form of the same word comes first in {_wins(row, 'other_form_wins')}."
    if absent := [name for flag, name in FLAGS.items() if row[flag] is False]:
        yield f"Below the threshold for a flag: {listed(absent)}."
    if untested := [name for flag, name in FLAGS.items() if row[flag] is None]:
        yield f"Not tested: {listed(untested)}. {_why_untested(row)}"


def matched_contexts(row: Record) -> Iterator[str]:
    """`row` has the columns of `matched_intersections`."""
    if row["share_of_ceiling"] is not None:
        yield (
            f"In equal samples of {row['sample_size']:,}, the intersection is"
            f" {row['matched_intersection']:.3f}, against a ceiling of {row['ceiling']:.3f}:"
            f" {_share(row)} of it."
        )


def _raised(flag: str, row: Record) -> str:
    word, answer = row["word"], row["answer"]
    if flag == "has_answer_variant":
        return (
            f"Crowded out by a variant: {row['variant']}, or another form of it, comes first in"
            f" {_wins(row, 'variant_wins')}."
        )
    if flag == "has_word_variant":
        return (
            f"Another spelling of {word} wins: such spellings, above all {row['word_variant']},"
            f" come first in {_wins(row, 'word_variant_wins')}."
        )
    if flag == "is_rare":
        count, rarer = min((row["answer_occurrences"], answer), (row["word_occurrences"], word))
        return f"Rare: {rarer} occurs only {counted(count, 'time')}."
    return (
        f"Used in other contexts: in this corpus, {word} and {answer} share {_share(row)} as much"
        " context as two samples of one word do."
    )


def _record(counts: Record) -> str:
    """How often the flag goes with failure."""
    said = f"Of the pairs with this flag, {counts['flagged_failing']} of {counts['flagged']} fail"
    if counts["unflagged"]:
        said += f"; without it, {counts['unflagged_failing']} of {counts['unflagged']}"
    return f"{said}."


def _why_untested(row: Record) -> str:
    if row["word_occurrences"] is None:
        return "There is no corpus."
    reasons = []
    if row["has_answer_variant"] is None or row["has_word_variant"] is None:
        reasons.append("the corpus lacks the words that win, or their lemmas")
    if row["is_rare"] is None:
        reasons.append("the counts of a loaded model's text are unknown")
    if row["has_other_contexts"] is None:
        reasons.append("there are too few occurrences to compare contexts")
    return f"{'; '.join(reasons).capitalize()}."


def _wins(row: Record, column: str) -> str:
    return f"{row[column]} of {counted(row['answered'], 'question')}"


def _share(row: Record) -> str:
    low, high = row["share_of_ceiling_low"], row["share_of_ceiling_high"]
    return f"{row['share_of_ceiling']:.0%} [{low:.0%}, {high:.0%}]"
