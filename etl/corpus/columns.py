"""Which column of a table, or key of a record, holds the text and which the title."""

from collections.abc import Iterable

from kotokura.etl.corpus.settings import CorpusSettings
from kotokura.etl.naming.keys import match_key
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import option_name

_TEXT = ("text", "本文", "テキスト", "content", "body", "sentence", "文", "原文文字列")
_TITLE = ("title", "タイトル", "題名")


def text_column(names: Iterable[str], settings: CorpusSettings) -> str | None:
    return _first_of([settings.text_column] if settings.text_column else _TEXT, names)


def title_column(names: Iterable[str]) -> str | None:
    return _first_of(_TITLE, names)


def _first_of(wanted: Iterable[str], names: Iterable[str]) -> str | None:
    by_key = {match_key(name): name for name in names}
    return next((by_key[key] for key in map(match_key, wanted) if key in by_key), None)


def no_text_column(names: Iterable[str], where: str, settings: CorpusSettings) -> KotokuraError:
    return KotokuraError(
        f"{where} has no column {settings.text_column or _TEXT[0]}, only: {', '.join(names)[:200]}."
        f" Name the one that holds the text with {option_name('text_column')}."
    )
