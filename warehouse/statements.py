"""Tells from its text whether a statement of a user's script only reads."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kotokura.warehouse.advice import command_name
from kotokura.warehouse.errors import KotokuraError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, Statement

_PRAGMAS = (
    "collations", "database_list", "database_size", "disable_optimizer", "disable_progress_bar",
    "enable_optimizer", "enable_progress_bar", "extension_versions", "functions", "metadata_info",
    "platform", "show", "show_databases", "show_tables", "show_tables_expanded", "storage_info",
    "table_info", "user_agent", "version",
)  # fmt: skip

# These patterns match an outline: see `_outline`.
_QUERY = (
    r"(\(|select|from|with|values|table|describe|desc|show|summarize"
    r"|pivot|pivot_wider|unpivot|pivot_longer) .*"
)
_TEMPORARY = (
    r"create (or replace )?(local )?(temp|temporary) (recursive )?"
    r"(table|view|macro|function|type|sequence) .*"
)
_ATTACH_OPTION = r"(read_only( true| 1)?|readonly|type duckdb|encryption_key \?)"
_ATTACH = (
    r"attach (or replace )?(if not exists )?(database )?\?( as \S+)?"
    rf"( \( {_ATTACH_OPTION}( , {_ATTACH_OPTION})* \))?"
)
# By DuckDB's type of statement. It calls a statement MULTI if there is a PIVOT anywhere in it.
_ALLOWED = {
    "SELECT": ".*",
    "MULTI": f"{_QUERY}|{_TEMPORARY}|set variable .*",
    "CREATE": _TEMPORARY,
    "ATTACH": _ATTACH,
    "PRAGMA": rf"pragma ({'|'.join(_PRAGMAS)})\b.*",
    "CALL": ".*",
    "SET": ".*",
}
_HINTS = {
    "ATTACH": "Attach a DuckDB file as in `ATTACH 'other.duckdb' AS other (READ_ONLY)`.",
    "CREATE": "CREATE TEMP TABLE, VIEW or MACRO works. Use a DuckDB client to add to the file.",
}


@dataclass(frozen=True)
class _Token:
    """`word` is in lower case and has no quotes. `start` and `end` count characters."""

    word: str
    start: int
    end: int


def refusal(what: str, hint: str | None = None) -> KotokuraError:
    hint = hint or (
        f"Use {command_name('export')} to write files, or a DuckDB client to add tables of your"
        " own."
    )
    return KotokuraError(f"`kotokura sql` only reads, so it does not run {what}. {hint}")


def check(connection: DuckDBPyConnection, statement: Statement) -> None:
    """Refuse all but queries, temporary objects, settings and attaching for reading."""
    kind, text = statement.type.name, statement.query
    outline = _outline(text)
    if outline.startswith("explain "):
        # EXPLAIN ANALYZE runs what it explains.
        for explained in connection.extract_statements(_explained(text)):
            check(connection, explained)
    elif kind not in _ALLOWED or not re.fullmatch(_ALLOWED[kind], outline):
        shown = " ".join(text.split()).rstrip(";")
        if len(shown) > 60:
            shown = shown[:60] + "..."
        raise refusal(f"`{shown}`", _HINTS.get(kind))
    elif _has_copy(connection, text):
        raise refusal("COPY")


def _has_copy(connection: DuckDBPyConnection, text: str) -> bool:
    """Whether the text has the keyword COPY, even inside a WITH clause.

    Every "copy" is changed to "copy_". A name or a string, as in `SELECT 'copy'`, still parses
    after that. The keyword, as in `COPY answers TO 'a.csv'`, does not.
    """
    return not _parses(connection, re.sub("(?i)copy", "copy_", text))


def trimmed(text: str) -> str:
    """Without the semicolon and comments at its end, so that it can stand in brackets."""
    return text[: max(token.end for token in _tokens(text) if token.word != ";")]


def mentions(text: str, name: str) -> bool:
    """Even in a string, since `query_table` takes names from strings."""
    spellings = {name, name.replace('"', '""'), name.replace("'", "''")}
    pattern = "|".join(map(re.escape, spellings))
    return bool(re.search(rf"\b({pattern})\b" if name.isidentifier() else pattern, text.lower()))


def first_call(connection: DuckDBPyConnection, text: str, functions: set[str]) -> str | None:
    """The name of the first of `functions` that the text calls, or None if it calls none.

    `FROM query(x)` gives "query". `FROM answers AS query(x)` gives None, because that is an alias.
    To tell them apart, `main.` is put before the name: a call still parses, but an alias does not.
    """
    if functions.isdisjoint(re.findall(r"\w+", text.lower())):
        return None
    tokens = _tokens(text)
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.word in functions and after.word == "(":
            with_schema = f"{text[: token.start]} main.{text[token.start :]}"
            is_alias = _parses(connection, text) and not _parses(connection, with_schema)
            if before.word == "." or not is_alias:
                return token.word
    return None


def _parses(connection: DuckDBPyConnection, text: str) -> bool:
    import duckdb

    try:
        connection.extract_statements(text)
    except duckdb.ParserException:
        return False
    return True


def _explained(text: str) -> str:
    """What follows `EXPLAIN`, `EXPLAIN ANALYZE` or `EXPLAIN (FORMAT json)`."""
    tokens = _tokens(text)[1:]
    if tokens[0].word in ("analyze", "analyse"):
        tokens = tokens[1:]
    words = [token.word for token in tokens]
    has_options = words[0] == "(" and not re.fullmatch(_QUERY, " ".join(words[1:]))
    if has_options:
        tokens = tokens[words.index(")") + 1 :]
    return text[tokens[0].start :] if tokens else ""


def _outline(text: str) -> str:
    """`ATTACH 'a.db' /* old */ AS "A"(READ_ONLY);` gives `attach ? as a ( read_only )`."""
    return " ".join(token.word for token in _tokens(text) if token.word != ";")


def _tokens(text: str) -> list[_Token]:
    import duckdb

    data = text.encode()
    found = duckdb.tokenize(text)  # Its offsets count bytes.
    offsets = [offset for offset, _ in found] + [len(data)]
    tokens, start = [], len(data[: offsets[0]].decode())
    for (offset, kind), end in zip(found, offsets[1:], strict=True):
        piece = data[offset:end].decode()
        last = start + len(piece.rstrip())
        if kind.name == "string_const":
            tokens.append(_Token("?", start, last))
        elif kind.name != "comment":
            word = re.sub(r"\s", "_", piece.strip().strip('"').lower())
            tokens.append(_Token(word, start, last))
        start += len(piece)
    return tokens
