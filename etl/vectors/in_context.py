"""Reads words in the corpus's sentences with a model such as BERT, and stores its layers."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from kotokura.etl.naming.retrievers import claim_names
from kotokura.etl.running.progress import Progress
from kotokura.etl.vectors import excerpts, pieces, pretrained, storing
from kotokura.etl.vectors.excerpts import Vocabulary
from kotokura.etl.vectors.pieces import Located
from kotokura.etl.vectors.settings import ALL_LAYERS, ContextSettings, Layer
from kotokura.warehouse import KotokuraError, Warehouse, advice
from kotokura.warehouse.errors import counted

TRAINER = "in-context"


def read(
    warehouse: Warehouse,
    step_id: int,
    source: str,
    family: str,
    vocabulary: Vocabulary,
    settings: ContextSettings,
    progress: Progress,
) -> Iterator[str]:
    claim_names(warehouse, [family])
    pretrained.require(source, "torch", "transformers")
    progress("Opening the model", 0, None)
    from kotokura.etl.vectors.hidden_states import Reader

    reader = Reader(source)
    names = _model_names(source, family, settings.layer, reader.last_layer)
    claim_names(warehouse, list(names.values()))
    progress("Choosing sentences", 0, None)
    chosen = excerpts.sample(warehouse, vocabulary.words, settings.sentences, settings.seed)
    inputs = pieces.inputs_for(chosen, reader.tokenizer, reader.most_pieces)
    readings = [located for of_input in inputs.values() for located in of_input]
    with_pieces = {located.reading.word for located in readings if located.has_known_piece}
    words = [word for word in vocabulary.words.values() if word in with_pieces]
    if not words:
        raise KotokuraError(
            f"The model {source} knows no piece of any word. Choose one for the corpus's language."
        )
    of_known_words = {
        ids: [located for located in of_input if located.reading.word in with_pieces]
        for ids, of_input in inputs.items()
    }
    with pretrained.explaining(f"The model {source} could not read a sentence"):
        matrices = reader.means(of_known_words, words, list(names), warehouse.threads, progress)

    summaries = []
    for (layer, name), matrix in zip(names.items(), matrices, strict=True):
        model = storing.Model(name, family, TRAINER, layer=layer)
        summary, *left_out = storing.store(warehouse, step_id, model, [(words, matrix)])
        summaries.append(summary)
        yield from (f"{name}: {note}" for note in left_out)
    yield summaries[-1] if len(names) == 1 else f"{names[0]} to {summaries[-1]}"
    encoder = pretrained.Encoder(
        family, reader.network.config.model_type, reader.last_layer, "mean"
    )
    pretrained.record(warehouse, step_id, source, encoder, reader.network)
    _store_readings(warehouse, step_id, family, readings)
    yield from _notes_on_readings(warehouse, family, settings.sentences)
    if ignored := [word for word in vocabulary.words.values() if word not in with_pieces]:
        yield (
            f"Left out {counted(len(ignored), 'word')} of which the model knows no piece,"
            f" such as {ignored[0]!r}."
        )
    if vocabulary.absent:
        yield (
            f"The corpus has no sentence for {counted(len(vocabulary.absent), 'word')} of the pairs"
            f" or studies, such as {vocabulary.absent[0]}."
        )


def _model_names(source: str, family: str, layer: Layer, last_layer: int) -> dict[int, str]:
    if layer == ALL_LAYERS:
        return {number: f"{family}-layer{number}" for number in range(last_layer + 1)}
    if layer > last_layer:
        raise KotokuraError(
            f"{source} has no layer {layer}. Give {advice.option_name('layer')} a number from 0 to"
            f" {last_layer}, or leave it out for all."
        )
    return {layer: family}


def _store_readings(
    warehouse: Warehouse, step_id: int, family: str, readings: Sequence[Located]
) -> None:
    rows = [
        {
            "family": family,
            "word": located.reading.word,
            "sentence_id": located.reading.sentence_id,
            "position": located.reading.position,
            "pieces": len(located.places),
            "crosses_edge": located.crosses_edge,
            "has_unknown_piece": located.has_unknown_piece,
        }
        for located in readings
    ]
    warehouse.insert("word_readings", step_id, pa.Table.from_pylist(rows))


def _notes_on_readings(warehouse: Warehouse, family: str, wanted: int) -> Iterator[str]:
    [summary] = warehouse.records("FROM reading_summaries WHERE family = ?", [family])
    yield (
        f"Made {counted(summary['readings'], 'reading')} of words in"
        f" {counted(summary['sentences'], 'sentence')}. In {summary['crossing_share']:.1%} of the"
        " readings, a piece crosses the word's edge."
    )
    rare = warehouse.column(
        "SELECT word FROM word_readings WHERE family = ? GROUP BY word HAVING count(*) < ?"
        " ORDER BY count(*), word",
        [family, wanted],
    )
    if rare:
        yield (
            f"The corpus has fewer than {wanted:,} sentences for {counted(len(rare), 'word')}, such"
            f" as {rare[0]}."
        )
    if summary["unknown_words"]:
        yield (
            f"The model does not know a piece in {counted(summary['unknown_readings'], 'reading')}"
            f" of {counted(summary['unknown_words'], 'word')}. The table word_readings has them."
        )
