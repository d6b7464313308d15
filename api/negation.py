"""The negation study: `build` and its three steps."""

from collections.abc import Callable, Mapping
from dataclasses import replace as changed
from typing import Any

from kotokura.api.analogies import as_methods
from kotokura.api.calls import public
from kotokura.api.values import (
    Label,
    Names,
    Paths,
    StrPath,
    as_source,
    as_strings,
    at_least_one,
    optional_path,
    settings_from,
)
from kotokura.etl.corpus.settings import Corpus, CorpusSettings, LineEnds, Markup
from kotokura.etl.languages.language import RankBy
from kotokura.etl.running.progress import Progress, silent
from kotokura.etl.vectors.settings import (
    DEFAULT_MODEL,
    Architecture,
    Context,
    Trainer,
    TrainingSettings,
)
from kotokura.report.results import Result
from kotokura.warehouse import Outcome, Warehouse
from kotokura.warehouse.advice import WORD, command
from kotokura.warehouse.arguments import check_range


@public
def build(
    warehouse: Warehouse,
    sources: Paths,
    *,
    name: str = DEFAULT_MODEL,
    pair_set: Names | None = None,
    method: Names | None = None,
    language: str = CorpusSettings.language,
    tokenized: bool = False,
    pages: int | None = None,
    verbs: int | None = None,
    rank_by: RankBy | None = None,
    keep_words: StrPath | None = None,
    markup: Markup = CorpusSettings.markup,
    lines: LineEnds = CorpusSettings.lines,
    text_column: Label | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    min_count: int = TrainingSettings.min_count,
    trainer: Trainer | None = None,
    architecture: Architecture = TrainingSettings.architecture,
    dimensions: int = TrainingSettings.dimensions,
    window: int = TrainingSettings.window,
    context: Context = TrainingSettings.context,
    epochs: int = TrainingSettings.epochs,
    negative: int = TrainingSettings.negative,
    sample: float = TrainingSettings.sample,
    learning_rate: float = TrainingSettings.learning_rate,
    seed: int = TrainingSettings.seed,
    seeds: int = TrainingSettings.seeds,
    subwords: bool = False,
    compose: bool = False,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
    on_stage: Callable[[Result], None] | None = None,
) -> Result:
    """Load a corpus, train word2vec and ask the analogies. Then see `findings`.

    It takes the arguments of `load_corpus` and `train`. It always asks negation by 3cosadd.
    `pair_set` adds other sets, or "all", and `method` adds other methods.
    `on_stage` is called with the result of each of the three stages, as soon as it is stored.
    """
    corpus, training = _corpus(locals()), _training(locals())
    methods = as_methods(method)
    warehouse.check_open(write=True)
    from kotokura.etl import pipeline

    def tell(outcomes: list[Outcome]) -> None:
        if on_stage:
            on_stage(Result(outcomes))

    stages = pipeline.build(
        warehouse,
        corpus,
        training,
        name=name,
        pair_sets=as_strings(pair_set),
        methods=methods,
        replace=replace,
        scheduler=scheduler,
        progress=progress,
        on_stage=tell,
    )
    hints = (
        f"Next: {command('explain', WORD)}, or {command('export', to='report.html')}.",
        f"These findings are associations. {command('run experiment contexts')} tests the cause.",
    )
    return Result([outcome for stage in stages for outcome in stage], hints=hints)


@public
def load_corpus(
    warehouse: Warehouse,
    sources: Paths,
    *,
    language: str = CorpusSettings.language,
    tokenized: bool = False,
    pages: int | None = None,
    verbs: int | None = None,
    rank_by: RankBy | None = None,
    keep_words: StrPath | None = None,
    markup: Markup = CorpusSettings.markup,
    lines: LineEnds = CorpusSettings.lines,
    text_column: Label | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    min_count: int = TrainingSettings.min_count,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Tokenize text, count its bigram contexts and find its word pairs.

    `sources` are files, folders, URLs or the word "wikipedia". `language` is "ja" or "en". Text
    that is `tokenized`, and CoNLL-U in another language, is taken word for word, and needs
    `load_pairs`. `pages` stops after that many documents.

    `verbs` is the number of pairs per set, by default up to 100. They are those with the commonest
    word or answer, as `rank_by` says: by default the word in Japanese, and the answer in English.
    Words rarer than `min_count` make no pair. `keep_words` is a file of Japanese words that stay
    whole.

    `markup` says what to strip, and `lines` whether to join the lines of a paragraph. In a table,
    `text_column` holds the text. `scheduler` is the address of a Dask cluster.
    """
    corpus = _corpus(locals())
    warehouse.check_open(write=True)
    from kotokura.etl import pipeline

    text, *pair_sets = pipeline.load_corpus(
        warehouse, corpus, replace=replace, scheduler=scheduler, progress=progress
    )
    # The notes on the text come last, where they are seen.
    return Result([changed(text, notes=text.notes[:1]), *pair_sets], notes=text.notes[1:])


@public
def train(
    warehouse: Warehouse,
    *,
    name: str = DEFAULT_MODEL,
    trainer: Trainer | None = None,
    architecture: Architecture = TrainingSettings.architecture,
    dimensions: int = TrainingSettings.dimensions,
    window: int = TrainingSettings.window,
    context: Context = TrainingSettings.context,
    epochs: int = TrainingSettings.epochs,
    negative: int = TrainingSettings.negative,
    min_count: int = TrainingSettings.min_count,
    sample: float = TrainingSettings.sample,
    learning_rate: float = TrainingSettings.learning_rate,
    seed: int = TrainingSettings.seed,
    seeds: int = TrainingSettings.seeds,
    subwords: bool = False,
    compose: bool = False,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Train word vectors on the stored corpus, and store them as the model `name`.

    `window` is the words of context on a side, and `context` says which sides count. `negative`,
    `sample` and `min_count` are as in gensim. `seeds` trains that many models, from `seed` on.
    The seed fixes the vectors if the warehouse was opened with `threads=1`.

    `subwords` trains fastText, with gensim. `compose` makes a word's vector the sum of its base
    form, its auxiliaries and a part of its own.
    """
    training = _training(locals())
    warehouse.check_open(write=True)
    from kotokura.etl.vectors.train import train

    outcome = train(
        warehouse, name, training, replace=replace, scheduler=scheduler, progress=progress
    )
    return Result([outcome])


def _corpus(arguments: Mapping[str, Any]) -> Corpus:
    """From the arguments that `build` and `load_corpus` share."""
    check_range("verbs", arguments["verbs"], least=2)
    column = arguments["text_column"]
    settings = settings_from(
        CorpusSettings, {**arguments, "text_column": None if column is None else str(column)}
    )
    return Corpus(
        [as_source(each) for each in at_least_one("sources", arguments["sources"])],
        settings,
        optional_path(arguments["keep_words"]),
        arguments["verbs"],
        arguments["min_count"],
        rank_by=arguments["rank_by"],
    )


def _training(arguments: Mapping[str, Any]) -> TrainingSettings:
    """From the arguments that `build` and `train` share."""
    usual_trainer = "gensim" if arguments["subwords"] else TrainingSettings.trainer
    trainer = arguments["trainer"] or usual_trainer
    return settings_from(TrainingSettings, {**arguments, "trainer": trainer})
