"""The content words of definitions, in Japanese or in a language with spaces."""

import polars as pl

_JAPANESE = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
# Letters with their combining marks, and perhaps an ending after an apostrophe, as in `one's`.
_WORD = r"\p{L}[\p{L}\p{M}]*(?:'\p{L}+)?"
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
        from kotokura.etl.languages.japanese.terms import content_bases

        analysed = iter(content_bases(texts.filter(is_japanese).to_list()))
        mixed = [
            next(analysed) if needs_analysis else words
            for needs_analysis, words in zip(is_japanese, terms.to_list(), strict=True)
        ]
        terms = pl.Series(mixed, dtype=pl.List(pl.String))
    return terms.list.eval(pl.element().filter(~pl.element().is_in(_FUNCTION_WORDS)))
