"""Puts a row of the view `diagnoses` into words."""

from typing import Any


def sentences(row: dict[str, Any]) -> list[str]:
    """The diagnosis, and then its evidence."""
    found = [_diagnosis(row)]
    if row["score_sum"] is not None:
        found.append(f"Score: {row['score_sum']:g} of {row['answered']} points.")
    if row["ceiling"] is not None:
        found.append(
            f"In equal samples of {row['sample_size']:,}, the intersection is"
            f" {row['matched_intersection']:.3f}, against a ceiling of {row['ceiling']:.3f}."
        )
    return found


def _diagnosis(row: dict[str, Any]) -> str:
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
