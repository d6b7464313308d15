"""Chains the steps of the negation study."""

from collections.abc import Callable, Sequence
from dataclasses import replace as changed

from kotokura.etl.analogy.finding import find_pairs, what_is_needed
from kotokura.etl.analogy.run import run_analogies
from kotokura.etl.analogy.settings import FEWEST_VERBS, NEGATION, VERBS, Method, PairSettings
from kotokura.etl.corpus.load import load_text
from kotokura.etl.corpus.settings import Corpus
from kotokura.etl.languages import language_of
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.vectors.settings import DEFAULT_MODEL, TrainingSettings
from kotokura.etl.vectors.train import train
from kotokura.warehouse import KotokuraError, Outcome, Warehouse
from kotokura.warehouse.advice import PATH, command, option
from kotokura.warehouse.catalogue import pair_set_named
from kotokura.warehouse.errors import WARNING

# Called with the outcomes of each stage of a longer job, as soon as they are stored.
StageListener = Callable[[list[Outcome]], None]


def load_corpus(
    warehouse: Warehouse,
    corpus: Corpus,
    *,
    fewest_pairs: int = 0,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> list[Outcome]:
    """Store the text and the pair sets found in it. With too few negation pairs, store nothing."""
    with warehouse.transaction():
        text = load_text(
            warehouse,
            corpus.sources,
            corpus.settings,
            keep_words=corpus.keep_words,
            replace=replace,
            is_generated=corpus.is_generated,
            scheduler=scheduler,
            progress=progress,
        )
        language = language_of(warehouse)
        rank_by = corpus.rank_by or language.rank_by
        settings = PairSettings(corpus.verbs or VERBS, corpus.min_count, rank_by)
        pair_sets = find_pairs(warehouse, settings, replace=replace)
        if language.pair_rules():
            _check_negation(warehouse, text, corpus.verbs or fewest_pairs, settings)
        elif not warehouse.rows("FROM pair_sets"):
            if fewest_pairs:
                said = [_pairs_come_from_a_file(), "Nothing was stored.", *_warnings(text)]
                raise KotokuraError(" ".join(said))
            text = changed(text, notes=(*text.notes, _pairs_come_from_a_file()))
    return [text, *pair_sets]


def _check_negation(
    warehouse: Warehouse, text: Outcome, needed: int, settings: PairSettings
) -> None:
    found = warehouse.value("SELECT count(*) FROM word_pairs WHERE pair_set = ?", [NEGATION])
    if found >= needed:
        return
    # More of the same text is no help if it is in another language, or garbled.
    warnings = _warnings(text)
    advice = what_is_needed(warehouse, needed, settings)
    if warnings:
        advice = " ".join([f"The study needs {needed}.", *warnings])
    raise KotokuraError(f"Found {found} negation pairs. {advice}")


def _warnings(text: Outcome) -> list[str]:
    return [note for note in text.notes if note.startswith(WARNING)]


def _pairs_come_from_a_file() -> str:
    return (
        "This corpus is taken word for word, so no pairs are found in it. Load your own with"
        f" {command('load pairs', PATH)}. In English, {option(language='en')} finds the negations."
    )


def build(
    warehouse: Warehouse,
    corpus: Corpus,
    training: TrainingSettings = TrainingSettings(),
    *,
    name: str = DEFAULT_MODEL,
    pair_sets: Sequence[str] = (),
    methods: Sequence[str] = (),
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
    on_stage: StageListener | None = None,
) -> list[list[Outcome]]:
    """Load, train and ask, and return each stage's outcomes.

    It always asks negation by 3cosadd. If there is no such set, it asks all by default.
    """
    found = corpus.settings.chosen_language.pair_rules()
    known = [*found, *warehouse.column("SELECT pair_set FROM pair_sets")]
    pair_sets = [each if each == "all" else pair_set_named(each, known) for each in pair_sets]
    stages = []

    def finish(outcomes: list[Outcome]) -> None:
        stages.append(outcomes)
        if on_stage:
            on_stage(outcomes)

    finish(
        load_corpus(
            warehouse,
            corpus,
            fewest_pairs=FEWEST_VERBS,
            replace=replace,
            scheduler=scheduler,
            progress=progress,
        )
    )
    model = train(
        warehouse, name, training, replace=replace, scheduler=scheduler, progress=progress
    )
    finish([model])
    always = [NEGATION] if warehouse.find("pair-set", NEGATION) is not None else []
    asked = [] if "all" in pair_sets else [*always, *pair_sets]
    finish(
        run_analogies(
            warehouse, [name], asked, [Method.ADD, *methods], replace=replace, progress=progress
        )
    )
    return stages
