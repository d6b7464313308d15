"""The verbs of the corpus, with their negations."""

from kotokura.etl.languages.language import Candidate, RankBy
from kotokura.warehouse import Warehouse, definitions

VERB = "VERB"


def negations(warehouse: Warehouse, rank_by: RankBy) -> list[Candidate]:
    found = [Candidate(*row) for row in warehouse.rows(definitions.load("english_negations"))]
    if rank_by == "word":
        return [each for each in found if each.word_occurrences]
    negated = [each for each in found if each.answer]
    return sorted(negated, key=lambda each: -each.answer_occurrences)
