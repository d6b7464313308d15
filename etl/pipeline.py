"""Chains the steps of the negation study."""

from collections.abc import Callable, Sequence

from kotokura.etl.analogy.finding import find_pairs, what_is_needed
from kotokura.etl.analogy.run import run_analogies
from kotokura.etl.analogy.settings import FEWEST_VERBS, NEGATION, VERBS, Method, PairSettings
from kotokura.etl.corpus.load import load_text
from kotokura.etl.corpus.settings import Corpus
from kotokura.etl.running import rules
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.vectors.settings import DEFAULT_MODEL, TrainingSettings
from kotokura.etl.vectors.train import train
from kotokura.warehouse import KotokuraError, Outcome, Warehouse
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
    settings = PairSettings(corpus.verbs or VERBS, corpus.min_count, corpus.rank_by)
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
        pair_sets = find_pairs(warehouse, settings, replace=replace)
        found = warehouse.value("SELECT count(*) FROM word_pairs WHERE pair_set = ?", [NEGATION])
        needed = corpus.verbs or fewest_pairs
        if found < needed:
            advice = what_is_needed(needed, settings)
            # More of the same text is no help if it is in another language, or garbled.
            warnings = [note for note in text.notes if note.startswith(WARNING)]
            raise KotokuraError(" ".join([f"Found {found} negation pairs.", advice, *warnings]))
    return [text, *pair_sets]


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
    """Load, train and ask, and return each stage's outcomes. It always asks negation by 3cosadd."""
    known = [*rules.inflections(), *warehouse.column("SELECT pair_set FROM pair_sets")]
    pair_sets = [each if each == "all" else pair_set_named(each, known) for each in pair_sets]
    asked = [] if "all" in pair_sets else [NEGATION, *pair_sets]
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
    finish(
        run_analogies(
            warehouse, [name], asked, [Method.ADD, *methods], replace=replace, progress=progress
        )
    )
    return stages
