"""The commands that load vectors and word pairs made elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

import kotokura
from kotokura.cli import options
from kotokura.cli.bundles import Arguments, bundled
from kotokura.cli.groups import load
from kotokura.cli.messages import progress_bars, show
from kotokura.cli.options import Encoding, Replace, Target
from kotokura.etl.vectors.settings import ALL_LAYERS, ContextSettings, Layer


@load.command()
@bundled(target=options.target)
def vectors(
    path: Annotated[str, typer.Argument(help="A vector file, or a model's folder or hub name.")],
    name: Annotated[str, typer.Option(help="The model's name.")],
    target: Target,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Keep only the first words. In context, how many of the commonest words to read:"
            f" by default {ContextSettings.limit:,}.",
        ),
    ] = None,
    in_context: Annotated[
        bool,
        typer.Option(
            "--in-context",
            help="Read each word in sentences of the corpus, with a model such as BERT or GPT-2.",
        ),
    ] = False,
    layer: Annotated[
        str | None,
        typer.Option(
            metavar="N|all", help="In context, the layer to store. 0 is the input. By default all."
        ),
    ] = None,
    sentences: Annotated[
        int | None,
        typer.Option(
            min=1, help=f"In context, sentences per word. By default {ContextSettings.sentences}."
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            min=0, help=f"In context, chooses the sentences. By default {ContextSettings.seed}."
        ),
    ] = None,
    prompt: Annotated[
        str | None,
        typer.Option(help="Text that a sentence model reads before each word, such as 'query: '."),
    ] = None,
    trust_pickle: Annotated[
        bool, typer.Option("--trust-pickle", help="Open a gensim pickle, which can run code.")
    ] = False,
    encoding: Encoding = None,
    replace: Replace = False,
) -> None:
    """Load word2vec text or binary, GloVe, fastText, gensim or sentence-transformers vectors.

    With `--in-context`, a model such as BERT or GPT-2 reads the words in the corpus's sentences.
    """
    chosen_layer = _layer(layer)
    with target.open() as warehouse, progress_bars() as progress:
        result = kotokura.load_vectors(
            warehouse,
            path,
            name=name,
            limit=limit,
            in_context=in_context,
            layer=chosen_layer,
            sentences=sentences,
            seed=seed,
            prompt=prompt,
            trust_pickle=trust_pickle,
            encoding=encoding,
            replace=replace,
            progress=progress,
        )
    show(result)


def _layer(typed: str | None) -> Layer | None:
    if typed is None:
        return None
    if typed == ALL_LAYERS:
        return ALL_LAYERS
    if not typed.isdecimal():
        raise typer.BadParameter("give a number from 0, or all.", param_hint="--layer")
    return int(typed)


@load.command()
@bundled(table=options.table, target=options.target)
def pairs(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or archives.")],
    table: Arguments,
    target: Target,
    name: Annotated[
        str | None, typer.Option(help="The set's name, or a prefix for the names of several.")
    ] = None,
    fold_case: Annotated[
        bool,
        typer.Option("--fold-case", help="Put the words in lower case, for vectors that are."),
    ] = False,
    replace: Replace = False,
) -> None:
    """Load BATS files, questions-words.txt, or a table of pairs or of questions.

    A table has the columns `word` and `answer`, or `word1` to `word4` for whole questions, and
    perhaps `pair_set`.
    """
    with target.open() as warehouse:
        result = kotokura.load_pairs(
            warehouse, paths, **table, name=name, fold_case=fold_case, replace=replace
        )
    show(result)
