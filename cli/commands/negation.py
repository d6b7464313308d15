"""The commands of the negation study: `build` and its three steps."""

from pathlib import Path
from typing import Annotated, Any

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.commands.analogies import Methods
from kotokura.cli.groups import app, load
from kotokura.cli.messages import progress_bars, show, show_hints
from kotokura.cli.options import Encoding, Replace, Scheduler, Target
from kotokura.cli.printing import print_document
from kotokura.etl.corpus.settings import CorpusSettings, LineEnds, Markup
from kotokura.etl.languages.language import RankBy
from kotokura.etl.vectors.settings import (
    DEFAULT_MODEL,
    Architecture,
    Context,
    Trainer,
    TrainingSettings,
)

_DEFAULT = TrainingSettings()


def _text(description: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=description, rich_help_panel="Corpus", **more)


def _model(description: str, *names: str) -> Any:
    return typer.Option(*names, help=description, rich_help_panel="Training")


MinCount = Annotated[int, typer.Option(min=1, help="Rarer words get no vector and make no pair.")]
Name = Annotated[str, typer.Option(help="The model's name.")]


def corpus_options(
    sources: Annotated[
        list[str], typer.Argument(help="Files, folders, URLs, or the word `wikipedia`.")
    ],
    language: Annotated[
        str, _text("ja or en. For any other, load CoNLL-U or add --tokenized.")
    ] = CorpusSettings.language,
    tokenized: Annotated[
        bool,
        _text(
            "Each line is a sentence, with spaces between its words. Any language.", "--tokenized"
        ),
    ] = False,
    pages: Annotated[
        int | None, _text("Stop after this many documents: 10,000 for wikipedia.", min=1)
    ] = None,
    verbs: Annotated[int | None, _text("Pairs per set. Up to 100 if not given.", min=2)] = None,
    rank_by: Annotated[
        RankBy | None,
        _text("Pairs with the commonest word (the default for ja), or answer (for en)."),
    ] = None,
    keep_words: Annotated[Path | None, _text("A list of Japanese words that stay whole.")] = None,
    markup: Annotated[Markup, _text("Strip wikitext, or HTML and XML tags, or nothing.")] = "auto",
    lines: Annotated[
        LineEnds, _text("Join the lines of a paragraph. auto does so if they are plainly wrapped.")
    ] = "auto",
    text_column: Annotated[
        str | None, _text("The key or column that holds the text; or the column's number.")
    ] = None,
    sheet: Annotated[str | None, _text("The sheet of a workbook.")] = None,
    encoding: Encoding = None,
    min_count: MinCount = _DEFAULT.min_count,
) -> Arguments:
    return locals()


def training_options(
    trainer: Annotated[
        Trainer | None, _model("batched if not given; gensim is the reference.")
    ] = None,
    architecture: Annotated[Architecture, _model("word2vec's two forms.")] = _DEFAULT.architecture,
    dimensions: Annotated[int, _model("The length of a vector.")] = _DEFAULT.dimensions,
    window: Annotated[int, _model("Words of context on a side.")] = _DEFAULT.window,
    context: Annotated[Context, _model("Which sides count.")] = _DEFAULT.context,
    epochs: Annotated[int, _model("Passes over the text.")] = _DEFAULT.epochs,
    negative: Annotated[int, _model("Negative samples.")] = _DEFAULT.negative,
    min_count: MinCount = _DEFAULT.min_count,
    sample: Annotated[float, _model("Subsampling of common words.")] = _DEFAULT.sample,
    learning_rate: Annotated[float, _model("At the start.")] = _DEFAULT.learning_rate,
    seed: Annotated[int, _model("With --threads 1, it fixes the vectors.")] = _DEFAULT.seed,
    seeds: Annotated[int, _model("Train this many models, from --seed on.")] = _DEFAULT.seeds,
    subwords: Annotated[bool, _model("Train fastText, with gensim.", "--subwords")] = False,
    compose: Annotated[
        bool,
        _model(
            "Make a vector the sum of a base form, its auxiliaries and a part of its own.",
            "--compose",
        ),
    ] = False,
) -> Arguments:
    return locals()


@app.command()
@bundled(corpus=corpus_options, training=training_options, target=options.target)
def build(
    corpus: Arguments,
    training: Arguments,
    target: Target,
    name: Name = DEFAULT_MODEL,
    pair_set: Annotated[
        list[str] | None,
        typer.Option(help="Ask this set besides negation, or `all`. Repeatable."),
    ] = None,
    method: Methods = None,
    replace: Replace = False,
    scheduler: Scheduler = None,
) -> None:
    """Load a corpus, train word2vec, ask the analogies and print the findings."""
    with target.open() as warehouse:
        with progress_bars() as progress:
            result = kotokura.build(
                warehouse,
                **(corpus | training),  # Both have min_count.
                name=name,
                pair_set=pair_set,
                method=method,
                replace=replace,
                scheduler=scheduler,
                progress=progress,
                on_stage=show,
            )
        print_document(kotokura.findings(warehouse, model=name))
    show_hints(result)


@load.command("corpus")
@bundled(corpus=corpus_options, target=options.target)
def load_corpus(
    corpus: Arguments, target: Target, replace: Replace = False, scheduler: Scheduler = None
) -> None:
    """Tokenize text, count its bigram contexts and find its word pairs."""
    with target.open() as warehouse, progress_bars() as progress:
        result = kotokura.load_corpus(
            warehouse, **corpus, replace=replace, scheduler=scheduler, progress=progress
        )
    show(result)


@app.command()
@bundled(training=training_options, target=options.target)
def train(
    training: Arguments,
    target: Target,
    name: Name = DEFAULT_MODEL,
    replace: Replace = False,
    scheduler: Scheduler = None,
) -> None:
    """Train word vectors on the stored corpus."""
    with target.open(create=False) as warehouse, progress_bars() as progress:
        result = kotokura.train(
            warehouse,
            **training,
            name=name,
            replace=replace,
            scheduler=scheduler,
            progress=progress,
        )
    show(result)
