"""The content words of definitions, in Japanese or in a language with spaces."""

import numpy as np
import polars as pl

_JAPANESE = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
# Letters with their combining marks, and perhaps an ending after an apostrophe, as in `one's`.
_WORD = r"\p{L}[\p{L}\p{M}]*(?:'\p{L}+)?"
_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "副詞")
_FUNCTION_WORDS = """
    a an the and or but nor if than as that which who whom whose what when where while of to in on
    at by for from with without into onto about over under through between is are was were be been
    being am do does did has have had not no it its this these those he she they we you i him her
    them his their our your my one's can could may might must shall should will would so such very
    e g etc esp usu する ある いる なる こと もの
""".split()  # noqa: SIM905


def content_words(definitions: pl.Series) -> pl.Series:
    """A list of terms for each definition. Japanese ones are analysed, and give base forms."""
    texts = definitions.str.normalize("NFKC").str.to_lowercase()
    terms = texts.str.extract_all(_WORD)
    is_japanese = texts.str.contains(_JAPANESE)
    if is_japanese.any():
        analysed = iter(_japanese(texts.filter(is_japanese).to_list()))
        mixed = [
            next(analysed) if needs_analysis else words
            for needs_analysis, words in zip(is_japanese, terms.to_list(), strict=True)
        ]
        terms = pl.Series(mixed, dtype=pl.List(pl.String))
    return terms.list.eval(pl.element().filter(~pl.element().is_in(_FUNCTION_WORDS)))


def _japanese(texts: list[str]) -> list[list[str]]:
    from kotokura.etl.corpus.morphemes import Analyser
    from kotokura.etl.corpus.text import sentences

    analyser = Analyser()
    numbers = analyser.analyse([" ".join(sentences(text)) for text in texts])
    bases = [each.base if each.pos in _CONTENT else "" for each in analyser.known]
    # The number 0 marks the end of a text.
    ends = np.flatnonzero(numbers == 0)
    return [
        [bases[number] for number in text.tolist() if bases[number]]
        for text in np.split(numbers, ends[:-1])
    ]
