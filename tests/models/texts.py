"""Sentences, with bars between the corpus's words. A test finds a word's characters by them."""

JAPANESE_WORDS = [
    "猫|が|歩く|。",
    "犬|が|歩かない|。",
    "猫|は|本|を|読まない|。",
    "私|は|今日|も|本|を|読む|。",
    "犬|は|猫|と|歩く|。",
    "鯨|は|本|を|読まない|。",
]
ENGLISH_WORDS = [
    "Cats| do| not go| home|.",
    "The| dogs| go|,| and| cats| work|.",
    "We| did|n't go| to| work|.",
    "They| do| not work| at| home|.",
]
JAPANESE = [each.replace("|", "") for each in JAPANESE_WORDS]
ENGLISH = [each.replace("|", "") for each in ENGLISH_WORDS]
