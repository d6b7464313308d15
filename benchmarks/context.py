"""Models in context, beside minicons on the same sentences. The models come from the hub."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from benchmarks.negation import copy_of
from benchmarks.timing import DATA, WORK, Row, call, kotokura, plain
from kotokura import Warehouse, load_vectors
from kotokura.etl.vectors import excerpts, pieces, storing
from kotokura.etl.vectors.settings import ContextSettings

MODELS = ("distilbert/distilgpt2", "distilbert/distilbert-base-uncased")
# A fourteenth of the default job. Words share sentences a little less often than they do there.
SETTINGS = ContextSettings(limit=1000, sentences=1)
PEERS = {"minicons, batches of 32": [], "the same, sorted by length": ["sorted"]}


def english() -> str:
    if not (WORK / "english.duckdb").exists():
        text = DATA / "corpora/enwiki/wiki_00.xz"
        kotokura("english", "build", text, "--language", "en", "--epochs", 1, "--dimensions", 8)
    return "english"


def in_context() -> Iterator[Row]:
    for model in MODELS:
        with Warehouse.open(WORK / f"{copy_of(english())}.duckdb", write=True) as warehouse:
            yield from compared(warehouse, model)


def compared(warehouse: Warehouse, model: str) -> Iterator[Row]:
    """Our time includes choosing the sentences and storing the vectors. The peer's does not."""
    readings, comparable = readings_for_minicons(warehouse, model)
    (WORK / "readings.json").write_text(json.dumps(readings))
    ours = call(
        lambda: load_vectors(warehouse, model, name="m", in_context=True, **asdict(SETTINGS))
    )
    job = f"`load_vectors` in context, {model.partition('/')[2]}, {len(readings):,} readings"
    for peer, options in PEERS.items():
        plain("context", model, "readings.json", "minicons.npz", *options)
        with np.load(WORK / "minicons.npz") as result:
            difference = largest_difference(warehouse, result, comparable)
            agreement = f"{len(comparable)} words agree to {difference:.0e}"
            yield Row(job, ours, f"{peer} ({agreement})", float(result["seconds"]))


def readings_for_minicons(warehouse: Warehouse, model: str) -> tuple[list[tuple], list[str]]:
    """The readings that minicons can make, and the words for which it takes the right pieces.

    It cuts a word into pieces apart from its sentence, and takes the last place where these stand.
    It fails if they stand nowhere, so it is spared such readings.
    """
    from kotokura.etl.vectors.hidden_states import Reader

    reader = Reader(model)  # Also downloads the model, before anything is timed.
    words = excerpts.vocabulary(warehouse, SETTINGS.limit).words
    chosen = excerpts.sample(warehouse, words, SETTINGS.sentences, SETTINGS.seed)
    texts = {reading: text for text, readings in chosen.items() for reading in readings}
    possible, misread = [], set()
    for ids, readings in pieces.inputs_for(chosen, reader.tokenizer, reader.most_pieces).items():
        for reading, places, *_ in readings:
            text, start, end = texts[reading], reading.start, reading.end
            word = f" {text[start:end]}" if start else text[:end]
            alone = tuple(reader.tokenizer(word, add_special_tokens=False).input_ids)
            starts = [n for n in range(len(ids)) if ids[n : n + len(alone)] == alone]
            if starts:
                possible.append((reading.word, text, start, end))
            if not starts or places != list(range(starts[-1], starts[-1] + len(alone))):
                misread.add(reading.word)
    return sorted(possible), [word for word in words.values() if word not in misread]


def largest_difference(
    warehouse: Warehouse, result: np.lib.npyio.NpzFile, words: list[str]
) -> float:
    """The distance between the two vectors of a word, as a share of their length, in any layer."""
    their_rows = [result["words"].tolist().index(word) for word in words]
    shares = []
    for layer, matrix in enumerate(result["means"]):
        stored = warehouse.arrow(
            "SELECT vector FROM vectors WHERE model = $model AND list_contains($words, word)"
            " ORDER BY list_position($words, word)",
            {"model": f"m-layer{layer}", "words": words},
        )
        ours, theirs = storing.matrix_of(stored["vector"].combine_chunks()), matrix[their_rows]
        shares.append(np.linalg.norm(ours - theirs, axis=1) / np.linalg.norm(theirs, axis=1))
    return float(np.max(shares))
