"""What differs between languages: sentences, words and the rules for pairs."""

from kotokura.etl.languages.english import ENGLISH
from kotokura.etl.languages.given import GIVEN
from kotokura.etl.languages.japanese import JAPANESE
from kotokura.etl.languages.language import Language
from kotokura.warehouse import Warehouse

# The languages that have rules of their own, by the code that chooses each.
WITH_RULES: dict[str, Language] = {each.code: each for each in (JAPANESE, ENGLISH)}


def language_of(warehouse: Warehouse) -> Language:
    """The language of the stored corpus."""
    return WITH_RULES.get(warehouse.value("SELECT corpus_language()"), GIVEN)
