"""Sizes past which input is refused. Each lies well above what real data needs."""

# Of one line or document, once decompressed. The longest Wikipedia page has about 2 million.
CHARACTERS = 16_000_000
# Of templates or links inside each other. MediaWiki itself stops at 100.
NESTING = 100
# Of one table, once decompressed. Tables are read whole.
TABLE_BYTES = 1_000_000_000
DIMENSIONS = 16_384
# Of one pair set: all ordered choices from 2,236 pairs.
QUESTIONS = 5_000_000
