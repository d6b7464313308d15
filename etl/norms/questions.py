"""Finds which headers of a form, or which prompts of an experiment, ask about which words.

A stimulus inside a header proves little: 携帯 is also in 携帯番号. What counts is the wording
around it, such as 「*」から連想する語, which a form repeats for each stimulus. Different wordings
are different questions, and their answers are never pooled.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Self

from kotokura.etl.naming.keys import match_key
from kotokura.etl.norms import numbering, prompts
from kotokura.etl.norms.layout import Question
from kotokura.etl.norms.personal import is_about_person
from kotokura.etl.norms.prompts import BARE, Reading
from kotokura.etl.norms.settings import NormSettings
from kotokura.etl.norms.stimuli import Words
from kotokura.etl.tables.columns import Table
from kotokura.warehouse import KotokuraError
from kotokura.warehouse.advice import Placeholder, is_command_line, option, option_name

_LIKELY_RELATIONS = {
    "synonymy": "似|同じ|[同類]義|synonym|similar|same",
    "antonymy": "反対|対義|antonym|opposite",
}
_MOST_WORDINGS_LISTED = 6


@dataclass
class _Wording:
    """A question's text with a * for each word, and the headers that are worded so.

    `words` has, for the place of each such header, the words that it has instead of the stars.
    `marked` is as in `Reading`.
    """

    text: str
    marked: int = 0
    words: dict[int, tuple[str, ...]] = field(default_factory=dict)

    @property
    def keys(self) -> set[tuple[str, ...]]:
        return {tuple(map(match_key, words)) for words in self.words.values()}

    @property
    def rank(self) -> tuple[int, int, int]:
        """Higher for a wording that finds more words, then more marked ones, then longer ones."""
        return len(self.keys), self.marked, -len(self.text)

    def ties_with(self, other: Self) -> bool:
        """Whether the other finds different words in the same headers, and ranks as high."""
        share_headers = not self.words.keys().isdisjoint(other.words)
        return share_headers and self.keys != other.keys and self.rank == other.rank


class Finder:
    """Finds the questions among `headers`, which are keyed by place.

    With `known` words, only those stimuli are found. Without them, a stimulus is any word that is a
    whole header or is marked in one. With `as_pair`, a question has a stimulus and a target.
    """

    def __init__(
        self,
        table: Table,
        settings: NormSettings,
        known: Words | None,
        headers: Mapping[int, str],
        *,
        as_pair: bool,
        numbered: bool = True,
    ) -> None:
        """With `numbered`, numbers as in `1. dog [2]` are taken off the headers."""
        self._table = table
        self._settings = settings
        self._known = known
        self._known_stimuli = known.stimuli if known else {}
        self._as_pair = as_pair
        self._texts = {
            place: prompts.tidied(text) for place, text in headers.items() if text.strip()
        }
        self._numbers: dict[int, int] = {}
        if numbered:
            split = numbering.split_all(self._texts, known, as_pair=as_pair)
            self._texts = {place: header.text for place, header in split.items()}
            self._numbers = {place: each.number for place, each in split.items() if each.number}

    def questions(self) -> dict[int, Question]:
        if self._settings.questions:
            return self._given_questions()
        bare = self._bare_wording()
        worded = self._question_wordings(self._texts.keys() - bare.words.keys())
        if worded:
            self._drop_bare_non_questions(bare, worded[0])
            is_asked_both_ways = not bare.keys.isdisjoint(worded[0].keys)
            if len(worded) > 1 or is_asked_both_ways:
                raise self._several_questions_error([*worded, bare] if bare.words else worded)
        return {
            place: self._question(place, words)
            for wording in (bare, *worded)
            for place, words in wording.words.items()
        }

    def _may_be_stimulus(self, word: str) -> bool:
        return self._known is None or match_key(word) in self._known.stimuli

    def _question(
        self, place: int, words: tuple[str, ...], relation: str | None = None
    ) -> Question:
        stimulus = self._known_stimuli.get(match_key(words[0]), words[0])
        target = words[1] if self._as_pair else None
        return Question(stimulus, target, relation, self._numbers.get(place, 0))

    def _given_questions(self) -> dict[int, Question]:
        """The questions in the wordings that the user gave. The longest wording is tried first."""
        found: dict[int, Question] = {}
        for given in sorted(self._settings.questions, key=lambda text: -len(text.split("=")[0])):
            wording, relation = _wording_and_relation(given)
            fitting = self._fitting(wording, taken=found)
            if not fitting:
                stars = "a * for each word" if self._as_pair else "a * for the stimulus"
                raise self._table.header_error(
                    f"no question about a stimulus is worded {wording}. Give"
                    f" {option_name('question')} a whole question, with {stars}"
                )
            for place, words in fitting.items():
                found[place] = self._question(place, words, relation)
        return found

    def _fitting(self, wording: str, taken: Collection[int] = ()) -> dict[int, tuple[str, ...]]:
        """The words of each header that has this wording, except for the headers in `taken`."""
        pattern = prompts.pattern_of(prompts.tidied(wording))
        fitting = {}
        for place, text in self._texts.items():
            if place in taken:
                continue
            words = self._bare_words(text) if wording == BARE else self._words_in(text, pattern)
            if words:
                fitting[place] = words
        return fitting

    def _words_in(self, text: str, pattern: re.Pattern[str]) -> tuple[str, ...] | None:
        """The stimulus or the pair in a text that matches the pattern of a wording."""
        found = pattern.fullmatch(text)
        if not found:
            return None
        words = tuple(word.strip() for word in found.groups())
        if not self._as_pair:
            # A question may name its one stimulus twice.
            words = tuple(set(words))
        expected = 2 if self._as_pair else 1
        return words if len(words) == expected and self._may_be_stimulus(words[0]) else None

    def _bare_words(self, text: str) -> tuple[str, ...] | None:
        """The stimulus or the pair, if the text is nothing more than that."""
        if self._as_pair:
            pair = prompts.bare_pair(text, by_space=self._may_split_at_space(text))
            return pair if pair and self._may_be_stimulus(pair[0]) else None
        if self._known:
            is_stimulus = self._may_be_stimulus(text)
        else:
            is_stimulus = prompts.is_word(text) and not prompts.has_quotes(text)
        return (text,) if is_stimulus else None

    def _may_split_at_space(self, text: str) -> bool:
        """Whether a text such as `cat dog` may be read as a pair."""
        if self._known:
            last_word = text.rpartition(" ")[2]
            is_pair_likely = match_key(last_word) in self._known.targets
        else:
            is_pair_likely = self._settings.wide
        return is_pair_likely and not is_about_person(text)

    def _bare_wording(self) -> _Wording:
        return _Wording(BARE, words=self._fitting(BARE))

    def _possible_wordings(self, places: set[int]) -> list[_Wording]:
        """Every wording that one of these headers could have, the best ranked first."""
        wordings: dict[str, _Wording] = {}
        for place in sorted(places):
            text = self._texts[place]
            for reading in prompts.readings(text, self._known, as_pair=self._as_pair):
                if is_about_person(text) and not _is_clearly_question(reading):
                    continue
                key = prompts.pattern_of(reading.wording).pattern
                wording = wordings.setdefault(key, _Wording(reading.wording, reading.marked))
                wording.words[place] = reading.words
        return sorted(wordings.values(), key=lambda wording: wording.rank, reverse=True)

    def _question_wordings(self, places: set[int]) -> list[_Wording]:
        """The wordings that are questions, the commonest first. Each header has one at most."""
        ranked = self._possible_wordings(places)
        unclaimed = set(places)
        questions = []
        for wording, runner_up in zip_longest(ranked, ranked[1:]):
            if not unclaimed.issuperset(wording.words) or not self._is_question(wording):
                continue
            if runner_up and wording.ties_with(runner_up):
                raise self._several_readings_error(wording, runner_up)
            questions.append(wording)
            # The wording also claims the headers that ask the same about an unknown word.
            pattern = prompts.pattern_of(wording.text)
            unclaimed -= {place for place in unclaimed if pattern.fullmatch(self._texts[place])}
        return questions

    def _is_question(self, wording: _Wording) -> bool:
        if wording.marked:
            return True
        if prompts.asks(wording.text) and not prompts.has_quotes(wording.text):
            return True
        # Nothing in the text shows that it is a question, so it must be repeated often.
        stimuli = len(wording.keys)
        has_half_the_stimuli = stimuli >= len(self._known_stimuli) / 2
        has_half_the_headers = len(wording.words) >= len(self._texts) / 2
        return stimuli > 1 and (has_half_the_stimuli or has_half_the_headers)

    def _drop_bare_non_questions(self, bare: _Wording, worded: _Wording) -> None:
        """In a form whose questions are sentences, a header of one word is often not a question.

        Next to 「名前」から連想する語, the header 名前 asks for the subject's own name.
        """
        worded_keys = worded.keys
        are_few = len(bare.keys) < len(worded_keys) / 2
        for place, words in list(bare.words.items()):
            is_personal = is_about_person(self._texts[place])
            has_evidence = self._known is not None or self._as_pair or place in self._numbers
            is_also_worded = tuple(map(match_key, words)) in worded_keys
            if is_personal or not has_evidence or (is_also_worded and are_few):
                del bare.words[place]

    def _several_questions_error(self, wordings: list[_Wording]) -> KotokuraError:
        asking = [each for each in wordings if each.text == BARE or prompts.asks(each.text)]
        suggested = (asking or wordings)[:_MOST_WORDINGS_LISTED]
        relations = {wording.text: self._likely_relation(wording) for wording in suggested}
        texts = " | ".join(wording.text for wording in wordings[:_MOST_WORDINGS_LISTED])
        return self._table.header_error(
            f"there are different questions: {texts}. Name each that is to be stored, with its"
            f" relation, as in {option(question=relations)}"
        )

    def _likely_relation(self, wording: _Wording) -> str:
        for relation, signs in _LIKELY_RELATIONS.items():
            if re.search(signs, wording.text):
                return relation
        return self._settings.relation or "associativity"

    def _several_readings_error(self, *wordings: _Wording) -> KotokuraError:
        choices = " or ".join(map(self._option_for, wordings))
        return self._table.header_error(
            f"a question holds several words that could be its stimulus. Add {choices}"
        )

    def _option_for(self, wording: _Wording) -> str:
        """At the command line, the relation is optional. In Python, a dict needs a value."""
        if is_command_line():
            return option(question=wording.text)
        return option(question={wording.text: self._settings.relation or Placeholder("RELATION")})


def _wording_and_relation(given: str) -> tuple[str, str | None]:
    """Splits WORDING or WORDING=RELATION. A wording may contain an equals sign of its own."""
    wording, sign, relation = given.rpartition("=")
    if not sign or "*" in relation:
        return given, None
    return wording, match_key(relation) or None


def _is_clearly_question(reading: Reading) -> bool:
    return reading.marked > 0 or prompts.asks(reading.wording)
