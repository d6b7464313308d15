"""What the corpus and a model say about one word or two that make no pair of a set."""

from kotokura.report import diagnoses, evidence, layers
from kotokura.report.evidence import SHOWN
from kotokura.report.explanation import Explanation, Frequency, Neighbour
from kotokura.warehouse import Warehouse, catalogue
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.quoting import literal


def explain_unpaired(
    warehouse: Warehouse, word: str, other: str | None, filters: Filters
) -> Explanation:
    explanation = Explanation(None, None, word, other)
    chosen = (
        f"WITH chosen AS (SELECT 0 AS pair_id, {literal(word)} AS word,"
        f" {literal(other or word)} AS answer)"
    )
    if other:
        explanation.sentences.append(
            "These words are no pair of a set, so no analogy or experiment has tested them."
        )
    if warehouse.value("SELECT has_corpus()"):
        for each in explanation.words:
            count = warehouse.value(f"SELECT occurrences FROM words WHERE word = {literal(each)}")
            explanation.frequencies.append(Frequency(each, count or 0, None))
        explanation.contexts = [context for _, context in evidence.contexts(warehouse, chosen)]
    if other:
        for row in warehouse.records(f"{chosen} FROM sampled_intersections('chosen')"):
            explanation.sentences += diagnoses.matched_contexts(row)
    _add_vectors(warehouse, explanation, filters)
    return explanation


def _add_vectors(warehouse: Warehouse, explanation: Explanation, filters: Filters) -> None:
    """From the first model that has the words."""
    models = catalogue.select(warehouse, "models", Filters(model=filters.model))
    in_order = models.order("step_id, seed, part DESC").project("model")
    names = [name for (name,) in in_order.fetchall()]
    layers_of = layers.among(warehouse, names)
    names = [name for name in names if name not in layers_of or name == layers_of[name].middle]
    words = explanation.words
    known = warehouse.rows(
        f"SELECT model, word FROM vectors WHERE word IN ({', '.join(map(literal, words))})"
    )
    lacking = {name: [word for word in words if (name, word) not in known] for name in names}
    if not names:
        return
    model = min(names, key=lambda name: len(lacking[name]))
    if lacking[model]:
        explanation.sentences.append(
            f"{model} has no vector for {' or for '.join(lacking[model])}."
        )
        return
    explanation.model = model
    if model in layers_of:
        explanation.sentences.append(layers_of[model].note())
    word, other = explanation.word, explanation.answer
    ranked = warehouse.rows(
        "SELECT word, similarity, row_number() OVER () AS place FROM"
        f" neighbours({literal(model)}, {literal(word)}, most := NULL)"
        f" QUALIFY place <= {SHOWN} OR word = {literal(other or word)} ORDER BY place"
    )
    explanation.neighbours = [Neighbour(name, cosine) for name, cosine, _ in ranked[:SHOWN]]
    explanation.sentences += [
        f"Their cosine is {cosine:.3f}, and {other} is number {place:,} among the neighbours of"
        f" {word}."
        for name, cosine, place in ranked
        if name == other
    ]
