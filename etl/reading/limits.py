"""Sizes past which input is refused. Each lies above what real data needs, and bounds memory."""

# Characters of one line, row or document. The longest Wikipedia page has about 2 million.
CHARACTERS = 16_000_000
# Characters of a sentence, which is analysed and stored in one piece.
SENTENCE = 2_000_000
# Characters of a title, of a vector's key, or of a line that holds one analogy question.
LABEL = 10_000
# Levels of templates or links inside each other. MediaWiki itself stops at 100.
NESTING = 100
# How many times its own size a compressed file may hold. Real text holds 3 to 10 times.
EXPANSION = 1_000

# The size of one table, once decompressed. The Small World of Words has 200 MB, in 1.4 million
# rows and 18 columns.
TABLE_BYTES = 250_000_000
TABLE_ROWS = 5_000_000
# As on an Excel sheet.
TABLE_COLUMNS = 16_384
TABLE_CELLS = 30_000_000
# Cells from A1 to the last row and column in use. The Excel reader holds the empty cells too.
SHEET_CELLS = 8_000_000
# Bytes that the worker which reads a workbook may hold.
WORKBOOK_MEMORY = 1_200_000_000
# Single responses or judgments in one file, once cells are split.
ANSWERS = 10_000_000

KEPT_WORDS = 500_000
DIMENSIONS = 16_384
# Bytes of all keys in a vector file. Five million words and titles have under 100 million.
KEY_BYTES = 200_000_000
# Analogy questions of one pair set or one file. 2,236 pairs make about this many.
QUESTIONS = 5_000_000
# Pairs in one file. A pair counts once for each answer that it accepts.
PAIRS = 500_000
PAIR_SETS = 1_000
