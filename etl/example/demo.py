"""Runs both studies on generated data, through the same steps as real data."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from kotokura.etl import pipeline
from kotokura.etl.corpus.settings import Corpus
from kotokura.etl.example.subjects import Subjects
from kotokura.etl.example.text import generate_text
from kotokura.etl.example.world import World
from kotokura.etl.norms import sheets
from kotokura.etl.norms.load import load_norms
from kotokura.etl.retrieval.lexicons import load_lexicon
from kotokura.etl.retrieval.run import run_retrieval
from kotokura.etl.running.progress import Progress, silent
from kotokura.warehouse import KotokuraError, Outcome, Warehouse

STUDY = "generated"


def run_demo(
    warehouse: Warehouse, *, replace: bool = False, progress: Progress = silent
) -> Iterator[list[Outcome]]:
    """Yields after each step. Run again, it reuses what is stored."""
    if warehouse.rows("FROM steps WHERE NOT is_generated") and not warehouse.rows(
        "FROM corpora WHERE is_generated"
    ):
        raise KotokuraError(f"{warehouse.path.name} holds real data. Give the demo another --db.")
    world = World()
    with tempfile.TemporaryDirectory(dir=warehouse.scratch) as temporary:
        folder = Path(temporary)
        text, words = folder / "generated.txt", folder / "generated-words.txt"
        text.write_text("\n".join([*generate_text().sentences, *world.sentences()]), "utf-8")
        words.write_text("\n".join(world.meanings), "utf-8")
        corpus = Corpus([text], keep_words=words, is_generated=True)
        yield from pipeline.build(warehouse, corpus, replace=replace, progress=progress)
        yield from _run_study(warehouse, world, folder, replace, progress)


def _run_study(
    warehouse: Warehouse, world: World, folder: Path, replace: bool, progress: Progress
) -> Iterator[list[Outcome]]:
    """Each experiment's sheets are written as one file."""
    subjects = Subjects(world)
    familiarity, stimuli = folder / "familiarity.csv", folder / "stimuli.csv"
    world.familiarity().write_csv(familiarity)
    sheets.write_stimuli(familiarity, stimuli)

    progress("Experiment 1", 0, None)
    written = folder / "generated-responses.csv"
    sheets.write_recollection_sheets(stimuli, written)
    subjects.recollect(written)
    yield load_norms(
        warehouse, "recollection", [written], STUDY, replace=replace, is_generated=True
    )

    progress("Experiment 2", 0, None)
    judged = folder / "generated-judgments.csv"
    yield sheets.write_relevancy_sheets(warehouse, STUDY, judged)[0]
    subjects.judge(judged)
    yield load_norms(warehouse, "relevancy", [judged], STUDY, replace=replace, is_generated=True)

    thesaurus, dictionary = folder / "generated-thesaurus.csv", folder / "generated-dictionary.csv"
    world.thesaurus().write_csv(thesaurus)
    world.dictionary().write_csv(dictionary)
    yield [
        load_lexicon(
            warehouse, "thesaurus", thesaurus, thesaurus.stem, replace=replace, is_generated=True
        ),
        load_lexicon(
            warehouse, "dictionary", dictionary, dictionary.stem, replace=replace, is_generated=True
        ),
    ]
    yield run_retrieval(warehouse, [STUDY], replace=replace, progress=progress)
