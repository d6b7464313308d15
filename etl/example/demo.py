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
from kotokura.warehouse.advice import warehouse_option

STUDY = "generated"


def run_demo(
    warehouse: Warehouse,
    on_stage: pipeline.StageListener,
    *,
    replace: bool = False,
    progress: Progress = silent,
) -> None:
    """Run again, it reuses what is stored."""
    has_real_data = warehouse.rows("FROM steps WHERE NOT is_generated")
    has_demo = warehouse.rows("FROM corpora WHERE is_generated")
    if has_real_data and not has_demo:
        raise KotokuraError(
            f"{warehouse.path.name} holds real data. Give the demo another {warehouse_option()}."
        )
    world = World()
    with tempfile.TemporaryDirectory(dir=warehouse.scratch) as temporary:
        folder = Path(temporary)
        text, words = folder / "generated.txt", folder / "generated-words.txt"
        text.write_text("\n".join([*generate_text().sentences, *world.sentences()]), "utf-8")
        words.write_text("\n".join(world.meanings), "utf-8")
        corpus = Corpus([text], keep_words=words, is_generated=True)
        pipeline.build(warehouse, corpus, replace=replace, progress=progress, on_stage=on_stage)
        for outcomes in _run_study(warehouse, world, folder, replace, progress):
            on_stage(outcomes)


def _run_study(
    warehouse: Warehouse, world: World, folder: Path, replace: bool, progress: Progress
) -> Iterator[list[Outcome]]:
    """Yields after each stage. Each experiment's sheets are written as one file."""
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
    designs, _ = sheets.write_relevancy_sheets(warehouse, STUDY, judged)
    yield designs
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
